/* What is particular to one algorithm. */
#include "support/clustering.h"

static void auto_finds_the_number_of_topics(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{40, 2}, {100, 5}, {400, 12}, {1500, 4}, {3000, 30}};
    for (size_t i = 0; i < KL_COUNT(sizes); i++) {
        kl_buffer texts = planted_texts(i, sizes[i][0], sizes[i][1]);
        klynge_result *result = cluster_texts("auto", "", texts.items);
        assert_int_equal(result->cluster_count, sizes[i][1]);
        klynge_result_free(result);
        kl_buffer_free(&texts);
    }
}

static void a_count_is_met_exactly(void **state) {
    (void)state;
    static const char *const exact[] = {"auto", "kmeans", "bisecting", "agglomerative"};
    for (uint32_t size = 60; size < 1000; size *= 10) {
        kl_buffer texts = planted_texts(7, size, 5);
        for (size_t i = 0; i < KL_COUNT(exact) * 4; i++) {
            kl_buffer setting = {0};
            size_t count = (size_t[]){1, 3, 9, 40}[i % 4];
            kl_put_format(&setting, "clusters=%zu", count);
            klynge_result *result = cluster_texts(exact[i / 4], setting.items, texts.items);
            assert_int_equal(result->cluster_count, count);
            klynge_result_free(result);
            kl_buffer_free(&setting);
        }
        kl_buffer_free(&texts);
    }
    for (size_t i = 0; i < KL_COUNT(exact); i++)
        expect_outline(exact[i], "clusters=9", SET_A, "{0} {1} {2} {3} {4} {5} {6} {7} {8}");
}

static void auto_keeps_a_small_topic_and_leaves_noise_out(void **state) {
    (void)state;
    for (uint32_t size = 100; size <= 2000; size *= 20) {
        kl_buffer texts = planted_texts(8, size, 3);
        kl_put_string(&texts,
                      "|solar panel prices fall|cleaning a solar panel|solar panel roof mounts");
        for (uint32_t noise = 0; noise < 10; noise++) {
            kl_put_string(&texts, "|");
            for (uint32_t word = 0; word < 12; word++)
                put_made_up_word(&texts, word ? 100000 + noise * 12 + word : noise * 3);
        }
        klynge_result *result = cluster_texts("auto", "", texts.items);
        assert_int_equal(result->cluster_count, 4);
        assert_string_equal(home_of(result, size)->labels[0], "solar panel");
        assert_int_equal(home_of(result, size)->size, 3);
        for (uint32_t noise = 0; noise < 10; noise++)
            assert_null(home_of(result, size + 3 + noise));
        klynge_result_free(result);
        kl_buffer_free(&texts);
    }
}

static void auto_puts_a_document_about_two_topics_in_both(void **state) {
    (void)state;
    expect_outline("auto", "", SET_A "|baking sourdough bread with a solar panel",
                   "solar panel{0,1,2,9} sourdough bread{3,4,5,9} bicycle chain{6,7,8}");
    expect_outline("auto", "", SET_A "|a bicycle chain and a solar panel",
                   "solar panel{0,1,2,9} sourdough bread{3,4,5} bicycle chain{6,7,8,9}");
}

static void the_spelling_of_the_query_breaks_a_tie(void **state) {
    (void)state;
    const char *texts =
        "feeding a beagle, kennel, puppy|training a beagle, kennel, puppy|"
        "aboard the Beagle, voyage, Darwin|aboard the Beagle, ship, voyage, Darwin|"
        "on the Beagle, puppy, Darwin, kennel, voyage|with a beagle, puppy, Darwin, kennel, voyage";
    klynge_result *result = cluster_texts("auto", "query=beagle;clusters=2", texts);
    assert_true(strength_in(home_of(result, 0), 5) > strength_in(home_of(result, 0), 4));
    klynge_result_free(result);
}

