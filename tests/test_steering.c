/* Parameters, and what the user can say about words and labels. */
#include <stdio.h>

#include "support/clustering.h"

static bool bans(const char *setting, const char *label) {
    klynge_context *context = context_with("auto", setting, "");
    kl_job job;
    kl_corpus corpus;
    assert_true(kl_job_begin(&job, context, &corpus, &context->settings));
    bool banned = kl_is_banned(job.bans, label);
    kl_job_end(&job, true);
    klynge_free(context);
    return banned;
}

static void patterns_match_whole_labels(void **state) {
    (void)state;
    assert_true(bans("ban=* offer *", "Offer") && bans("ban=* offer *", "special OFFER today"));
    assert_false(bans("ban=* offer *", "offers") || bans("ban=offer", "special offer"));
    assert_true(bans("ban=? panel", "solar-panel") && bans("ban=+ panel", "big solar panel"));
    assert_false(bans("ban=? panel", "big solar panel") || bans("ban=+ panel", "panel"));
    assert_true(bans("ban=* offer* *", "new offerings") && bans("ban=*电池*", "太阳能电池"));
    assert_true(bans("ban-exact=CRÈME brûlée", "crème Brûlée") && bans("ban-exact=c++", "C++"));
    assert_false(bans("ban-exact=* panel", "solar panel"));
    assert_true(bans("ban-regex=^sol.r\\b", "Solar panel") &&
                !bans("ban-regex=^panel", "solar panel"));
}

static void a_runaway_expression_ends_the_run(void **state) {
    (void)state;
    klynge_context *context = context_with("auto", "ban-regex=(a+)+b", "");
    add_all(context, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa "
                     "oak|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa elm");
    klynge_result *result = NULL;
    assert_int_equal(klynge_run(context, &result), KLYNGE_BAD_PARAMETER);
    assert_non_null(strstr(klynge_message(context), "takes too long"));
    klynge_free(context);
}

static void steering_holds_for_every_algorithm(void **state) {
    (void)state;
    for (int i = 0; i < ALGORITHM_COUNT; i++) {
        const char *algorithm = algorithms[i];
        expect_outline(algorithm, "stop-words=Panels;stop-words=bicycle", SET_A,
                       "solar{0,1,2} sourdough bread{3,4,5} chain{6,7,8}");
        expect_outline(
            algorithm, "synonyms=New York,NYC;synonyms=nyc,Gotham",
            "New York pizza|New York subway|Gotham rents|NYC parks|oak shelf ends|oak shelf pins",
            "new york{0,1,2,3} oak shelf{4,5}");
        const char *crossed = "oak^red|oak^blue|elm^red|elm^blue";
        expect_outline(algorithm, "field-weights=text=0", crossed, "oak{0,1} elm{2,3}");
        expect_outline(algorithm, "field-weights=title=0", crossed, "red{0,2} blue{1,3}");

        klynge_result *result = cluster_texts(
            algorithm, "depth=2;ban-exact=green;ban-exact=solar panel",
            "tea: green leaves|tea: green powder|tea: black blend|tea: black bags|" SET_A);
        const char *found = outline(result, true);
        assert_non_null(strstr(found, "black{2,3}"));
        assert_true(!strstr(found, "[green{") && !strstr(found, "} solar panel{"));
        klynge_result_free(result);
    }
}

static void a_heavier_field_decides(void **state) {
    (void)state;
    const char *crossed = "oak^red one|oak^blue two|elm^red three|elm^blue four";
    for (int i = 0; i < ALGORITHM_COUNT; i++) {
        expect_outline(algorithms[i], "clusters=2;field-weights=title=8", crossed,
                       "oak{0,1} elm{2,3}");
        expect_outline(algorithms[i], "clusters=2;field-weights=text=8", crossed,
                       "red{0,2} blue{1,3}");
    }
}

static void bad_values_are_refused_by_name(void **state) {
    (void)state;
    static const char *const bad[][2] = {{"depth", "0"},
                                         {"depth", "1.5"},
                                         {"depth", "two"},
                                         {"stc.overlap", "nan"},
                                         {"algorithm", "st"},
                                         {"assign_all", "maybe"},
                                         {"language", "Elvish"},
                                         {"ban-regex", "(open"},
                                         {"synonyms", "sofa"},
                                         {"field-weights", "title"},
                                         {"field-weights", "title=-1"},
                                         {"no-such", "1"}};
    klynge_context *context = context_with("auto", "", SET_A);
    for (size_t i = 0; i < KL_COUNT(bad); i++) {
        assert_int_equal(klynge_set(context, bad[i][0], bad[i][1]), KLYNGE_BAD_PARAMETER);
        assert_non_null(strstr(klynge_message(context),
                               klynge_parameter_named(bad[i][0]) ? bad[i][1] : bad[i][0]));
    }
    klynge_result *result = run_ok(context);
    assert_string_equal(outline(result, true), SET_A_TOPICS);
    klynge_result_free(result);
    klynge_free(context);
}

/* Each end of each range, and each choice, under the algorithm that it belongs to. */
static void every_allowed_value_runs(void **state) {
    (void)state;
    kl_buffer texts = planted_texts(6, 40, 3);
    const klynge_parameter *parameter = NULL;
    for (size_t index = 0; (parameter = klynge_parameter_at(index)); index++) {
        char values[256];
        snprintf(values, sizeof values, "%g|%g", parameter->least, parameter->most);
        if (parameter->type == KLYNGE_STRING || parameter->type == KLYNGE_LIST)
            continue;
        if (parameter->type == KLYNGE_FLAG || parameter->type == KLYNGE_CHOICE)
            snprintf(values, sizeof values, "%s",
                     parameter->choices ? parameter->choices : "true|false");
        for (char *rest = values, *value = NULL; (value = strsep(&rest, "|"));) {
            for (int i = 0; i < ALGORITHM_COUNT; i++) {
                if (strchr(parameter->name, '.') ? !strstr(parameter->name, algorithms[i])
                                                 : i && strstr(value, "wordnet"))
                    continue;
                klynge_context *context = context_with(algorithms[i], "", texts.items);
                assert_int_equal(klynge_set(context, parameter->name, value), KLYNGE_OK);
                klynge_result_free(run_ok(context));
                klynge_free(context);
            }
        }
    }
    kl_buffer_free(&texts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_whole_labels),
        cmocka_unit_test(a_runaway_expression_ends_the_run),
        cmocka_unit_test(steering_holds_for_every_algorithm),
        cmocka_unit_test(a_heavier_field_decides),
        cmocka_unit_test(bad_values_are_refused_by_name),
        cmocka_unit_test(every_allowed_value_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
