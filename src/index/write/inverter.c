#include "index/write/inverter.h"

#include <stdlib.h>

#include "base/sort.h"
#include "index/store/words.h"

/* For each document but the last: its occurrences, a zero byte, its number and their count. */
struct kl_posting_list {
    uint8_t *bytes;
    uint32_t used, capacity;
    uint32_t document, count, after; /* of the last document */
    uint32_t term;                   /* the list that takes this word's occurrences */
};

enum {
    LONGEST_STEP = 1 + 5 + 5 + KL_LONGEST_OCCURRENCE,
    FIRST_CAPACITY = 32,
    MEMORY_OF_A_WORD = 200,
    PREFETCH_DISTANCE = 6,
};

static uint32_t add_word(kl_inverter *inverter, klynge_text word) {
    uint32_t id =
        KL_RESERVE(&inverter->lists, 1) ? kl_strings_add(&inverter->words, word) : KL_NONE;
    inverter->failed |= id == KL_NONE;
    if (id == inverter->lists.count) {
        inverter->lists.items[inverter->lists.count++] = (kl_posting_list){.term = id};
        inverter->memory += MEMORY_OF_A_WORD + 2 * word.length;
    }
    return id;
}

/* The term of a word that is seen for the first time; KL_NONE if it folds to nothing. */
static uint32_t meet_word(kl_inverter *inverter, klynge_text written) {
    kl_word folded;
    kl_term_of(written, &folded);
    if (!folded.length)
        return KL_NONE;
    uint32_t term = add_word(inverter, kl_word_text(&folded));
    if (term == KL_NONE || written.length > KL_LONGEST_WORD ||
        kl_text_equal(written, kl_word_text(&folded)))
        return term;
    uint32_t form = add_word(inverter, written);
    if (form != KL_NONE)
        inverter->lists.items[form].term = term;
    return term;
}

static bool grow_list(kl_inverter *inverter, kl_posting_list *list) {
    size_t capacity = KL_MAX(FIRST_CAPACITY, 2 * (size_t)list->capacity);
    uint8_t *bytes = KL_NEW(&inverter->pool, uint8_t, capacity);
    inverter->failed |= !bytes;
    if (!bytes)
        return false;
    if (list->used)
        memcpy(bytes, list->bytes, list->used);
    list->bytes = bytes;
    list->capacity = (uint32_t)capacity;
    inverter->memory += capacity;
    return true;
}

KL_INLINE void add_occurrence(kl_inverter *inverter, kl_posting_list *list, uint32_t document,
                              kl_occurrence word, uint32_t term_length) {
    if (list->capacity - list->used < LONGEST_STEP && !grow_list(inverter, list))
        return;
    uint8_t *out = list->bytes + list->used;
    if (list->document != document && list->count) {
        *out = 0;
        out = kl_put_varint(kl_put_varint(out + 1, list->document), list->count);
        list->count = list->after = 0;
    }
    list->used = (uint32_t)(kl_put_occurrence(out, word, list->after, term_length) - list->bytes);
    list->document = document;
    list->count++;
    list->after = word.start + 1;
}

KL_INLINE klynge_text text_of(const char *text, klynge_span span) {
    return (klynge_text){text + span.start, span.end - span.start};
}

KL_INLINE void invert_word(kl_inverter *inverter, uint32_t document, kl_occurrence word) {
    klynge_text written = text_of(inverter->lowered.items, (klynge_span){word.start, word.end});
    uint32_t form = kl_strings_find_padded(&inverter->words, written);
    uint32_t term =
        form == KL_NONE ? meet_word(inverter, written) : inverter->lists.items[form].term;
    if (term == KL_NONE)
        return;
    size_t length = term == form ? written.length : kl_strings_get(&inverter->words, term).length;
    add_occurrence(inverter, &inverter->lists.items[term], document, word, (uint32_t)length);
}

static uint32_t invert_paragraph(kl_inverter *inverter, uint32_t document, klynge_span paragraph) {
    const char *text = inverter->lowered.items;
    kl_find_words(&inverter->tokenizer, text, paragraph);
    const klynge_span *words = inverter->tokenizer.words.items;
    size_t count = inverter->tokenizer.words.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t next = i + 1 < count ? words[i + 1].start : words[i].end;
        invert_word(inverter, document, (kl_occurrence){words[i].start, words[i].end, next});
    }
    return (uint32_t)count;
}

