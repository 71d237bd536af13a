/* The processes, or ranks, that share one run, and the steps that they take together.
 *
 * A NULL team is one rank alone, for which every step leaves things as they are. Otherwise all
 * ranks take the same steps in the same order. Only integers are combined, so no result depends on
 * how the work was shared.
 *
 * Each step begins by asking whether every rank is well. If one is not, the team breaks up: that
 * step and all later ones only leave the arena `failed`, so that every rank unwinds as it would
 * from a lack of memory, and meets the others again in kl_team_finish().
 */
#ifndef KL_TEAM_H
#define KL_TEAM_H

#include "base/arena.h"
#include "base/common.h"
#include "base/error.h"

typedef enum {
    KL_SUM_32, /* of uint32_t */
    KL_SUM_64, /* of uint64_t */
    KL_LEAST,  /* of int64_t */
    KL_OR,     /* the bitwise or of bytes */
} kl_combination;

typedef struct {
    void *bytes;
    size_t size;
} kl_parcel;

typedef struct kl_team kl_team;

/* A transport sets the first four members, and zeroes the rest. */
struct kl_team {
    int rank, size;
    void (*combine)(kl_team *team, kl_combination how, void *values, size_t count);
    /* Sends out[r] to rank r, and fills in[r], whose size is right, with what rank r sends. */
    void (*swap)(kl_team *team, const kl_parcel *out, const kl_parcel *in);

    const kl_error *watched; /* a rank is not well once this has failed */
    bool broken, at_fault;
};

/* Who does a piece of work, and with what memory. */
typedef struct {
    kl_arena *arena;
    int threads;
    kl_team *team;
} kl_crew;

static inline int kl_own_rank(const kl_team *team) {
    return team ? team->rank : 0;
}

static inline int kl_ranks(const kl_team *team) {
    return team ? team->size : 1;
}

/* Where the part of `rank` begins, when `count` things are shared evenly. */
static inline size_t kl_share_start(const kl_team *team, int rank, size_t count) {
    return count * (size_t)rank / (size_t)kl_ranks(team);
}

/* Each value becomes the combination of all ranks' values. */
void kl_combine(kl_team *team, kl_arena *arena, kl_combination how, void *values, size_t count);

uint64_t kl_team_sum(kl_team *team, kl_arena *arena, uint64_t value);
int64_t kl_team_least(kl_team *team, kl_arena *arena, int64_t value);

/* Sends out[r] to rank r. Returns a parcel from each rank and then one that spans them all, for
 * they lie end to end; NULL after a failure. The team is not NULL. */
kl_parcel *kl_swap_parcels(kl_team *team, kl_arena *arena, const kl_parcel *out);

/* The same where every rank, or the first alone, is sent one and the same parcel. */
kl_parcel *kl_send_to_all(kl_team *team, kl_arena *arena, kl_parcel sent);
kl_parcel *kl_send_to_first(kl_team *team, kl_arena *arena, kl_parcel sent);

/* The items of all ranks, in the order of the ranks, and in `count` their number. None on failure.
 */
void *kl_gather(kl_team *team, kl_arena *arena, void *items, size_t *count, size_t size);

/* Every rank's last step. Gives all of them the failure of the first rank that had one. */
bool kl_team_finish(kl_team *team, kl_error *error);

#endif
