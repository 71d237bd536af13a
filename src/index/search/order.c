/* Sorting a few hundred keys spends its time on branches that were guessed wrong. Here keys are
 * only dealt into buckets, and each then counts the smaller ones in its own. */
#include "index/search/order.h"

#include "base/sort.h"

enum { WINDOW = 8, FULLEST_BUCKET = 128, MOST_KEYS = 1 << 14 };

static uint32_t *rank_by_sorting(kl_arena *arena, const uint64_t *keys, uint32_t count) {
    const uint32_t *order = kl_order(arena, keys, count);
    uint32_t *ranks = order ? KL_NEW(arena, uint32_t, count) : NULL;
    for (uint32_t rank = 0; ranks && rank < count; rank++)
        ranks[order[rank]] = rank;
    return ranks;
}

typedef struct {
    uint64_t least;
    int shift;      /* of a key less `least`, to give its bucket */
    uint32_t count; /* of buckets */
} spread;

/* In the same order. Vectors compare signed numbers only. */
KL_INLINE int64_t as_signed(uint64_t key) {
    return (int64_t)key ^ INT64_MIN;
}

KL_INLINE spread spread_of(const uint64_t *keys, uint32_t count) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        least = KL_MIN(least, keys[i]);
        most = KL_MAX(most, keys[i]);
    }
    int shift = KL_MAX(0, __builtin_clzll(count) - __builtin_clzll((most - least) | 1));
    return (spread){least, shift, (uint32_t)((most - least) >> shift) + 1};
}

/* May look past `end`, where all keys are greater. */
KL_INLINE uint32_t count_below(const int64_t *dealt, uint32_t start, uint32_t end, int64_t key) {
    typedef int64_t lanes __attribute__((vector_size(4 * WINDOW), aligned(8), may_alias));
    lanes below = {0};
    for (size_t at = start; at < end; at += WINDOW) {
        const lanes *window = (const lanes *)(dealt + at);
        below -= (window[0] < key) + (window[1] < key);
    }
    return start + (uint32_t)(below[0] + below[1] + below[2] + below[3]);
}

KL_VECTORISED uint32_t *kl_ranks_of(kl_arena *arena, const uint64_t *keys, uint32_t count) {
    if (!keys || count > MOST_KEYS)
        return rank_by_sorting(arena, keys, count);
    spread buckets = spread_of(keys, count);
    uint32_t *starts = KL_ZEROS(arena, uint32_t, buckets.count + 1);
    int64_t *dealt = KL_NEW(arena, int64_t, count + WINDOW);
    uint32_t *ties = KL_ZEROS(arena, uint32_t, count);
    uint32_t *ranks = KL_NEW(arena, uint32_t, count);
    if (arena->failed)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (++starts[(keys[i] - buckets.least) >> buckets.shift] > FULLEST_BUCKET)
            return rank_by_sorting(arena, keys, count);
    for (uint32_t bucket = 0, end = 0; bucket <= buckets.count; bucket++)
        starts[bucket] = end += starts[bucket];
    for (uint32_t i = 0; i < count; i++)
        dealt[--starts[(keys[i] - buckets.least) >> buckets.shift]] = as_signed(keys[i]);
    for (uint32_t i = 0; i < WINDOW; i++)
        dealt[count + i] = INT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *bucket = starts + ((keys[i] - buckets.least) >> buckets.shift);
        uint32_t below = count_below(dealt, bucket[0], bucket[1], as_signed(keys[i]));
        ranks[i] = below + ties[below]++;
    }
    return ranks;
}
