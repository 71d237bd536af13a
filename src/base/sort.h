/* Ordering by integer keys, and cutting work into parts. */
#ifndef KL_SORT_H
#define KL_SORT_H

#include "base/arena.h"
#include "base/common.h"

/* The indices of `keys` by ascending key; equal keys keep their order. NULL when out of memory. */
uint32_t *kl_order(kl_arena *arena, const uint64_t *keys, uint32_t count);

/* A key of 32 bits that puts the greatest value first. */
static inline uint64_t kl_descending_key(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

/* The indices of `values`, greatest first; equal values keep their order. */
uint32_t *kl_order_descending(kl_arena *arena, const float *values, uint32_t count);

/* The first `wanted` of that order. */
uint32_t *kl_order_greatest(kl_arena *arena, const float *values, uint32_t count, uint32_t wanted);

/* The value that would stand at `rank` in descending order. Reorders `values`. */
float kl_select(float *values, uint32_t count, uint32_t rank);

/* Turns `count` sizes into `count + 1` starts, and returns the total. */
uint32_t kl_sizes_to_starts(uint32_t *sizes, size_t count);

/* The first index whose value is `wanted` or more; `count` if there is none. */
uint32_t kl_first_at_least(const uint32_t *ascending, uint32_t count, uint32_t wanted);

/* Where part `part` begins when `count` items with these `count + 1` starts are cut into `parts`
 * of about equal size. Part `parts` begins at `count`. */
uint32_t kl_part_start(const uint32_t *starts, uint32_t count, int part, int parts);

/* How many of `threads` are worth starting when each should get `least` of the `work`. */
static inline int kl_threads_for(int threads, size_t work, size_t least) {
    return (int)KL_MAX(1, KL_MIN((size_t)threads, work / least));
}

#endif
