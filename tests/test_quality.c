/* The measures, on small cases worked out from their definitions. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "quality/plain_words.h"
#include "quality/score.h"

enum { MOST = 16 };

#define assert_near(value, wanted) assert_float_equal(value, wanted, 1e-6)

typedef struct {
    double of[KL_MEASURE_COUNT];
} scores;

/* "a ab -" is three documents: one of topic a, one of a and b, and one that is not judged. */
static kl_truth truth_of(const char *documents) {
    kl_truth truth = {0};
    klynge_text names[MOST];
    size_t count = 0;
    for (const char *at = documents; at <= documents + strlen(documents); at++) {
        if (*at >= 'a') {
            names[count++] = (klynge_text){at, 1};
        } else if (*at != '-') {
            assert_true(kl_truth_add(&truth, names, count));
            count = 0;
        }
    }
    return truth;
}

/* "01 12" is two clusters, of documents 0 and 1 and of 1 and 2. Each is labelled "Big Cats". */
static scores score_truth(kl_truth truth, const char *groups, size_t pool_after) {
    static const char *const label = "Big Cats";
    klynge_cluster clusters[MOST];
    uint32_t members[MOST][MOST];
    size_t count = 0;
    for (const char *at = groups; *at; at += strspn(at, " "), count++) {
        clusters[count] =
            (klynge_cluster){.labels = &label, .label_count = 1, .documents = members[count]};
        while (*at >= '0')
            members[count][clusters[count].size++] = (uint32_t)(*at++ - '0');
    }
    scores found;
    assert_true(kl_score(&truth, &(kl_clustering){clusters, count, "", pool_after}, found.of));
    kl_truth_free(&truth);
    return found;
}

static scores score(const char *documents, const char *groups) {
    return score_truth(truth_of(documents), groups, 0);
}

static void the_true_partition_scores_best(void **state) {
    (void)state;
    scores s = score("a a b b b", "234 01");
    kl_measure ones[] = {KL_ARI,    KL_NMI, KL_BCUBED, KL_F_MEASURE,
                         KL_PURITY, KL_Q2,  KL_TOP10,  KL_COVERED};
    for (size_t i = 0; i < KL_COUNT(ones); i++)
        assert_near(s.of[ones[i]], 1);
    assert_near(s.of[KL_ENTROPY], 0);
    assert_near(s.of[KL_Q0], (log2(3) + log2(4)) / 5);
    assert_near(s.of[KL_CLUSTERS], 2);
}

/* The clusters are {a, a} and {a, b, b, b}. */
static void one_misplaced_document(void **state) {
    (void)state;
    scores s = score("a a a b b b", "01 2345");
    double chance = 6.0 * 7 / 15;
    assert_near(s.of[KL_ARI], (4 - chance) / (6.5 - chance));
    double left = 4.0 / 6 * (log2(4) / 4 + 0.75 * log2(4.0 / 3));
    assert_near(s.of[KL_ENTROPY], left);
    assert_near(s.of[KL_NMI], 2 * (1 - left) / (1 + log2(3) / 3 + 2 * log2(1.5) / 3));
    double cost = left + (log2(3) + log2(5)) / 6;
    assert_near(s.of[KL_Q0], cost);
    assert_near(s.of[KL_Q2], 2 * log2(4) / 6 / cost);
    assert_near(s.of[KL_PURITY], 5.0 / 6);
    assert_near(s.of[KL_F_MEASURE], (4.0 / 5 + 6.0 / 7) / 2);
    double precision = (2 + 0.25 + 3 * 0.75) / 6;
    double recall = (2 * 2.0 / 3 + 1.0 / 3 + 3) / 6;
    assert_near(s.of[KL_BCUBED], 2 * precision * recall / (precision + recall));
}

static void clustering_nothing_is_not_pure(void **state) {
    (void)state;
    scores s = score("a a b b", "");
    assert_near(s.of[KL_PURITY], 0.5);
    assert_near(s.of[KL_ENTROPY], 1);
    assert_near(s.of[KL_ARI], 0);
    assert_near(s.of[KL_NMI], 2.0 / 3);
    assert_near(s.of[KL_Q0], 1);
    assert_near(s.of[KL_BCUBED], 2.0 / 3);
    assert_near(s.of[KL_F_MEASURE], 0);
    assert_near(s.of[KL_COVERED], 0);
}

static void one_topic_gives_no_nan(void **state) {
    (void)state;
    scores whole = score("a a a", "012");
    scores single = score("a", "");
    kl_measure ones[] = {KL_ARI, KL_NMI, KL_BCUBED, KL_PURITY, KL_Q2};
    for (size_t i = 0; i < KL_COUNT(ones); i++)
        assert_true(whole.of[ones[i]] == 1 && single.of[ones[i]] == 1);
    assert_true(whole.of[KL_Q0] == 0 && single.of[KL_TOP10] == 0);
}

