#include "text/rows.h"

#include <xxhash.h>

#include "base/claims.h"
#include "base/sort.h"
#include "text/detect.h"

enum { FEWEST_WORDS_OF_A_TEMPLATE = 8, RANK_BITS = 16, PREFETCH_DISTANCE = 48 };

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
    size_t words_weighed = 0;
    text_hash exact = {0};
    text_hash loose = {0};
    bool in_url = false;
    const kl_token *last = documents->tokens.items + documents->tokens.count - 1;
    const kl_token *end = documents->tokens.items + documents->starts.items[document + 1];
    for (const kl_token *at = documents->tokens.items + documents->starts.items[document]; at < end;
         at++) {
        __builtin_prefetch(lexicon->facts.items +
                           kl_token_number(*KL_MIN(at + PREFETCH_DISTANCE, last)));
        if (kl_token_gap(*at) == KL_GAP_FIELD) {
            end_value(&exact);
            end_value(&loose);
            in_url = *at & KL_URL_FIELD;
        } else if (kl_token_is_word(*at) && !in_url) {
            kl_form form = lexicon->facts.items[kl_token_number(*at)];
            add_word(&exact, form.hash);
            add_word(&loose, form.hash & 1 ? 1 : form.hash);
            plain_words += ~form.hash & 1;
            words_weighed += ~form.hash & (sign_count < KL_SIGNS_WEIGHED);
            signs[sign_count] = form.signs;
            sign_count += (form.signs != 0) & (sign_count < KL_SIGNS_WEIGHED);
        }
    }
    *evidence = kl_weigh_signs(signs, sign_count, words_weighed);
    return end_value(numbers_matter || plain_words < FEWEST_WORDS_OF_A_TEMPLATE ? &exact : &loose);
}

/* A hash of all that copies may differ in: case, punctuation, numbers, field names and URLs.
 * Its lowest bits are left for telling ranks apart. */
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
    return hash << RANK_BITS;
}

static bool same_tokens(const kl_documents *documents, uint32_t a, uint32_t b) {
    const uint32_t *starts = documents->starts.items;
    size_t length = starts[a + 1] - starts[a];
    return length == starts[b + 1] - starts[b] &&
           !memcmp(documents->tokens.items + starts[a], documents->tokens.items + starts[b],
                   length * sizeof(kl_token));
}

static uint32_t representative(const kl_documents *documents, const uint32_t *copies,
                               uint32_t count) {
    uint32_t best = copies[0];
    uint64_t least = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (same_tokens(documents, best, copies[i]))
            continue;
        least = least ? least : hash_as_written(documents, best);
        uint64_t hash = hash_as_written(documents, copies[i]);
        best = hash < least ? copies[i] : best;
        least = KL_MIN(least, hash);
    }
    return best;
}

static void join_copies(kl_rows *rows, const kl_documents *documents, const uint64_t *hashes,
                        kl_arena *arena) {
    uint32_t count = kl_documents_count(documents);
    const uint32_t *order = kl_order(arena, hashes, count);
    for (uint32_t first = 0, end = 0; order && first < count; first = end) {
        uint32_t row = rows->count++;
        rows->hashes[row] = hashes[order[first]];
        for (; end < count && hashes[order[end]] == rows->hashes[row]; end++)
            rows->number_of[order[end]] = row;
        rows->copies[row] = end - first;
        rows->documents[row] = representative(documents, order + first, end - first);
    }
    rows->total = rows->count;
}

/* Among copies that are written alike, the ranks win in turn, which spreads the rows evenly. */
static uint64_t bid_for(const kl_rows *rows, uint32_t row, const kl_documents *documents,
                        const kl_team *team) {
    uint64_t turn = (rows->hashes[row] % (uint64_t)team->size + (uint64_t)team->rank);
    return hash_as_written(documents, rows->documents[row]) | turn % (uint64_t)team->size;
}

