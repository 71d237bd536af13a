#include "base/sort.h"

enum { FEW_KEYS = 24, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct {
    uint64_t key;
    uint32_t index;
} entry;

static void insertion_sort(entry *entries, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        entry moved = entries[i];
        uint32_t at = i;
        for (; at && entries[at - 1].key > moved.key; at--)
            entries[at] = entries[at - 1];
        entries[at] = moved;
    }
}

/* Distributes by the highest bits in which the keys differ; at most eight levels deep. */
static void radix_sort(entry *entries, entry *spare, uint32_t count) {
    if (count <= FEW_KEYS) {
        insertion_sort(entries, count);
        return;
    }
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;
    if (!differing)
        return;
    int shift = KL_MAX(0, 64 - DIGIT_BITS - __builtin_clzll(differing));
    uint32_t next[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        next[entries[i].key >> shift & (DIGITS - 1)]++;
    kl_sizes_to_starts(next, DIGITS);
    for (uint32_t i = 0; i < count; i++)
        spare[next[entries[i].key >> shift & (DIGITS - 1)]++] = entries[i];
    memcpy(entries, spare, count * sizeof *entries);
    for (uint32_t digit = 0, start = 0; digit < DIGITS; start = next[digit++])
        if (next[digit] - start > 1)
            radix_sort(entries + start, spare, next[digit] - start);
}

/* One of `keys` and `values` is given. */
static uint32_t *order_by(kl_arena *arena, const uint64_t *keys, const float *values,
                          uint32_t count) {
    uint32_t *order = KL_NEW(arena, uint32_t, count);
    kl_mark mark = kl_arena_mark(arena);
    entry *entries = KL_NEW(arena, entry, 2 * (size_t)count);
    if (arena->failed)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (entry){keys ? keys[i] : kl_descending_key(values[i]), i};
    radix_sort(entries, entries + count, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = entries[i].index;
    kl_arena_release(arena, mark);
    return order;
}

uint32_t *kl_order(kl_arena *arena, const uint64_t *keys, uint32_t count) {
    return keys ? order_by(arena, keys, NULL, count) : NULL;
}

uint32_t *kl_order_descending(kl_arena *arena, const float *values, uint32_t count) {
    return values ? order_by(arena, NULL, values, count) : NULL;
}

/* Moves the values that pass to the front, without a branch that depends on them. */
static uint32_t partition(float *values, uint32_t count, float pivot, bool or_equal) {
    uint32_t passed = 0;
    for (uint32_t i = 0; i < count; i++) {
        float value = values[i];
        values[i] = values[passed];
        values[passed] = value;
        passed += or_equal ? value >= pivot : value > pivot;
    }
    return passed;
}

float kl_select(float *values, uint32_t count, uint32_t rank) {
    for (uint64_t state = count;;) {
        float pivot = values[kl_random(&state, count)];
        uint32_t above = partition(values, count, pivot, false);
        if (rank < above) {
            count = above;
            continue;
        }
        uint32_t reached = above + partition(values + above, count - above, pivot, true);
        if (rank < reached)
            return pivot;
        values += reached;
        count -= reached;
        rank -= reached;
    }
}

uint32_t *kl_order_greatest(kl_arena *arena, const float *values, uint32_t count, uint32_t wanted) {
    if (!wanted || wanted > count / 2)
        return kl_order_descending(arena, values, count);
    float *kept = KL_COPY(arena, float, values, count);
    uint32_t *indices = KL_NEW(arena, uint32_t, count);
    if (arena->failed)
        return NULL;
    float least = kl_select(kept, count, wanted - 1);
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        kept[kept_count] = values[i];
        indices[kept_count] = i;
        kept_count += values[i] >= least;
    }
    uint32_t *order = kl_order_descending(arena, kept, kept_count);
    for (uint32_t i = 0; order && i < wanted; i++)
        order[i] = indices[order[i]];
    return order;
}

uint32_t kl_sizes_to_starts(uint32_t *sizes, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = sizes[i];
        sizes[i] = total;
        total += size;
    }
    sizes[count] = total;
    return total;
}

uint32_t kl_first_at_least(const uint32_t *ascending, uint32_t count, uint32_t wanted) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ascending[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t kl_part_start(const uint32_t *starts, uint32_t count, int part, int parts) {
    uint64_t before = (uint64_t)(starts[count] - starts[0]) * (uint64_t)part / (uint64_t)parts;
    return part == parts ? count : kl_first_at_least(starts, count, starts[0] + (uint32_t)before);
}