static void bcubed_counts_overlaps(void **state) {
    (void)state;
    assert_near(score("a ab b", "01 12").of[KL_BCUBED], 1);
    /* A cluster given twice: recall 1, precision 1/2. */
    assert_near(score("a a", "01 01").of[KL_BCUBED], 2.0 / 3);
    /* Precision is 1. The recalls of the three documents are 1, (1 + 1/2 + 0) / 3 and 1/2. */
    assert_near(score("a ab b", "01").of[KL_BCUBED], 0.8);
    assert_near(score("aa a", "01").of[KL_BCUBED], 1);
}

static void a_partition_takes_the_first_topic_and_cluster(void **state) {
    (void)state;
    assert_near(score("a ab ba b", "01 123").of[KL_ARI], 1);
}

static void unjudged_documents_count_in_top10_only(void **state) {
    (void)state;
    scores s = score("a a - - -", "0123");
    assert_near(s.of[KL_F_MEASURE], 1);
    assert_near(s.of[KL_PURITY], 1);
    assert_near(s.of[KL_TOP10], 4.0 / 6);
    assert_near(s.of[KL_COVERED], 0.8);
}

static void top10_ignores_late_clusters_and_lone_topics(void **state) {
    (void)state;
    assert_near(score("a a b", "2 2 2 2 2 2 2 2 2 01").of[KL_TOP10], 1);
    scores late = score("a a b", "2 2 2 2 2 2 2 2 2 2 01");
    assert_near(late.of[KL_TOP10], 0);
    assert_near(late.of[KL_F_MEASURE], 1);
}

static void the_pool_joins_late_clusters_and_leftovers(void **state) {
    (void)state;
    scores s = score_truth(truth_of("a a b b b"), "01 2 13", 1);
    assert_near(s.of[KL_NMI], 1);
    assert_near(s.of[KL_BCUBED], 1);
    assert_near(s.of[KL_CLUSTERS], 3);
    assert_near(score_truth(truth_of("a a b b"), "01", 9).of[KL_ARI], 1);
}

static void a_label_counts_for_a_matched_topic_that_it_describes(void **state) {
    (void)state;
    kl_truth truth = truth_of("a a b b c c c c");
    assert_true(kl_truth_describe(&truth, kl_text_of("a"), kl_text_of("Wild cats")));
    assert_true(kl_truth_describe(&truth, kl_text_of("b"), kl_text_of("Cars")));
    assert_true(kl_truth_describe(&truth, kl_text_of("c"), kl_text_of("Tame cats")));
    assert_true(kl_truth_describe(&truth, kl_text_of("z"), kl_text_of("Not used")));
    assert_near(score_truth(truth, "01 23 4", 0).of[KL_LABEL], 1.0 / 3);
}

static void labels_are_compared_by_the_starts_of_telling_words(void **state) {
    (void)state;
    bool failed = false;
    assert_true(kl_label_names("ÉLEVAGE", "les élevages", "", &failed));
    assert_false(kl_label_names("Éleve", "les élevages", "", &failed));
    assert_false(kl_label_names("Red Kite", "the red kite, a bird", "red kite", &failed));
    assert_false(kl_label_names("Tail of Paper", "bird of prey", "", &failed));
    assert_false(kl_label_names("one two three four five bird", "bird", "", &failed));
    assert_false(kl_label_names("", "", "", &failed));
    assert_false(failed);
}

static size_t phrases_held(const char *phrase, const char *first, const char *second) {
    kl_buffer words = {0};
    kl_strings phrases = {0};
    kl_truth truth = {0};
    kl_phrase_words(&words, kl_text_of(phrase));
    assert_int_equal(kl_strings_add(&phrases, (klynge_text){words.items, words.count}), 0);
    klynge_text texts[] = {kl_text_of(first), kl_text_of(second)};
    assert_true(kl_truth_add_by_phrases(&truth, texts, KL_COUNT(texts), &phrases));
    size_t held = truth.documents.items[0].count;
    kl_truth_free(&truth);
    kl_strings_free(&phrases);
    kl_buffer_free(&words);
    return held;
}

static void a_phrase_is_whole_words_within_one_text_field(void **state) {
    (void)state;
    assert_int_equal(phrases_held("green tea", "", "On GREEN-TEA.\xff"), 1);
    assert_int_equal(phrases_held("green tea", "a green team", "evergreen tea"), 0);
    assert_int_equal(phrases_held("green tea", "green", "tea"), 0);
    assert_int_equal(phrases_held("链条", "更换自行车链条吗", ""), 1);
    assert_int_equal(phrases_held("usb", "更换USB接口", ""), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_true_partition_scores_best),
        cmocka_unit_test(one_misplaced_document),
        cmocka_unit_test(clustering_nothing_is_not_pure),
        cmocka_unit_test(one_topic_gives_no_nan),
        cmocka_unit_test(bcubed_counts_overlaps),
        cmocka_unit_test(a_partition_takes_the_first_topic_and_cluster),
        cmocka_unit_test(unjudged_documents_count_in_top10_only),
        cmocka_unit_test(top10_ignores_late_clusters_and_lone_topics),
        cmocka_unit_test(the_pool_joins_late_clusters_and_leftovers),
        cmocka_unit_test(a_label_counts_for_a_matched_topic_that_it_describes),
        cmocka_unit_test(labels_are_compared_by_the_starts_of_telling_words),
        cmocka_unit_test(a_phrase_is_whole_words_within_one_text_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
