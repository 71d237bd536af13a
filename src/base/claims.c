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

static int judge_of(const kl_team *team, uint64_t key) {
    return (int)((key >> 32) * (uint64_t)team->size >> 32);
}

/* A parcel for each judge, with the claims in their order. */
static kl_parcel *sort_by_judge(const kl_team *team, kl_arena *arena, const kl_claim *claims,
                                uint32_t count) {
    kl_parcel *out = KL_ZEROS(arena, kl_parcel, (size_t)team->size);
    uint32_t *next = KL_ZEROS(arena, uint32_t, (size_t)team->size + 1);
    kl_claim *sorted = KL_NEW(arena, kl_claim, count);
    if (arena->failed)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        next[judge_of(team, claims[i].key)]++;
    kl_sizes_to_starts(next, (size_t)team->size);
    for (int rank = 0; rank < team->size; rank++)
        out[rank] =
            (kl_parcel){sorted + next[rank], (next[rank + 1] - next[rank]) * sizeof *sorted};
    for (uint32_t i = 0; i < count; i++)
        sorted[next[judge_of(team, claims[i].key)]++] = claims[i];
    return out;
}

uint32_t kl_settle_claims(kl_team *team, kl_arena *arena, kl_claim *claims, uint32_t count) {
    if (!team)
        return arena->failed ? 0 : settle(arena, claims, count);
    size_t ranks = (size_t)team->size;
    kl_mark mark = kl_arena_mark(arena);
    uint32_t *first_numbers = KL_ZEROS(arena, uint32_t, ranks + 1);
    kl_parcel *sent = sort_by_judge(team, arena, claims, count);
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
    for (uint32_t i = 0; i < count; i++) {
        int judge = judge_of(team, claims[i].key);
        kl_claim *answer = sent[judge].bytes;
        claims[i] = *answer;
        claims[i].number += first_numbers[judge];
        sent[judge].bytes = answer + 1;
    }
    kl_arena_release(arena, mark);
    return distinct;
}
