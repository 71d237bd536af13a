#include "index/store/words.h"

#include <unicode/utf8.h>

#include "base/sort.h"
#include "index/store/format.h"

void kl_term_of(klynge_text written, kl_word *term) {
    if (written.length > KL_LONGEST_WORD) {
        written.length = KL_LONGEST_WORD;
        while (written.length && U8_IS_TRAIL(written.bytes[written.length]))
            written.length--;
    }
    kl_fold(written, KL_ENGLISH, term);
}

klynge_text kl_stem_of(kl_stem_rules *rules, klynge_text term, kl_buffer *room) {
    kl_word word;
    word.length = term.length;
    memcpy(word.bytes, term.bytes, term.length);
    room->count = 0;
    kl_put_stem(room, rules, &word);
    return (klynge_text){room->items, room->count};
}

uint64_t kl_stem_key(kl_stem_rules *rules, klynge_text term, uint32_t number, kl_buffer *room) {
    return kl_table_key(kl_key_hash(kl_stem_of(rules, term, room)), number);
}

bool kl_sort_keys(uint64_t *keys, uint32_t count) {
    if (!count)
        return true;
    kl_arena arena = {0};
    const uint32_t *order = kl_order(&arena, keys, count);
    const uint64_t *unsorted = KL_COPY(&arena, uint64_t, keys, count);
    bool sorted = !arena.failed;
    for (uint32_t i = 0; sorted && i < count; i++)
        keys[i] = unsorted[order[i]];
    kl_arena_free(&arena);
    return sorted;
}
