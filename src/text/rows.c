#include "text/rows.h"

#include <xxhash.h>

#include "base/sort.h"
#include "text/detect.h"

enum { FEWEST_WORDS_OF_A_TEMPLATE = 8 };

/* A sum over the values, so that the order of the fields does not matter. */
typedef struct {
    uint64_t finished, value;
} text_hash;

static void add_word(text_hash *hash, uint64_t word) {
    hash->value = ((hash->value << 23 | hash->value >> 41) ^ word) * 0x9E3779B97F4A7C15U;
}

static uint64_t end_value(text_hash *hash) {
    *hash = (text_hash){hash->finished + kl_mix(hash->value), 0};
    return hash->finished;
}

/* Stored models hold these hashes. */
static uint64_t read_document(const kl_documents *documents, const kl_lexicon *lexicon,
                              uint32_t document, bool numbers_matter, kl_evidence *evidence) {
    kl_language_set signs[KL_SIGNS_WEIGHED + 1];
    signs[0] = 0;
    size_t sign_count = 0;
    size_t plain_words = 0;
    text_hash exact = {0};
    text_hash loose = {0};
    bool in_url = false;
    const kl_token *end = documents->tokens.items + documents->starts.items[document + 1];
    for (const kl_token *at = documents->tokens.items + documents->starts.items[document]; at < end;
         at++) {
        if (kl_token_gap(*at) == KL_GAP_FIELD) {
            end_value(&exact);
            end_value(&loose);
            in_url = *at & KL_URL_FIELD;
        } else if (kl_token_is_word(*at) && !in_url) {
            kl_form form = lexicon->facts.items[kl_token_number(*at)];
            add_word(&exact, form.hash);
            add_word(&loose, form.hash & 1 ? 1 : form.hash);
            plain_words += ~form.hash & 1;
            signs[sign_count] = form.signs;
            sign_count += (form.signs != 0) & (sign_count < KL_SIGNS_WEIGHED);
        }
    }
    *evidence = kl_weigh_signs(signs, sign_count);
    return end_value(numbers_matter || plain_words < FEWEST_WORDS_OF_A_TEMPLATE ? &exact : &loose);
}

/* A hash of all that copies may differ in: case, punctuation, numbers, field names and URLs. */
static uint64_t hash_as_written(const kl_documents *documents, uint32_t document) {
    uint64_t hash = 0;
    for (uint32_t i = documents->starts.items[document]; i < documents->starts.items[document + 1];
         i++) {
        kl_token token = documents->tokens.items[i];
        klynge_text text = {"", 0};
        if (kl_token_is_word(token))
            text = kl_strings_get(documents->forms, kl_token_number(token));
        else if (kl_token_gap(token) == KL_GAP_FIELD)
            text = kl_strings_get(&documents->field_names, token & (KL_URL_FIELD - 1));
        hash = kl_mix(hash + kl_token_gap(token)) ^ XXH3_64bits(text.bytes, text.length);
    }
    return hash;
}

static bool same_tokens(const kl_documents *documents, uint32_t a, uint32_t b) {
    const uint32_t *starts = documents->starts.items;
    size_t length = starts[a + 1] - starts[a];
    return length == starts[b + 1] - starts[b] &&
           !memcmp(documents->tokens.items + starts[a], documents->tokens.items + starts[b],
                   length * sizeof(kl_token));
}

static void put_representative_first(const kl_documents *documents, uint32_t *copies,
                                     uint32_t count) {
    uint64_t least = hash_as_written(documents, copies[0]);
    for (uint32_t i = 1; i < count; i++) {
        uint32_t copy = copies[i];
        uint64_t hash =
            same_tokens(documents, copies[0], copy) ? least : hash_as_written(documents, copy);
        if (hash < least) {
            least = hash;
            copies[i] = copies[0];
            copies[0] = copy;
        }
    }
}

static void find_languages(kl_rows *rows, const kl_evidence *evidence,
                           const kl_text_options *options) {
    rows->main_language = options->language ? kl_language_named(options->language) : -1;
    if (rows->main_language >= 0) {
        memset(rows->languages, rows->main_language, rows->count);
    } else {
        kl_votes for_main = {0};
        for (uint32_t row = 0; row < rows->count; row++)
            kl_vote_for_main(&for_main, evidence[row]);
        rows->main_language = options->main_language ? (int)(options->main_language - kl_languages)
                                                     : kl_elect_main(&for_main);
        kl_votes others = {0};
        for (uint32_t row = 0; row < rows->count; row++)
            kl_vote_for_others(&others, evidence[row], rows->main_language);
        for (uint32_t row = 0; row < rows->count; row++)
            rows->languages[row] =
                (uint8_t)kl_language_of(evidence[row], rows->main_language, &others);
    }
    rows->present = kl_only(rows->main_language);
    for (uint32_t row = 0; row < rows->count; row++)
        rows->present |= kl_only(rows->languages[row]);
}

bool kl_rows_find(kl_rows *rows, const kl_documents *documents, const kl_lexicon *lexicon,
                  const kl_text_options *options, int threads, kl_arena *arena) {
    uint32_t count = kl_documents_count(documents);
    *rows = (kl_rows){.documents = KL_NEW(arena, uint32_t, count),
                      .first_copy = KL_NEW(arena, uint32_t, count + 1),
                      .hashes = KL_NEW(arena, uint64_t, count),
                      .languages = KL_NEW(arena, uint8_t, count)};
    kl_mark mark = kl_arena_mark(arena);
    uint64_t *hashes = KL_NEW(arena, uint64_t, count);
    kl_evidence *evidence = KL_NEW(arena, kl_evidence, count);
    kl_evidence *row_evidence = KL_NEW(arena, kl_evidence, count);
    if (arena->failed)
        return false;
#pragma omp parallel for schedule(dynamic, 256)                                                    \
    num_threads(kl_threads_for(threads, documents->tokens.count, KL_LEAST_TOKENS_A_THREAD))
    for (uint32_t document = 0; document < count; document++)
        hashes[document] = read_document(documents, lexicon, document,
                                         options->numbers == KL_NUMBERS_KEPT, &evidence[document]);

    const uint32_t *order = kl_order(arena, hashes, count);
    if (!order)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        rows->documents[i] = order[i];
        if (!i || hashes[order[i]] != hashes[order[i - 1]])
            rows->first_copy[rows->count++] = i;
    }
    rows->first_copy[rows->count] = count;
    for (uint32_t row = 0; row < rows->count; row++) {
        uint32_t *copies = rows->documents + rows->first_copy[row];
        if (kl_copies(rows, row) > 1)
            put_representative_first(documents, copies, kl_copies(rows, row));
        rows->hashes[row] = hashes[copies[0]];
        row_evidence[row] = evidence[copies[0]];
    }
    find_languages(rows, row_evidence, options);
    kl_arena_release(arena, mark);
    return true;
}
