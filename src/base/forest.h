/* Disjoint sets. The root of a set is its least member. */
#ifndef KL_FOREST_H
#define KL_FOREST_H

#include "base/arena.h"
#include "base/common.h"

/* 0 to count - 1: every member a set of its own. NULL when out of memory. */
static inline uint32_t *kl_sequence(kl_arena *arena, uint32_t count) {
    uint32_t *numbers = KL_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; numbers && i < count; i++)
        numbers[i] = i;
    return numbers;
}

static inline uint32_t kl_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void kl_unite(uint32_t *parents, uint32_t a, uint32_t b) {
    a = kl_root(parents, a);
    b = kl_root(parents, b);
    parents[KL_MAX(a, b)] = KL_MIN(a, b);
}

/* Numbers the sets of the first `count` members from 0, and returns how many there are. */
static inline uint32_t kl_number_sets(uint32_t *parents, uint32_t count, uint32_t *set_of) {
    uint32_t sets = 0;
    for (uint32_t i = 0; i < count; i++)
        set_of[i] = kl_root(parents, i) == i ? sets++ : set_of[kl_root(parents, i)];
    return sets;
}

#endif
