#include "index/write/inverter.h"

#include <stdlib.h>

#include "base/sort.h"
#include "index/store/words.h"

/* For each document: its occurrences, and then a closer. */
struct kl_posting_list {
    uint8_t *at, *end; /* of the room that is left */
    uint32_t capacity;
    uint32_t count, after; /* in the document at hand */
    uint32_t term;         /* the list that takes this word's occurrences */
};

/* A closer is a zero byte and the document in three more, and then the count as a varint. */
typedef uint32_t closer;

enum {
    LONGEST_STEP = sizeof(closer) + KL_LONGEST_VARINT / 2 + KL_LONGEST_OCCURRENCE,
    FIRST_CAPACITY = 64,
    MEMORY_OF_A_WORD = 200,
    PIECE_SIZE = 2048, /* bytes of text whose words are looked up together */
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

/* The list of a word that is seen for the first time; KL_NONE if it folds to nothing. An overlong
 * word gets none of its own. */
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
    return form;
}

/* Capacities are powers of two. A piece that was outgrown holds the address of the next such. */
static uint8_t *take_piece(kl_inverter *inverter, uint32_t capacity) {
    void **outgrown = &inverter->outgrown[__builtin_ctz(capacity)];
    void *piece = *outgrown;
    if (piece) {
        memcpy(outgrown, piece, sizeof piece);
        return piece;
    }
    inverter->memory += capacity;
    return KL_NEW(&inverter->pool, uint8_t, capacity);
}

static kl_bytes bytes_of(const kl_posting_list *list) {
    return (kl_bytes){list->end ? list->end - list->capacity : NULL, list->at, false};
}

static bool grow_list(kl_inverter *inverter, kl_posting_list *list) {
    uint32_t capacity = KL_MAX(FIRST_CAPACITY, 2 * list->capacity);
    uint8_t *bytes = take_piece(inverter, capacity);
    inverter->failed |= !bytes;
    if (!bytes)
        return false;
    size_t used = 0;
    if (list->end) {
        void **outgrown = &inverter->outgrown[__builtin_ctz(list->capacity)];
        uint8_t *old = list->end - list->capacity;
        used = (size_t)(list->at - old);
        memcpy(bytes, old, used);
        memcpy(old, outgrown, sizeof *outgrown);
        *outgrown = old;
    }
    list->at = bytes + used;
    list->end = bytes + capacity;
    list->capacity = capacity;
    return true;
}

/* Leaves room for a closer. */
KL_INLINE void add_occurrence(kl_posting_list *list, kl_occurrence word, uint32_t term_length) {
    uint32_t after = list->after;
    list->after = word.start + 1;
    list->count++;
    list->at = kl_put_occurrence(list->at, word, after, term_length);
}

KL_VECTORISED static void close_document(kl_inverter *inverter, uint32_t document) {
    closer mark = document << 8;
    kl_posting_list *lists = inverter->lists.items;
    const uint32_t *met = inverter->met.items;
    for (size_t i = 0, count = inverter->met.count; i < count; i++) {
        kl_posting_list *list = &lists[met[i]];
        uint8_t *out = mempcpy(list->at, &mark, sizeof mark);
        list->at = kl_put_padded_varint(out, list->count);
        list->count = list->after = 0;
    }
    inverter->met.count = 0;
}

KL_INLINE klynge_text written_at(const kl_inverter *inverter, klynge_span word) {
    return (klynge_text){inverter->lowered.items + word.start, word.end - word.start};
}

/* Much of the time goes in waiting for memory: for a word's slot, and then its list. So all words
 * take each of these steps together, and ask ahead for the next. */
KL_VECTORISED static void find_forms(kl_inverter *inverter, const klynge_span *words,
                                     size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words[i].end - words[i].start <= KL_SHORT_STRING)
            kl_strings_prefetch(&inverter->words, written_at(inverter, words[i]));
    uint32_t *forms = inverter->forms.items;
    for (size_t i = 0; i < count; i++) {
        klynge_text written = written_at(inverter, words[i]);
        uint32_t form = kl_strings_find_padded(&inverter->words, written);
        forms[i] = form == KL_NONE ? meet_word(inverter, written) : form;
        if (form != KL_NONE)
            __builtin_prefetch(&inverter->lists.items[form]);
    }
}

