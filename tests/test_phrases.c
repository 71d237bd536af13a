/* The suffix array and its phrases, against a search that tries every phrase at every place. */
#include <stdlib.h>

#include "phrase/phrases.h"
#include "support/clustering.h"

static kl_word_role role_at(const kl_corpus *corpus, uint32_t place) {
    uint32_t item = corpus->items[place];
    return item < corpus->shared_count ? kl_role_of((kl_kind)corpus->kinds[item]) : KL_SEPARATES;
}

static bool occurs_at(const kl_corpus *corpus, uint32_t start, uint32_t length, uint32_t place) {
    for (uint32_t i = 0; i < length; i++)
        if (corpus->items[place + i] != corpus->items[start + i])
            return false;
    return true;
}

typedef struct {
    uint32_t occurrences, rows, first;
} tally;

static tally count_occurrences(const kl_corpus *corpus, uint32_t start, uint32_t length) {
    tally found = {.first = KL_NONE};
    for (uint32_t row = 0; row < corpus->rows.count; row++) {
        uint32_t before = found.occurrences;
        for (uint32_t place = corpus->starts[row]; place < corpus->starts[row + 1]; place++) {
            if (occurs_at(corpus, start, length, place)) {
                found.occurrences++;
                found.first = KL_MIN(found.first, place);
            }
        }
        found.rows += found.occurrences > before;
    }
    return found;
}

static bool is_complete_phrase(const kl_corpus *corpus, uint32_t start, uint32_t length,
                               tally own) {
    bool topical = false;
    for (uint32_t i = 0; i < length; i++)
        topical |= role_at(corpus, start + i) == KL_TOPICAL;
    if (!topical || own.rows < 2 || role_at(corpus, start) < KL_SUPPORTS ||
        role_at(corpus, start + length - 1) < KL_SUPPORTS)
        return false;
    uint32_t left = start - 1;
    while (role_at(corpus, left) == KL_CONNECTS)
        left--;
    if (role_at(corpus, left) != KL_SEPARATES &&
        count_occurrences(corpus, left, start + length - left).occurrences == own.occurrences)
        return false;
    uint32_t right = start + length;
    while (role_at(corpus, right) == KL_CONNECTS)
        right++;
    return role_at(corpus, right) == KL_SEPARATES || right - start >= KL_LONGEST_PHRASE ||
           count_occurrences(corpus, start, right + 1 - start).occurrences < own.occurrences;
}

static uint32_t count_complete_phrases(const kl_corpus *corpus) {
    uint32_t count = 0;
    for (uint32_t start = 0; start < corpus->starts[corpus->rows.count]; start++) {
        for (uint32_t length = 1;
             length <= KL_LONGEST_PHRASE && role_at(corpus, start + length - 1) != KL_SEPARATES;
             length++) {
            tally own = count_occurrences(corpus, start, length);
            count += own.first == start && is_complete_phrase(corpus, start, length, own);
        }
    }
    return count;
}

static void check_phrase(const kl_corpus *corpus, const kl_phrase *phrase, kl_vector base_cluster) {
    uint32_t start = phrase->occurrences[0].place;
    tally own = count_occurrences(corpus, start, phrase->length);
    assert_true(is_complete_phrase(corpus, start, phrase->length, own));
    assert_int_equal(phrase->occurrence_count, own.occurrences);
    assert_int_equal(phrase->frequency, own.rows);
    for (uint32_t i = 0; i < phrase->occurrence_count; i++) {
        kl_suffix at = phrase->occurrences[i];
        assert_true(occurs_at(corpus, start, phrase->length, at.place));
        assert_in_range(at.place, corpus->starts[at.row], corpus->starts[at.row + 1] - 1);
        for (uint32_t j = 0; j < i; j++)
            assert_int_not_equal(at.place, phrase->occurrences[j].place);
    }
    assert_int_equal(base_cluster.size, own.rows);
    for (uint32_t i = 0; i < base_cluster.size; i++) {
        uint32_t row = base_cluster.cells[i].index;
        uint32_t in_row = 0;
        for (uint32_t place = corpus->starts[row]; place < corpus->starts[row + 1]; place++)
            in_row += occurs_at(corpus, start, phrase->length, place);
        assert_int_equal(base_cluster.cells[i].value, in_row);
    }
}

/* Few words, so that phrases repeat, overlap and nest; some documents quote the one before. */
static kl_buffer random_texts(uint64_t seed) {
    static const char *const words[] = {"oak ", "elm ", "ash ", "of ",  "the ",
                                        "new ", "7 ",   ". ",   "fir ", "yew "};
    kl_buffer text = {0};
    uint32_t vocabulary = 2 + kl_random(&seed, KL_COUNT(words) - 1);
    uint64_t quoted = seed;
    for (uint32_t documents = 2 + kl_random(&seed, 10); documents--;) {
        uint64_t source = quoted = kl_random(&seed, 3) ? kl_mix(seed) : quoted;
        kl_put_string(&text, words[kl_random(&seed, vocabulary)]);
        for (uint32_t length = kl_random(&seed, 16); length--;)
            kl_put_string(&text, words[kl_random(&source, vocabulary)]);
        kl_put_string(&text, "|");
    }
    return text;
}

static void phrases_and_base_clusters_match_a_plain_search(void **state) {
    (void)state;
    uint32_t seen = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        kl_buffer text = random_texts(seed);
        klynge_context *context = context_with("stc", "language=en", text.items);
        kl_job job;
        kl_corpus corpus;
        kl_phrases phrases;
        assert_true(kl_job_begin(&job, context, &corpus, &context->settings));
        assert_true(kl_phrases_find(&phrases, &corpus, (kl_phrase_scope){.least_frequency = 2}, 1,
                                    job.arena));
        assert_int_equal(phrases.count, count_complete_phrases(&corpus));
        for (uint32_t i = 0; i < phrases.count; i++) {
            kl_matrix rows = kl_phrase_rows(job.arena, &phrases, &i, 1, corpus.rows.count);
            check_phrase(&corpus, &phrases.items[i], kl_row(&rows, 0));
        }
        seen += phrases.count;
        kl_job_end(&job, true);
        klynge_free(context);
        kl_buffer_free(&text);
    }
    assert_true(seen > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phrases_and_base_clusters_match_a_plain_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
