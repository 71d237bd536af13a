/* A table that numbers distinct strings from 0, in order of arrival. A zeroed table is empty.
 *
 * A short string is its own key, so finding a usual word reads one cache line. Any number of
 * threads may look up while none adds.
 */
#ifndef KL_STRINGS_H
#define KL_STRINGS_H

#include "base/buffer.h"
#include "base/common.h"

enum { KL_SHORT_STRING = 11, KL_STRING_PADDING = 16 };

/* The bytes and length of a short string; the hash of a long one. */
typedef struct {
    uint64_t head;
    uint32_t tail;
    uint32_t id_after; /* the id plus one in a filled slot */
} kl_slot;

typedef struct {
    kl_slot *slots;
    size_t mask;
    uint64_t seed; /* differs by table, so that no input can be made to collide */
    KL_VECTOR(char) bytes;
    KL_VECTOR(size_t) ends;
} kl_strings;

kl_slot kl_long_key(const kl_strings *table, klynge_text text);

/* KL_STRING_PADDING bytes from the start of `text` must be readable. */
KL_INLINE kl_slot kl_padded_key(const kl_strings *table, klynge_text text) {
    static const unsigned char ones_then_zeros[2 * KL_STRING_PADDING] = {
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    if (text.length > KL_SHORT_STRING)
        return kl_long_key(table, text);
    kl_slot key = {0};
    kl_slot kept = {0};
    memcpy(&key, text.bytes, sizeof key);
    memcpy(&kept, ones_then_zeros + KL_STRING_PADDING - text.length, sizeof kept);
    return (kl_slot){key.head & kept.head, (key.tail & kept.tail) | (uint32_t)text.length << 24, 0};
}

static inline size_t kl_strings_count(const kl_strings *table) {
    return table->ends.count;
}

/* Ends in NUL; valid until the next string is added. */
static inline klynge_text kl_strings_get(const kl_strings *table, uint32_t id) {
    size_t start = id ? table->ends.items[id - 1] + 1 : 0;
    return (klynge_text){table->bytes.items + start, table->ends.items[id] - start};
}

KL_INLINE size_t kl_home_slot(const kl_strings *table, kl_slot key) {
    uint64_t hash = (key.head ^ table->seed) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32 ^ key.tail) * 0xD1342543DE82EF95U;
    return hash >> 32 & table->mask;
}

/* The slot that holds `text`, or the empty one where it belongs. The table has slots. */
KL_INLINE kl_slot *kl_probe(const kl_strings *table, kl_slot key, klynge_text text) {
    for (size_t at = kl_home_slot(table, key);; at = (at + 1) & table->mask) {
        kl_slot *slot = &table->slots[at];
        if (slot->head == key.head && slot->tail == key.tail &&
            (text.length <= KL_SHORT_STRING ||
             kl_text_equal(text, kl_strings_get(table, slot->id_after - 1))))
            return slot;
        if (!slot->id_after)
            return slot;
    }
}

/* As kl_strings_find(), for text that kl_padded_key() accepts. */
KL_INLINE uint32_t kl_strings_find_padded(const kl_strings *table, klynge_text text) {
    return table->slots ? kl_probe(table, kl_padded_key(table, text), text)->id_after - 1 : KL_NONE;
}

/* KL_NONE for a string that is not there. */
uint32_t kl_strings_find(const kl_strings *table, klynge_text text);

/* The string's id, old or new; KL_NONE when out of memory. */
uint32_t kl_strings_add(kl_strings *table, klynge_text text);

/* The same for text that kl_padded_key() accepts. */
uint32_t kl_strings_add_padded(kl_strings *table, klynge_text text);

/* Asks the processor for the slot of such a text, which will be added soon. */
KL_INLINE void kl_strings_prefetch(const kl_strings *table, klynge_text text) {
    if (table->slots)
        __builtin_prefetch(&table->slots[kl_home_slot(table, kl_padded_key(table, text))]);
}

void kl_strings_free(kl_strings *table);

#endif
