/* What holds for every algorithm, on seeded collections with planted topics. */
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

#include "support/clustering.h"

/* Both sides of the sizes at which auto changes its method and threads begin to share work. */
static const uint32_t sizes[] = {120, 2400};
enum { TOPICS = 6 };

static const char *algorithm;

static void expect_same(const klynge_cluster *a, const klynge_cluster *b, size_t count,
                        const uint32_t *b_to_a) {
    for (; count--; a++, b++) {
        assert_int_equal(a->label_count, b->label_count);
        for (size_t i = 0; i < a->label_count; i++)
            assert_string_equal(a->labels[i], b->labels[i]);
        assert_memory_equal(&a->score, &b->score, sizeof a->score);
        assert_int_equal(a->size, b->size);
        assert_memory_equal(a->strengths, b->strengths, a->size * sizeof(float));
        for (size_t i = 0; i < a->size; i++)
            assert_int_equal(a->documents[i], b_to_a ? b_to_a[b->documents[i]] : b->documents[i]);
        assert_int_equal(a->cluster_count, b->cluster_count);
        expect_same(a->clusters, b->clusters, a->cluster_count, b_to_a);
    }
}

static void expect_same_results(klynge_result *a, klynge_result *b, const uint32_t *b_to_a) {
    assert_true(a->cluster_count > 0);
    assert_int_equal(a->cluster_count, b->cluster_count);
    expect_same(a->clusters, b->clusters, a->cluster_count, b_to_a);
    klynge_result_free(a);
    klynge_result_free(b);
}

/* Cuts `texts` into its documents. */
static char **split(char *texts, uint32_t count) {
    char **documents = calloc(count, sizeof *documents);
    for (uint32_t i = 0; i < count; i++)
        documents[i] = strsep(&texts, "|");
    return documents;
}

static void expect_order_not_to_matter(const char *texts, uint32_t count, const char *settings) {
    char *copy = strdup(texts);
    char **documents = split(copy, count);
    uint32_t *order = calloc(count, sizeof *order);
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = kl_random(&seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    klynge_context *straight = context_with(algorithm, "threads=1", texts);
    klynge_context *shuffled = context_with(algorithm, "threads=8", "");
    set_all(straight, settings);
    set_all(shuffled, settings);
    for (uint32_t i = 0; i < count; i++)
        add_all(shuffled, documents[order[i]]);
    expect_same_results(run_ok(straight), run_ok(shuffled), order);
    klynge_free(straight);
    klynge_free(shuffled);
    free(order);
    free(documents);
    free(copy);
}

static void order_and_threads_do_not_matter(void **state) {
    (void)state;
    expect_order_not_to_matter(SET_A "|solar oven bread|bicycle solar lamp", 11, "");
    for (size_t i = 0; i < KL_COUNT(sizes); i++) {
        kl_buffer texts = planted_texts(1, sizes[i], TOPICS);
        expect_order_not_to_matter(texts.items, sizes[i], "depth=2");
        expect_order_not_to_matter(texts.items, sizes[i], "clusters=5;assign-all=true");
        kl_buffer_free(&texts);
    }
}

static void a_used_context_gives_what_a_fresh_one_does(void **state) {
    (void)state;
    kl_buffer texts = planted_texts(2, 200, TOPICS);
    klynge_result *fresh = cluster_texts(algorithm, "", texts.items);
    klynge_context *context =
        context_with(algorithm, "stemmer=none", SET_A "|der Hund und die Katze");
    klynge_result_free(run_ok(context));
    klynge_clear(context);
    set_all(context, "stemmer=snowball");
    char *later = strchr(texts.items + texts.count / 2, '|');
    *later++ = '\0';
    add_all(context, texts.items);
    klynge_result_free(run_ok(context));
    add_all(context, later);
    expect_same_results(fresh, run_ok(context), NULL);
    klynge_free(context);
    kl_buffer_free(&texts);
}

static void *cluster_in_thread(void *texts) {
    return cluster_texts(algorithm, "threads=1", texts);
}

static void contexts_work_side_by_side(void **state) {
    (void)state;
    kl_buffer texts = planted_texts(3, 300, TOPICS);
    pthread_t threads[2];
    void *results[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, cluster_in_thread, texts.items), 0);
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_join(threads[i], &results[i]), 0);
    expect_same_results(results[0], results[1], NULL);
    kl_buffer_free(&texts);
}

static void check_label(const klynge_cluster *cluster, const char *label, char **documents) {
    assert_true(strncmp(label, "of ", 3) && strncmp(label, "the ", 4));
    assert_int_equal(label[strlen(label) - 1], 'k'); /* as all made-up words, and no stop word */
    bool occurs = false;
    for (size_t i = 0; i < cluster->size; i++)
        occurs |= strstr(documents[cluster->documents[i]], label) != NULL;
    assert_true(occurs);
}

