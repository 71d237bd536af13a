/* Saving clusters, and placing documents in them. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "support/clustering.h"

static char path[] = "/tmp/klynge-model-XXXXXX";

static klynge_result *save(const char *algorithm, const char *settings, const char *texts) {
    klynge_context *context = context_with(algorithm, settings, texts);
    klynge_result *result = run_ok(context);
    assert_int_equal(klynge_save_model(context, result, path), KLYNGE_OK);
    klynge_free(context);
    return result;
}

static const char *assign(const char *file, const char *settings, const char *texts) {
    klynge_context *context = context_with("auto", settings, texts);
    klynge_model *model = NULL;
    klynge_result *result = NULL;
    assert_int_equal(klynge_load_model(context, file, &model), KLYNGE_OK);
    assert_int_equal(klynge_assign(context, model, &result), KLYNGE_OK);
    klynge_model_free(model);
    klynge_free(context);
    const char *found = outline(result, true);
    klynge_result_free(result);
    return found;
}

static void own_documents_go_back_where_they_were(void **state) {
    (void)state;
    kl_buffer texts = planted_texts(10, 150, 4);
    for (int i = 0; i < ALGORITHM_COUNT; i++) {
        klynge_result *result = save(algorithms[i], "depth=2", texts.items);
        char *expected = strdup(outline(result, true));
        assert_string_equal(assign(path, "", texts.items), expected);
        free(expected);
        klynge_result_free(result);
    }
    kl_buffer_free(&texts);
}

static void new_documents_are_read_as_the_old_were(void **state) {
    (void)state;
    klynge_result_free(save("auto", "synonyms=bicycle,bike;stop-words=panel", SET_A));
    assert_string_equal(
        assign(path, "", "solar warranty|chess opening traps|my bikes|control panel"),
        "solar{0} bicycle chain{2}");
    klynge_result_free(save("auto", "", ""));
    assert_string_equal(assign(path, "assign-all=true", SET_A), "");
}

/* Made by the first release, from the four tea documents and set A at depth 2. */
static void format_1_opens(void **state) {
    (void)state;
    assert_string_equal(
        assign(TEST_DATA "/format-1.model", "",
               "green tea cups|solar panel warranty|chess opening traps|tea: black bags"),
        "tea{0,3}[green{0} black{3}] solar panel{1}");
}

/* Made from the Polish, Japanese and Arabic sentences of languages.txt. If this fails because a
 * stem has changed, saved models have changed their meaning: raise the format, and keep the old
 * rules. */
static void format_2_opens(void **state) {
    (void)state;
    assert_string_equal(
        assign(TEST_DATA "/format-2.model", "",
               "to jest sklep z rowerami|チーズを買いました|هذه هي المكتبات|chess opening traps"),
        "rowerze{0} チーズ{1} مكتبة{2}");
}

static klynge_status load_and_use(const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    static klynge_context *context;
    context = context ? context : context_with("auto", "", SET_A "|solar roof");
    klynge_model *model = NULL;
    klynge_result *result = NULL;
    klynge_status status = klynge_load_model(context, path, &model);
    assert_true(model ? klynge_assign(context, model, &result) == KLYNGE_OK
                      : strstr(klynge_message(context), path) != NULL);
    for (size_t i = 0; result && i < result->cluster_count; i++) {
        const klynge_cluster *cluster = &result->clusters[i];
        assert_true(cluster->strengths[0] <= 1 && cluster->strengths[cluster->size - 1] > 0);
    }
    klynge_result_free(result);
    klynge_model_free(model);
    return status;
}

static void damage_is_reported_and_never_followed(void **state) {
    (void)state;
    klynge_result_free(save("kmeans", "", SET_A));
    char bytes[1 << 13];
    FILE *file = fopen(path, "rb");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file) && !fclose(file));
    for (size_t at = 0; at < size; at++) {
        assert_int_equal(load_and_use(bytes, at), KLYNGE_DAMAGED);
        char changed[sizeof bytes];
        memcpy(changed, bytes, size);
        changed[at] ^= (char)(1 << at % 8);
        assert_int_equal(load_and_use(changed, size), KLYNGE_DAMAGED);
        /* With a right checksum it may load, but the sanitizers must stay quiet. */
        uint64_t checksum = XXH3_64bits(changed, size - sizeof checksum);
        memcpy(changed + size - sizeof checksum, &checksum, sizeof checksum);
        klynge_status status = load_and_use(changed, size);
        assert_true(at == 8 ? status == KLYNGE_BAD_INPUT : status != KLYNGE_NO_MEMORY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_documents_go_back_where_they_were),
        cmocka_unit_test(new_documents_are_read_as_the_old_were),
        cmocka_unit_test(format_1_opens),
        cmocka_unit_test(format_2_opens),
        cmocka_unit_test(damage_is_reported_and_never_followed),
    };
    if (close(mkstemp(path)))
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return unlink(path) || failures;
}
