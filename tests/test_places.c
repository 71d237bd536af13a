/* Both ways of counting a phrase against the words that the lists were made from. */
#include "index/search/wide_phrase.h"
#include "support/clustering.h"

enum { WORDS = 4, LONGEST_TEXT = 300, TERM_LENGTH = 3 };

typedef struct {
    uint8_t bytes[WORDS][KL_PHRASE_BATCH][LONGEST_TEXT * KL_LONGEST_OCCURRENCE];
    kl_batched_word words[WORDS];
    kl_phrase_batch batch; /* for the words 0, 1, ... in a row */
    uint32_t expected[KL_PHRASE_BATCH];
} sample;

static sample made;
static uint64_t seed;

static uint32_t below(uint32_t bound) {
    return kl_random(&seed, bound);
}

static void begin_sample(size_t word_count) {
    made.batch = (kl_phrase_batch){.words = made.words, .word_count = word_count};
}

/* The phrase from offset `start` on, then random words. Mostly they lie close together, and else
 * so far apart that the steps take up to four bytes. */
static void add_document(uint32_t start, uint32_t length) {
    uint32_t document = made.batch.count++;
    uint32_t word_count = (uint32_t)made.batch.word_count;
    uint32_t after[WORDS] = {0};
    made.expected[document] = 0;
    for (uint32_t word = 0; word < word_count; word++) {
        uint8_t *list = made.bytes[word][document];
        made.words[word].lists[document] = (kl_bytes){list, list, false};
        made.words[word].counts[document] = 0;
        made.words[word].term_length = TERM_LENGTH;
    }
    for (uint32_t i = 0, reached = 0; i < word_count + length; i++) {
        uint32_t word = i < word_count ? i : below(word_count);
        uint32_t end = start + TERM_LENGTH + !below(30);
        kl_occurrence place = {start, end, end + (below(10) ? below(3) : below(300))};
        kl_bytes *list = &made.words[word].lists[document];
        uint8_t *out = made.bytes[word][document] + (list->end - list->at);
        list->end = kl_put_occurrence(out, place, after[word], TERM_LENGTH);
        made.batch.size += (size_t)(list->end - out);
        made.words[word].counts[document]++;
        after[word] = start + 1;
        reached = word == reached ? reached + 1 : word == 0;
        made.expected[document] += reached == word_count;
        start = place.next;
        if (!below(5)) {
            start += 1 + below(1U << below(21));
            reached = 0;
        }
    }
}

static void expect_counts(void) {
    assert_memory_equal(made.batch.phrases, made.expected, made.batch.count * sizeof(uint32_t));
    memset(made.batch.phrases, 0xFF, sizeof made.batch.phrases);
}

/* Returns whether the wide way refused the sample. */
static bool count_both_ways(void) {
    kl_locator locator = {.error = &(kl_error){0}};
    kl_count_phrases(&locator, &made.batch);
    kl_locator_free(&locator);
    expect_counts();
    bool refused = false;
    if (KL_HAS_AVX2) {
        kl_arena arena = {0};
        refused = !kl_count_phrases_wide(&arena, &made.batch);
        kl_arena_free(&arena);
        if (!refused)
            expect_counts();
    }
    return refused;
}

static void random_documents_are_counted(void **state) {
    (void)state;
    for (int round = 0; round < 1000; round++) {
        begin_sample(2 + below(WORDS - 1));
        for (uint32_t count = 1 + below(KL_PHRASE_BATCH); count--;)
            add_document(below(100), below(1 + below(LONGEST_TEXT / 2)));
        assert_false(count_both_ways());
    }
}

static void far_words_are_left_to_the_plain_way(void **state) {
    (void)state;
    for (uint32_t start = (1 << 26) - 4; start < KL_MOST_RECORD_BYTES - (1 << 24);
         start += 999983) {
        begin_sample(2);
        for (uint32_t document = 0; document < KL_PHRASE_BATCH; document++)
            add_document(document == start % KL_PHRASE_BATCH ? start : 0, 10);
        assert_int_equal(count_both_ways(), !!KL_HAS_AVX2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_documents_are_counted),
                                       cmocka_unit_test(far_words_are_left_to_the_plain_way)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