static void web_filler_is_no_topic(void **state) {
    (void)state;
    expect_outline("auto", "",
                   "Home page: solar panel prices|Click here: solar panel care|solar panel mounts|"
                   "Home page: sourdough bread tips|Click here: sourdough bread crust|Home page: "
                   "sourdough bread oven|"
                   "Click here: bicycle chain wear|Home page: bicycle chain oil|Click here: "
                   "bicycle chain gauge",
                   SET_A_TOPICS);
}

static void stc_nests_without_swallowing(void **state) {
    (void)state;
    expect_outline(
        "stc", "depth=2",
        "prime minister, Tony Blair|Tony Blair as prime minister|the prime minister met Tony Blair|"
        "prime minister: Gordon Brown resigns|Gordon Brown, a prime minister|" SET_A,
        "prime minister{0,1,2,3,4}[tony blair{0,1,2} gordon brown{3,4}] solar panel{5,6,7} "
        "sourdough bread{8,9,10} bicycle chain{11,12,13}");
    expect_outline("stc", "depth=2",
                   "jupiter saturn conjunction|watching jupiter saturn|saturn jupiter "
                   "distance|comparing saturn jupiter",
                   "{0,1,2,3}");
}

static void stc_follows_the_thesis(void **state) {
    (void)state;
    klynge_result *result = cluster_texts("stc", "stc.scoring=length",
                                          "oak shelf a|oak shelf b|oak shelf c|elm d|elm e");
    assert_float_equal(result->clusters[0].score, 3 * (1.75 + 2 / 2.0), 1e-4);
    assert_float_equal(result->clusters[1].score, 2 * 0.3, 1e-4);
    klynge_result_free(result);

    const char *texts = SET_A "|elm bark|elm roots";
    expect_outline("stc", "stc.scoring=idf;stc.threshold=5", texts, SET_A_TOPICS);
    expect_outline("stc", "stc.scoring=idf;stc.base-clusters=3", texts, SET_A_TOPICS);
    expect_outline("stc", "stc.scoring=idf", texts, SET_A_TOPICS " elm{9,10}");
    expect_outline("stc", "stc.common-words=0.2", texts, "elm{9,10}");

    const char *overlapping = "oak: c|oak: pine: a|oak: pine: b|pine: d";
    expect_outline("stc", "", overlapping, "{0,1,2,3}");
    expect_outline("stc", "stc.overlap=0.7", overlapping, "oak{0,1,2} pine{1,2,3}");
}

static void lingo_works_by_either_factorisation(void **state) {
    (void)state;
    expect_outline("lingo", "lingo.factorization=svd", SET_A, SET_A_TOPICS);
}

static void k_means_has_its_top_words_and_two_counts(void **state) {
    (void)state;
    kl_buffer texts = planted_texts(9, 400, 7);
    klynge_result *result = cluster_texts("kmeans", "kmeans.count=sqrt", texts.items);
    assert_int_equal(result->cluster_count, 20);
    klynge_result_free(result);
    result = cluster_texts("kmeans", "kmeans.count=elbow", texts.items);
    assert_int_equal(result->cluster_count, 7);
    klynge_result_free(result);
    result = cluster_texts("kmeans", "", "oak oak shelf|oak oak shelf pins|elm bark|elm roots");
    assert_int_equal(home_of(result, 0)->word_count, 2);
    assert_string_equal(home_of(result, 0)->words[0], "oak");
    klynge_result_free(result);
    kl_buffer_free(&texts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_finds_the_number_of_topics),
        cmocka_unit_test(a_count_is_met_exactly),
        cmocka_unit_test(auto_keeps_a_small_topic_and_leaves_noise_out),
        cmocka_unit_test(auto_puts_a_document_about_two_topics_in_both),
        cmocka_unit_test(the_spelling_of_the_query_breaks_a_tie),
        cmocka_unit_test(web_filler_is_no_topic),
        cmocka_unit_test(stc_nests_without_swallowing),
        cmocka_unit_test(stc_follows_the_thesis),
        cmocka_unit_test(lingo_works_by_either_factorisation),
        cmocka_unit_test(k_means_has_its_top_words_and_two_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
