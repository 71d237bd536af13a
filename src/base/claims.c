#include "base/claims.h"

#include "base/sort.h"

static uint32_t settle(kl_arena *arena, kl_claim *claims, uint32_t count) {
    enum { PREFETCH_DISTANCE = 16 };
    kl_mark mark = kl_arena_mark(arena);
    uint64_t *keys = KL_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = claims[i].key;
    const uint32_t *order = kl_order(arena, keys, count);
    uint32_t distinct = 0;
    for (uint32_t first = 0, end = 0; order && first < count; first = end) {
        kl_claim all = {claims[order[first]].key, UINT64_MAX, 0, distinct++};
        for (; end < count && claims[order[end]].key == all.key; end++) {
            __builtin_prefetch(&claims[order[KL_MIN(end + PREFETCH_DISTANCE, count - 1)]]);
            all.least = KL_MIN(all.least, claims[order[end]].least);
            all.sum += claims[order[end]].sum;
        }
        for (uint32_t i = first; i < end; i++)
            claims[order[i]] = all;
    }
    kl_arena_release(arena, mark);
    return distinct;
}

/* The keys are cut into ranges, and in each round every rank judges the next one. Small rounds work
 * in the cache, and in the same memory again and again. */
typedef struct {
    uint32_t count;
    uint32_t *starts, *claims; /* by range, the claims in it */
} ranges;

static uint32_t range_of(uint64_t key, uint32_t count) {
    return (uint32_t)((key >> 32) * count >> 32);
}

static ranges cut_ranges(kl_team *team, kl_arena *arena, const kl_claim *claims, uint32_t count) {
    enum { CLAIMS_A_ROUND = 50000 };
    uint64_t rounds = kl_team_sum(team, arena, count) / (uint64_t)team->size / CLAIMS_A_ROUND + 1;
    ranges cut = {.count = (uint32_t)rounds * (uint32_t)team->size};
    cut.starts = KL_ZEROS(arena, uint32_t, cut.count + 2);
    cut.claims = KL_NEW(arena, uint32_t, count);
    if (arena->failed)
        return cut;
    uint32_t *next = cut.starts + 1;
    for (uint32_t i = 0; i < count; i++)
        next[range_of(claims[i].key, cut.count)]++;
    kl_sizes_to_starts(next, cut.count);
    for (uint32_t i = 0; i < count; i++)
        cut.claims[next[range_of(claims[i].key, cut.count)]++] = i;
    return cut;
}

/* `starts` are those of the round's ranges. Returns the distinct keys up to its end. */
static uint32_t settle_round(kl_team *team, kl_arena *arena, kl_claim *claims,
                             const uint32_t *listed, const uint32_t *starts, uint32_t before) {
    size_t ranks = (size_t)team->size;
    uint32_t *first_numbers = KL_ZEROS(arena, uint32_t, ranks + 1);
    kl_parcel *sent = KL_NEW(arena, kl_parcel, ranks);
    kl_claim *copies = KL_NEW(arena, kl_claim, starts[ranks] - starts[0]);
    for (uint32_t i = starts[0]; !arena->failed && i < starts[ranks]; i++)
        copies[i - starts[0]] = claims[listed[i]];
    for (size_t rank = 0; !arena->failed && rank < ranks; rank++)
        sent[rank] = (kl_parcel){copies + (starts[rank] - starts[0]),
                                 (starts[rank + 1] - starts[rank]) * sizeof *copies};
    const kl_parcel *judged = kl_swap_parcels(team, arena, sent);
    if (!judged)
        return 0;
    first_numbers[team->rank] =
        settle(arena, judged[ranks].bytes, (uint32_t)(judged[ranks].size / sizeof *claims));
    kl_combine(team, arena, KL_SUM_32, first_numbers, ranks);
    if (arena->failed)
        return 0;
    team->swap(team, judged, sent); /* the answers take the questions' place */
    uint32_t distinct = kl_sizes_to_starts(first_numbers, ranks);
    for (size_t rank = 0; rank < ranks; rank++) {
        for (uint32_t i = starts[rank]; i < starts[rank + 1]; i++) {
            claims[listed[i]] = copies[i - starts[0]];
            claims[listed[i]].number += before + first_numbers[rank];
        }
    }
    return before + distinct;
}

uint32_t kl_settle_claims(kl_team *team, kl_arena *arena, kl_claim *claims, uint32_t count) {
    if (!team)
        return arena->failed ? 0 : settle(arena, claims, count);
    kl_mark start = kl_arena_mark(arena);
    ranges cut = cut_ranges(team, arena, claims, count);
    kl_mark mark = kl_arena_mark(arena);
    uint32_t distinct = 0;
    for (uint32_t first = 0; !arena->failed && first < cut.count; first += (uint32_t)team->size) {
        distinct = settle_round(team, arena, claims, cut.claims, cut.starts + first, distinct);
        kl_arena_release(arena, mark);
    }
    kl_arena_release(arena, start);
    return distinct;
}
