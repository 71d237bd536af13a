#include "matrix/subwords.h"

#include <unicode/utf8.h>

enum { PREFIX_LETTERS = KL_MOST_SUBWORDS, FIRST_IDEOGRAPH = 0x3400, LAST_IDEOGRAPH = 0x9FFF };

/* Writes a key for each subword of a stem; none is 0. */
static uint32_t keys_of(klynge_text stem, uint64_t *keys) {
    uint64_t prefix = 0;
    uint32_t letters = 0;
    uint32_t ideographs = 0;
    for (int32_t at = 0; at < (int32_t)stem.length && letters + ideographs < PREFIX_LETTERS;) {
        UChar32 code = 0;
        U8_NEXT(stem.bytes, at, (int32_t)stem.length, code);
        if (code < 'a')
            return 0;
        if (code >= FIRST_IDEOGRAPH && code <= LAST_IDEOGRAPH) {
            keys[ideographs++] = (uint64_t)code;
        } else {
            prefix = prefix * 0x10001 + (uint64_t)code;
            letters++;
        }
    }
    if (letters < PREFIX_LETTERS)
        return ideographs;
    keys[0] = prefix;
    return 1;
}

typedef struct {
    uint64_t key;
    uint32_t terms, frequency;
} slot;

static uint32_t count_key(slot *slots, uint32_t mask, uint64_t key, uint32_t frequency) {
    uint32_t at = (uint32_t)kl_mix(key) & mask;
    while (slots[at].key && slots[at].key != key)
        at = (at + 1) & mask;
    slots[at] = (slot){key, slots[at].terms + 1, slots[at].frequency + frequency};
    return at;
}

/* Cells name slots so far. Keeps those of two terms or more, numbered as they first appear. */
static void keep_shared(kl_matrix *matrix, slot *slots, uint32_t *frequencies) {
    uint32_t kept = 0;
    for (uint32_t term = 0, i = 0; term < matrix->rows; term++) {
        for (; i < matrix->starts[term + 1]; i++) {
            slot *own = &slots[matrix->cells[i].index];
            if (own->terms < 2)
                continue;
            if (own->key) {
                frequencies[matrix->columns] = own->frequency;
                *own = (slot){0, own->terms, matrix->columns++};
            }
            matrix->cells[kept++].index = own->frequency;
        }
        matrix->starts[term + 1] = kept;
    }
}

kl_matrix kl_subwords(kl_arena *arena, const kl_corpus *corpus, const uint32_t **frequencies) {
    enum { SPARE_SLOTS = 1 << 15 }; /* more than there are ideographs */
    size_t most = (size_t)corpus->term_count * KL_MOST_SUBWORDS;
    kl_matrix matrix = kl_matrix_new(arena, corpus->term_count, 0, most);
    uint32_t *sums = KL_NEW(arena, uint32_t, most / 2);
    kl_mark mark = kl_arena_mark(arena);
    size_t size = 16;
    while (size <= KL_MIN(most, 2 * (size_t)corpus->term_count + SPARE_SLOTS))
        size *= 2;
    slot *slots = KL_ZEROS(arena, slot, size);
    if (arena->failed)
        return matrix;
    for (uint32_t term = 0; term < corpus->term_count; term++) {
        uint64_t keys[KL_MOST_SUBWORDS];
        uint32_t count = 0;
        if (corpus->kinds[term] == KL_WORD || corpus->kinds[term] == KL_CHARACTER) {
            klynge_text lexeme = kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[term]);
            count = keys_of((klynge_text){lexeme.bytes + 1, lexeme.length - 1}, keys);
        }
        for (uint32_t i = 0; i < count; i++)
            kl_matrix_next_row(&matrix)[i] = (kl_cell){
                count_key(slots, (uint32_t)size - 1, keys[i], corpus->frequencies[term]), 1};
        kl_matrix_end_row(&matrix, count);
    }
    keep_shared(&matrix, slots, sums);
    kl_arena_release(arena, mark);
    *frequencies = sums;
    return matrix;
}