static void check_level(const klynge_cluster *clusters, size_t count, const klynge_cluster *parent,
                        char **documents) {
    for (const klynge_cluster *cluster = clusters; cluster < clusters + count; cluster++) {
        assert_true(cluster == clusters || cluster->score <= cluster[-1].score);
        assert_true(cluster->label_count > 0 && cluster->strengths[0] == 1);
        for (size_t i = 0; i < cluster->label_count; i++)
            check_label(cluster, cluster->labels[i], documents);
        for (const klynge_cluster *sibling = clusters; sibling < cluster; sibling++)
            assert_string_not_equal(sibling->labels[0], cluster->labels[0]);
        assert_true(!parent || !strstr(parent->labels[0], cluster->labels[0]));
        for (size_t i = 0; i < cluster->size; i++) {
            assert_true(cluster->strengths[i] > 0 &&
                        (!i || cluster->strengths[i] <= cluster->strengths[i - 1]));
            assert_true(!parent || strength_in(parent, cluster->documents[i]) > 0);
        }
        check_level(cluster->clusters, cluster->cluster_count, cluster, documents);
    }
}

static void results_keep_their_promises(void **state) {
    (void)state;
    for (size_t i = 0; i < KL_COUNT(sizes); i++) {
        kl_buffer texts = planted_texts(4, sizes[i], TOPICS);
        klynge_result *result = cluster_texts(algorithm, "depth=3", texts.items);
        char **documents = split(texts.items, sizes[i]);
        check_level(result->clusters, result->cluster_count, NULL, documents);
        size_t unassigned = 0;
        for (uint32_t document = 0; document < sizes[i]; document++)
            if (!home_of(result, document))
                assert_int_equal(result->unassigned[unassigned++], document);
        assert_int_equal(unassigned, result->unassigned_count);
        klynge_result_free(result);
        free(documents);
        kl_buffer_free(&texts);
    }
}

static void planted_topics_are_found(void **state) {
    (void)state;
    for (size_t i = 0; i < KL_COUNT(sizes); i++) {
        kl_buffer texts = planted_texts(5, sizes[i], TOPICS);
        klynge_result *result = cluster_texts(algorithm, "clusters=6", texts.items);
        assert_int_equal(result->cluster_count, TOPICS);
        unsigned topics_found = 0;
        for (size_t c = 0; c < TOPICS; c++) {
            const klynge_cluster *cluster = &result->clusters[c];
            uint32_t topic = cluster->documents[0] % TOPICS;
            size_t right = 0;
            for (size_t j = 0; j < cluster->size; j++)
                right += cluster->documents[j] % TOPICS == topic;
            if (right * 10 < cluster->size * 8 || right * 3 * TOPICS < sizes[i])
                fail_msg("%s: %zu of %zu members are right", algorithm, right, cluster->size);
            topics_found |= 1U << topic;
        }
        assert_int_equal(topics_found, (1U << TOPICS) - 1);
        klynge_result_free(result);
        kl_buffer_free(&texts);
    }
}

static bool stop_at_step(void *steps_left, const char *stage, double done) {
    assert_true(*stage && done >= 0 && done <= 1);
    return (*(int *)steps_left)-- > 0;
}

static void a_run_can_be_cancelled_at_any_step(void **state) {
    (void)state;
    klynge_context *context = context_with(algorithm, "depth=2", SET_A);
    klynge_result *result = NULL;
    int steps = 0;
    for (int left = 0; !result; left = ++steps) {
        klynge_on_progress(context, stop_at_step, &left);
        klynge_status status = klynge_run(context, &result);
        assert_int_equal(status, result ? KLYNGE_OK : KLYNGE_CANCELLED);
    }
    assert_true(steps > 2);
    assert_string_equal(outline(result, true), SET_A_TOPICS);
    klynge_result_free(result);
    klynge_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_and_threads_do_not_matter),
        cmocka_unit_test(a_used_context_gives_what_a_fresh_one_does),
        cmocka_unit_test(contexts_work_side_by_side),
        cmocka_unit_test(results_keep_their_promises),
        cmocka_unit_test(planted_topics_are_found),
        cmocka_unit_test(a_run_can_be_cancelled_at_any_step),
    };
    int failures = 0;
    for (int i = 0; i < ALGORITHM_COUNT; i++) {
        algorithm = algorithms[i];
        failures += cmocka_run_group_tests_name(algorithm, tests, NULL, NULL);
    }
    return failures != 0;
}
