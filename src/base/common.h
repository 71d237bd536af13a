/* Small things that every folder uses. */
#ifndef KL_COMMON_H
#define KL_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "klynge.h"

#define KL_NONE UINT32_MAX
#define KL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define KL_COUNT(array) (sizeof(array) / sizeof *(array))

/* Compiles a function for each vector width and picks one at run time. Such functions work lane by
 * lane and the build forbids fused multiply-add, so every processor gives the same bits. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define KL_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define KL_VECTORISED
#endif

/* The body of a hot loop, which must be compiled with each version of its caller. */
#define KL_INLINE static inline __attribute__((always_inline))

/* `condition ? yes : no` without a branch, for a condition that the processor cannot predict. */
static inline uint32_t kl_pick(bool condition, uint32_t yes, uint32_t no) {
    return no ^ ((yes ^ no) & -(uint32_t)condition);
}

static inline size_t kl_round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static inline klynge_text kl_text_of(const char *string) {
    return (klynge_text){string, strlen(string)};
}

static inline bool kl_text_equal(klynge_text a, klynge_text b) {
    return a.length == b.length && (!a.length || !memcmp(a.bytes, b.bytes, a.length));
}

/* Spreads every bit of `value` over the result. */
static inline uint64_t kl_mix(uint64_t value) {
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 29) * 0xD1342543DE82EF95U;
    return value ^ value >> 32;
}

/* A number below `bound`, the same for the same state on every machine. */
static inline uint32_t kl_random(uint64_t *state, uint32_t bound) {
    *state += 0x9E3779B97F4A7C15U;
    return (uint32_t)((kl_mix(*state) >> 32) * bound >> 32);
}

#endif
