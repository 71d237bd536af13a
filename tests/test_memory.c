/* Fails each allocation in turn: the call reports it, nothing leaks, and the context still works.
 */
#include "support/clustering.h"

/* The linker sends the library's calls here, and names these functions. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

static long until_failure = -1;

static bool fails(void) {
    return until_failure >= 0 && until_failure-- == 0;
}

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return fails() ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Returns whether an allocation was failed. */
static bool survives(klynge_context *context, long allocation, size_t clusters) {
    klynge_result *result = NULL;
    until_failure = allocation;
    klynge_status status = klynge_run(context, &result);
    bool failed = until_failure < 0;
    until_failure = -1;
    assert_int_equal(status, failed ? KLYNGE_NO_MEMORY : KLYNGE_OK);
    assert_true(failed == !result);
    result = result ? result : run_ok(context);
    assert_int_equal(result->cluster_count, clusters);
    klynge_result_free(result);
    return failed;
}

static void fail_each_allocation(const char *algorithm, const char *settings, const char *texts) {
    klynge_result *result = cluster_texts(algorithm, settings, texts);
    size_t clusters = result->cluster_count;
    klynge_result_free(result);
    klynge_context *context = context_with(algorithm, settings, texts);
    klynge_result_free(run_ok(context));
    long allocation = 0;
    for (bool failed = true; failed; allocation++) {
        kl_arena_free(&context->scratch);
        failed = survives(context, allocation, clusters);
    }
    assert_true(allocation > 3);
    klynge_free(context);
}

static void every_algorithm_survives(void **state) {
    (void)state;
    for (int i = 0; i < ALGORITHM_COUNT; i++)
        fail_each_allocation(algorithms[i],
                             "threads=1;depth=2;assign-all=true;ban=* oak "
                             "*;synonyms=bags,sacks;agglomerative.dendrogram=true",
                             "tea: green leaves|tea: green powder|tea: black blend|tea: black "
                             "bags|elm|elm|rye bread|" SET_A);
    fail_each_allocation("auto", "threads=1;clusters=4", SET_A);
}

static void auto_survives_on_a_collection(void **state) {
    (void)state;
    kl_buffer texts = {0};
    for (int i = 0; i < 510; i++)
        kl_put_format(&texts, "%s %d|", i % 2 ? "oak shelf" : "rye bread", i);
    fail_each_allocation("auto", "threads=1", texts.items);
    kl_buffer_free(&texts);
}

static void reading_survives(void **state) {
    (void)state;
    for (long allocation = 0, failed = true; failed; allocation++) {
        klynge_context *context = context_with("stc", "threads=1", SET_A "|der Hund und die Katze");
        failed = survives(context, allocation, 3);
        klynge_free(context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_survives),
        cmocka_unit_test(auto_survives_on_a_collection),
        cmocka_unit_test(reading_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