/* Most words are then their own terms, and need no second look-up. */
KL_VECTORISED static void lower_ascii(char *restrict out, const char *restrict in, size_t length) {
    for (size_t i = 0; i < length; i++)
        out[i] = (char)(in[i] | ((unsigned char)(in[i] - 'A') < 26) << 5);
    memset(out + length, 0, 1 + KL_STRING_PADDING);
}

uint32_t kl_invert(kl_inverter *inverter, uint32_t document, klynge_text text) {
    inverter->failed |= !KL_RESERVE(&inverter->lowered, text.length + 1 + KL_STRING_PADDING);
    if (inverter->failed)
        return 0;
    char *lowered = inverter->lowered.items;
    lower_ascii(lowered, text.bytes, text.length);
    uint32_t words = 0;
    for (klynge_span line = {0}; line.start < text.length; line.start = line.end + 1) {
        line.end = (uint32_t)(strchrnul(lowered + line.start, '\n') - lowered);
        words += invert_paragraph(inverter, document, line);
    }
    inverter->failed |= inverter->tokenizer.failed;
    return words;
}

/* ---- Writing ---- */

static int compare_terms(const void *a, const void *b, void *words) {
    return kl_compare_words(kl_strings_get(words, *(const uint32_t *)a),
                            kl_strings_get(words, *(const uint32_t *)b));
}

/* By the first eight bytes, and then each run of equal ones by all. */
static uint32_t *order_words(const kl_strings *words, kl_arena *arena) {
    uint32_t count = (uint32_t)kl_strings_count(words);
    uint64_t *keys = KL_ZEROS(arena, uint64_t, count);
    for (uint32_t i = 0; keys && i < count; i++) {
        klynge_text word = kl_strings_get(words, i);
        memcpy(&keys[i], word.bytes, KL_MIN(word.length, sizeof *keys));
        keys[i] = __builtin_bswap64(keys[i]);
    }
    uint32_t *order = kl_order(arena, keys, count);
    for (uint32_t start = 0, end = 0; order && start < count; start = end) {
        while (end < count && keys[order[end]] == keys[order[start]])
            end++;
        if (end - start > 1)
            qsort_r(order + start, end - start, sizeof *order, compare_terms, (void *)words);
    }
    return order;
}

static void write_postings(const kl_posting_list *list, kl_draft *draft) {
    kl_bytes rest = {list->bytes, list->bytes + list->used, false};
    for (const uint8_t *zero; (zero = memchr(rest.at, 0, (size_t)(rest.end - rest.at)));) {
        kl_bytes occurrences = {rest.at, zero, false};
        rest.at = zero + 1;
        uint32_t document = (uint32_t)kl_take_varint(&rest);
        kl_draft_add_posting(draft, document, (uint32_t)kl_take_varint(&rest), occurrences);
    }
    kl_draft_add_posting(draft, list->document, list->count, rest);
}

void kl_write_terms(const kl_inverter *inverter, kl_draft *draft) {
    kl_arena arena = {0};
    const uint32_t *order = order_words(&inverter->words, &arena);
    if (!order)
        kl_fail_memory(draft->sink.error);
    for (size_t i = 0; order && i < inverter->lists.count; i++) {
        const kl_posting_list *list = &inverter->lists.items[order[i]];
        if (i + PREFETCH_DISTANCE < inverter->lists.count)
            __builtin_prefetch(inverter->lists.items[order[i + PREFETCH_DISTANCE]].bytes);
        if (list->used)
            write_postings(list, draft);
        kl_draft_end_term(draft, kl_strings_get(&inverter->words, order[i]));
    }
    kl_arena_free(&arena);
}

void kl_inverter_free(kl_inverter *inverter) {
    kl_strings_free(&inverter->words);
    free(inverter->lists.items);
    kl_arena_free(&inverter->pool);
    kl_buffer_free(&inverter->lowered);
    kl_tokenizer_free(&inverter->tokenizer);
    *inverter = (kl_inverter){0};
}
