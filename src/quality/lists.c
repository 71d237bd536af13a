#include "quality/lists.h"

kl_list *kl_invert_lists(kl_arena *arena, const kl_list *lists, size_t count, size_t bound) {
    kl_list *inverted = KL_ZEROS(arena, kl_list, bound);
    uint32_t **next = KL_NEW(arena, uint32_t *, bound);
    if (arena->failed)
        return NULL;
    for (size_t l = 0; l < count; l++)
        for (size_t i = 0; i < lists[l].count; i++)
            inverted[lists[l].items[i]].count++;
    for (size_t number = 0; number < bound; number++)
        inverted[number].items = next[number] = KL_NEW(arena, uint32_t, inverted[number].count);
    if (arena->failed)
        return NULL;
    for (size_t l = 0; l < count; l++)
        for (size_t i = 0; i < lists[l].count; i++)
            *next[lists[l].items[i]]++ = (uint32_t)l;
    return inverted;
}

kl_overlaps kl_overlaps_among(kl_arena *arena, const kl_list *lists, size_t count, size_t bound) {
    kl_overlaps overlaps = {.holders = kl_invert_lists(arena, lists, count, bound)};
    overlaps.shared = KL_ZEROS(arena, uint32_t, count);
    overlaps.met = KL_NEW(arena, uint32_t, count);
    return overlaps;
}

void kl_count_overlaps(kl_overlaps *overlaps, kl_list list) {
    while (overlaps->met_count)
        overlaps->shared[overlaps->met[--overlaps->met_count]] = 0;
    for (size_t i = 0; i < list.count; i++) {
        kl_list holders = overlaps->holders[list.items[i]];
        for (size_t h = 0; h < holders.count; h++)
            if (!overlaps->shared[holders.items[h]]++)
                overlaps->met[overlaps->met_count++] = holders.items[h];
    }
}
