#include "base/strings.h"

#include <stdlib.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a key's length takes its last byte");

enum { FIRST_SLOTS = 64, MANY_SLOTS = 1 << 20 };

kl_slot kl_long_key(const kl_strings *table, klynge_text text) {
    return (kl_slot){XXH3_64bits_withSeed(text.bytes, text.length, table->seed), UINT32_MAX, 0};
}

static kl_slot key_of(const kl_strings *table, klynge_text text) {
    char padded[KL_STRING_PADDING] = {0};
    if (text.length > KL_SHORT_STRING)
        return kl_long_key(table, text);
    if (text.length)
        memcpy(padded, text.bytes, text.length);
    return kl_padded_key(table, (klynge_text){padded, text.length});
}

static bool grow_slots(kl_strings *table) {
    size_t old_count = table->slots ? table->mask + 1 : 0;
    size_t count = KL_MAX(FIRST_SLOTS, (old_count < MANY_SLOTS ? 4 : 2) * old_count);
    kl_slot *old = table->slots;
    kl_slot *slots = malloc(count * sizeof *slots);
    if (!slots)
        return false;
    kl_prefer_huge_pages(slots, count * sizeof *slots);
    /* Not calloc: a page that is read before it is written costs two faults. */
    memset(slots, 0, count * sizeof *slots);
    if (!old)
        table->seed = kl_mix((uintptr_t)slots);
    table->slots = slots;
    table->mask = count - 1;
    for (size_t i = 0; i < old_count; i++) {
        if (!old[i].id_after)
            continue;
        size_t at = kl_home_slot(table, old[i]);
        while (slots[at].id_after)
            at = (at + 1) & table->mask;
        slots[at] = old[i];
    }
    free(old);
    return true;
}

uint32_t kl_strings_find(const kl_strings *table, klynge_text text) {
    return table->slots ? kl_probe(table, key_of(table, text), text)->id_after - 1 : KL_NONE;
}

static bool make_room(kl_strings *table) {
    return (table->slots && 2 * table->ends.count < table->mask) || grow_slots(table);
}

KL_INLINE uint32_t add(kl_strings *table, kl_slot key, klynge_text text) {
    kl_slot *slot = kl_probe(table, key, text);
    if (slot->id_after)
        return slot->id_after - 1;
    if (!KL_RESERVE(&table->bytes, text.length + 1) ||
        !KL_PUSH(&table->ends, table->bytes.count + text.length))
        return KL_NONE;
    if (text.length)
        memcpy(table->bytes.items + table->bytes.count, text.bytes, text.length);
    table->bytes.count += text.length;
    table->bytes.items[table->bytes.count++] = '\0';
    key.id_after = (uint32_t)table->ends.count;
    *slot = key;
    return key.id_after - 1;
}

uint32_t kl_strings_add(kl_strings *table, klynge_text text) {
    return make_room(table) ? add(table, key_of(table, text), text) : KL_NONE;
}

uint32_t kl_strings_add_padded(kl_strings *table, klynge_text text) {
    return make_room(table) ? add(table, kl_padded_key(table, text), text) : KL_NONE;
}

void kl_strings_free(kl_strings *table) {
    free(table->slots);
    free(table->bytes.items);
    free(table->ends.items);
    *table = (kl_strings){0};
}