KL_VECTORISED static void invert_words(kl_inverter *inverter, const klynge_span *words,
                                       size_t count) {
    find_forms(inverter, words, count);
    const char *text = inverter->lowered.items;
    const uint32_t *forms = inverter->forms.items;
    kl_posting_list *lists = inverter->lists.items;
    uint32_t *met = inverter->met.items + inverter->met.count;
    uint32_t paragraph_end = 0;
    for (size_t i = 0; i < count; i++) {
        klynge_span word = words[i];
        uint32_t term = forms[i];
        if (word.start >= paragraph_end)
            paragraph_end = (uint32_t)(strchrnul(text + word.start, '\n') - text);
        if (term == KL_NONE)
            continue;
        uint32_t length = word.end - word.start;
        if (lists[term].term != term || length > KL_LONGEST_WORD) {
            term = lists[term].term;
            length = (uint32_t)kl_strings_get(&inverter->words, term).length;
        }
        kl_posting_list *list = &lists[term];
        if (list->end - list->at < LONGEST_STEP && !grow_list(inverter, list))
            break;
        /* Whether a term is new to the document is hard to guess, so there is no branch on it. */
        *met = term;
        met += !list->count;
        uint32_t next =
            i + 1 < count && words[i + 1].start < paragraph_end ? words[i + 1].start : word.end;
        add_occurrence(list, (kl_occurrence){word.start, word.end, next}, length);
    }
    inverter->met.count = (size_t)(met - inverter->met.items);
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
    for (klynge_span piece = {0}; piece.start < text.length; piece.start = piece.end + 1) {
        const char *least = lowered + KL_MIN(piece.start + PIECE_SIZE, text.length);
        piece.end = (uint32_t)(strchrnul(least, '\n') - lowered);
        kl_find_words(&inverter->tokenizer, lowered, piece);
        size_t count = inverter->tokenizer.words.count;
        if (!count)
            continue;
        if (KL_RESERVE(&inverter->forms, count) && KL_RESERVE(&inverter->met, count))
            invert_words(inverter, inverter->tokenizer.words.items, count);
        else
            inverter->failed = true;
        words += (uint32_t)count;
    }
    close_document(inverter, document);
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
    for (kl_bytes rest = bytes_of(list); rest.at && rest.at < rest.end;) {
        kl_bytes occurrences = {rest.at, rawmemchr(rest.at, 0), false};
        closer mark = 0;
        memcpy(&mark, occurrences.end, sizeof mark);
        rest.at = occurrences.end + sizeof mark;
        kl_draft_add_posting(draft, mark >> 8, (uint32_t)kl_take_varint(&rest), occurrences);
    }
}

KL_INLINE void ask_ahead(const kl_inverter *inverter, uint32_t soon, uint32_t later) {
    __builtin_prefetch(&inverter->lists.items[later]);
    __builtin_prefetch(&inverter->words.ends.items[later]);
    __builtin_prefetch(bytes_of(&inverter->lists.items[soon]).at);
    __builtin_prefetch(kl_strings_get(&inverter->words, soon).bytes);
}

void kl_write_terms(const kl_inverter *inverter, kl_draft *draft) {
    kl_arena arena = {0};
    const uint32_t *order = order_words(&inverter->words, &arena);
    if (!order)
        kl_fail_memory(draft->sink.error);
    for (size_t i = 0; order && i < inverter->lists.count; i++) {
        const kl_posting_list *list = &inverter->lists.items[order[i]];
        if (i + 2 * (size_t)PREFETCH_DISTANCE < inverter->lists.count)
            ask_ahead(inverter, order[i + PREFETCH_DISTANCE],
                      order[i + 2 * (size_t)PREFETCH_DISTANCE]);
        write_postings(list, draft);
        kl_draft_end_term(draft, kl_strings_get(&inverter->words, order[i]));
    }
    kl_arena_free(&arena);
}

void kl_inverter_free(kl_inverter *inverter) {
    kl_strings_free(&inverter->words);
    free(inverter->lists.items);
    free(inverter->forms.items);
    free(inverter->met.items);
    kl_arena_free(&inverter->pool);
    kl_buffer_free(&inverter->lowered);
    kl_tokenizer_free(&inverter->tokenizer);
    *inverter = (kl_inverter){0};
}