/* Numbers the rows of all ranks, and leaves each on the rank that has its representative. */
static void share_rows(kl_rows *rows, const kl_documents *documents, kl_team *team,
                       kl_arena *arena) {
    kl_claim *claims = KL_NEW(arena, kl_claim, rows->count);
    kl_claim *bids = KL_NEW(arena, kl_claim, rows->count);
    uint64_t *own_bids = KL_NEW(arena, uint64_t, rows->count);
    if (arena->failed)
        return;
    for (uint32_t row = 0; row < rows->count; row++)
        claims[row] = (kl_claim){rows->hashes[row], .sum = rows->copies[row]};
    rows->total = kl_settle_claims(team, arena, claims, rows->count);
    uint32_t contested = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (claims[row].sum == rows->copies[row])
            continue;
        own_bids[contested] = bid_for(rows, row, documents, team);
        bids[contested] = (kl_claim){rows->hashes[row], .least = own_bids[contested]};
        contested++;
    }
    kl_settle_claims(team, arena, bids, contested);

    for (uint32_t document = 0; document < kl_documents_count(documents); document++)
        rows->number_of[document] = claims[rows->number_of[document]].number;
    uint32_t kept = 0;
    for (uint32_t row = 0, bid = 0; row < rows->count; row++) {
        bool is_contested = claims[row].sum != rows->copies[row];
        rows->numbers[kept] = claims[row].number;
        rows->documents[kept] = rows->documents[row];
        rows->copies[kept] = claims[row].sum;
        rows->hashes[kept] = rows->hashes[row];
        kept += !is_contested || bids[bid].least == own_bids[bid];
        bid += is_contested;
    }
    rows->count = kept;
}

/* `evidence` is by document. */
static void detect_languages(kl_rows *rows, const kl_evidence *evidence,
                             const kl_text_options *options, kl_crew crew) {
    kl_evidence *by_row = KL_NEW(crew.arena, kl_evidence, rows->count);
    if (!by_row)
        return;
    kl_votes for_main = {0};
    kl_votes others = {0};
    for (uint32_t row = 0; row < rows->count; row++)
        by_row[row] = evidence[rows->documents[row]];
    for (uint32_t row = 0; row < rows->count; row++)
        kl_vote_for_main(&for_main, by_row[row]);
    kl_combine(crew.team, crew.arena, KL_SUM_64, &for_main, sizeof for_main / sizeof(uint64_t));
    rows->main_language = options->main_language ? (int)(options->main_language - kl_languages)
                                                 : kl_elect_main(&for_main);
    for (uint32_t row = 0; row < rows->count; row++)
        kl_vote_for_others(&others, by_row[row], rows->main_language);
    kl_combine(crew.team, crew.arena, KL_SUM_64, &others, sizeof others / sizeof(uint64_t));
    for (uint32_t row = 0; row < rows->count; row++)
        rows->languages[row] = (uint8_t)kl_language_of(by_row[row], rows->main_language, &others);
}

static void find_languages(kl_rows *rows, const kl_evidence *evidence,
                           const kl_text_options *options, kl_crew crew) {
    rows->main_language = options->language ? kl_language_named(options->language) : -1;
    if (rows->main_language >= 0)
        memset(rows->languages, rows->main_language, rows->count);
    else
        detect_languages(rows, evidence, options, crew);
    if (crew.arena->failed || rows->main_language < 0)
        return;
    rows->present = kl_only(rows->main_language);
    for (uint32_t row = 0; row < rows->count; row++)
        rows->present |= kl_only(rows->languages[row]);
    kl_combine(crew.team, crew.arena, KL_OR, &rows->present, sizeof rows->present);
}

bool kl_rows_find(kl_rows *rows, const kl_documents *documents, const kl_lexicon *lexicon,
                  const kl_text_options *options, kl_crew crew) {
    kl_arena *arena = crew.arena;
    uint32_t count = kl_documents_count(documents);
    *rows = (kl_rows){.numbers = crew.team ? KL_NEW(arena, uint32_t, count) : NULL,
                      .documents = KL_NEW(arena, uint32_t, count),
                      .copies = KL_NEW(arena, uint32_t, count),
                      .hashes = KL_NEW(arena, uint64_t, count),
                      .languages = KL_NEW(arena, uint8_t, count),
                      .number_of = KL_NEW(arena, uint32_t, count)};
    kl_mark mark = kl_arena_mark(arena);
    uint64_t *hashes = KL_NEW(arena, uint64_t, count);
    kl_evidence *evidence = KL_NEW(arena, kl_evidence, count);
    if (arena->failed)
        return false;
#pragma omp parallel for schedule(dynamic, 256)                                                    \
    num_threads(kl_threads_for(crew.threads, documents->tokens.count, KL_LEAST_TOKENS_A_THREAD))
    for (uint32_t document = 0; document < count; document++)
        hashes[document] = read_document(documents, lexicon, document,
                                         options->numbers == KL_NUMBERS_KEPT, &evidence[document]);
    join_copies(rows, documents, hashes, arena);
    if (crew.team)
        share_rows(rows, documents, crew.team, arena);
    if (!arena->failed)
        find_languages(rows, evidence, options, crew);
    kl_arena_release(arena, mark);
    return !arena->failed;
}

uint32_t kl_rows_below(const kl_rows *rows, uint32_t bound) {
    return rows->numbers ? kl_first_at_least(rows->numbers, rows->count, bound)
                         : KL_MIN(rows->count, bound);
}
