/* Small inputs on which other tools fail. Every algorithm gets every one. */
#include <stdlib.h>

#include "support/clustering.h"

#define TEA "tea: green leaves|tea: green powder|tea: black blend|tea: black bags|"

static const char *algorithm;

static void expect(const char *settings, const char *texts, const char *expected) {
    expect_outline(algorithm, settings, texts, expected);
}

static void plain_groups(void **state) {
    (void)state;
    expect("", SET_A, SET_A_TOPICS);
}

static void nothing_to_cluster(void **state) {
    (void)state;
    expect("", "", "");
    expect("", "||", "");
    expect("depth=3;assign-all=true;clusters=4", "||the of and|the of and|?!", "");
    expect("", "a lone document", "");
    expect("", SET_A "||the of and|?!", SET_A_TOPICS);
}

static void no_phrase_spans_two_values(void **state) {
    (void)state;
    expect("", "green^tea kettle|green^tea kettle lid|oak shelf|oak shelf",
           "tea kettle{0,1} oak shelf{2,3}");
}

static void huge_documents_leave_the_rest_alone(void **state) {
    (void)state;
    kl_buffer text = {0};
    kl_put_string(&text, SET_A "|");
    for (size_t start = text.count;
         text.count - start < (strcmp(algorithm, "auto") ? 200000 : 20000000);)
        kl_put_string(&text, "drum beat ");
    kl_put_string(&text, "|");
    for (int i = 0; i < 100000; i++)
        kl_put_string(&text, "xxxxxxxxxx");
    expect("", text.items, SET_A_TOPICS);
    kl_buffer_free(&text);
}

static void the_query_is_no_label(void **state) {
    (void)state;
    expect("query=red kite",
           "red kite nesting sites|nesting sites of the red kite|red kite string length|"
           "string length for a red kite|windy beach",
           "nesting sites{0,1} string length{2,3}");
}

static void bans_hold_for_one_request(void **state) {
    (void)state;
    klynge_context *context = context_with(
        algorithm, "ban=* bugle *;ban=* digest *;ban=* daily *",
        "Daily Bugle Digest. solar panel prices fall|Daily Bugle Digest. cleaning a solar panel|"
        "solar panel roof mounts|Daily Bugle Digest. sourdough bread starter tips|"
        "Daily Bugle Digest. baking sourdough bread overnight|sourdough bread crust too hard|"
        "Daily Bugle Digest. bicycle chain keeps slipping|Daily Bugle Digest. oiling a bicycle "
        "chain|"
        "bicycle chain wear gauge");
    klynge_result *result = run_ok(context);
    assert_string_equal(outline(result, true), SET_A_TOPICS);
    klynge_result_free(result);

    klynge_reset(context);
    klynge_clear(context);
    assert_int_equal(klynge_set(context, "algorithm", algorithm), KLYNGE_OK);
    add_all(context, "Daily Bugle ships|Daily Bugle closes|oak shelf ends|oak shelf pins");
    result = run_ok(context);
    assert_string_equal(outline(result, true), "daily bugle{0,1} oak shelf{2,3}");
    klynge_result_free(result);
    klynge_free(context);
}

static void synonyms_group(void **state) {
    (void)state;
    expect("synonyms=sofa,couch,settee",
           "sofa cushions|couch stains|settee legs|kettle descaling|kettle whistle",
           "{0,1,2} {3,4}");
}

static void chinese_is_segmented(void **state) {
    (void)state;
    expect("",
           "太阳能电池价格下降|如何清洗太阳能电池|太阳能电池安装指南|自行车链条保养|更换自行车链条|"
           "自行车链条生锈",
           "太阳能电池{0,1,2} 自行车链条{3,4,5}");
}

static void a_second_language_keeps_its_stop_words(void **state) {
    (void)state;
    expect("", SET_A "|der Hund und die Katze|die Suppe und der Salat|der Zug und die Fähre",
           SET_A_TOPICS);
}

static void assign_all_needs_a_shared_word(void **state) {
    (void)state;
    expect("assign-all=true", SET_A "|panel wiring|rye bread|rusty chain|tax form",
           "solar panel{0,1,2,9} sourdough bread{3,4,5,10} bicycle chain{6,7,8,11}");
}

static void a_passing_mention_is_weaker(void **state) {
    (void)state;
    klynge_result *result = cluster_texts(
        algorithm, "",
        SET_A "|my long holiday diary mentions trains, museums, rain and one solar panel");
    const klynge_cluster *solar = home_of(result, 0);
    assert_true(strength_in(solar, 9) > 0);
    for (uint32_t document = 0; document < 3; document++)
        assert_true(strength_in(solar, 9) < strength_in(solar, document));
    klynge_result_free(result);
}

static void children_add_to_their_parent(void **state) {
    (void)state;
    expect("depth=2", TEA SET_A,
           "tea{0,1,2,3}[green{0,1} black{2,3}] solar panel{4,5,6} sourdough bread{7,8,9} "
           "bicycle chain{10,11,12}");
}

static void many_copies_crowd_nothing_out(void **state) {
    (void)state;
    kl_buffer text = {0};
    kl_put_string(&text, SET_A);
    for (int i = 0; i < 500; i++)
        kl_put_string(&text, i % 2 ? "|Cheap watches, order now" : "|cheap watches order now!");
    klynge_result *result = cluster_texts(algorithm, "", text.items);
    assert_int_equal(result->cluster_count, 4);
    assert_non_null(strstr(outline(result, true), SET_A_TOPICS " cheap watches"));
    assert_int_equal(home_of(result, 9)->size, 500);
    klynge_result_free(result);
    kl_buffer_free(&text);
}

static void mails_from_one_template_are_copies(void **state) {
    (void)state;
    kl_buffer text = {0};
    kl_put_string(&text, SET_A);
    for (int i = 0; i < 600; i++)
        kl_put_format(&text,
                      "|Your parcel %d has left our depot, follow it at https://example.org/%d", i,
                      i * 7);
    klynge_result *result = cluster_texts(algorithm, "", text.items);
    assert_non_null(strstr(outline(result, true), SET_A_TOPICS));
    assert_int_equal(home_of(result, 9)->size, 600);
    klynge_result_free(result);
    kl_buffer_free(&text);
}

static void labels_are_written_as_most_often(void **state) {
    (void)state;
    klynge_result *result = cluster_texts(algorithm, "",
                                          "Lord of the Rings maps|reading Lord of the Rings|"
                                          "lord of the ring trivia|oak shelf ends|oak shelf pins");
    assert_string_equal(home_of(result, 0)->labels[0], "Lord of the Rings");
    klynge_result_free(result);
}

static void a_site_name_is_no_topic(void **state) {
    (void)state;
    expect("",
           "solar panel prices - Garden Daily^https://a.example/1|solar panel care - Garden "
           "Daily^https://a.example/2|"
           "solar panel mounts^https://b.example/3|sourdough bread tips - Garden "
           "Daily^https://a.example/4|"
           "sourdough bread crust - Garden Daily^https://a.example/5|sourdough bread "
           "oven^https://c.example/6|"
           "bicycle chain wear - Garden Daily^https://a.example/7|bicycle chain oil - Garden "
           "Daily^https://a.example/8|"
           "bicycle chain gauge^https://d.example/9",
           SET_A_TOPICS);
    expect("",
           SET_A "|Vidhub clip of a cat^https://www.vidhub.co.uk/1|a Vidhub "
                 "sunset^https://m.vidhub.co.uk/2|Vidhub: click here^https://vidhub.co.uk/3|click "
                 "here for tax",
           SET_A_TOPICS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_groups),
        cmocka_unit_test(nothing_to_cluster),
        cmocka_unit_test(no_phrase_spans_two_values),
        cmocka_unit_test(huge_documents_leave_the_rest_alone),
        cmocka_unit_test(the_query_is_no_label),
        cmocka_unit_test(bans_hold_for_one_request),
        cmocka_unit_test(synonyms_group),
        cmocka_unit_test(chinese_is_segmented),
        cmocka_unit_test(a_second_language_keeps_its_stop_words),
        cmocka_unit_test(assign_all_needs_a_shared_word),
        cmocka_unit_test(a_passing_mention_is_weaker),
        cmocka_unit_test(children_add_to_their_parent),
        cmocka_unit_test(many_copies_crowd_nothing_out),
        cmocka_unit_test(mails_from_one_template_are_copies),
        cmocka_unit_test(labels_are_written_as_most_often),
        cmocka_unit_test(a_site_name_is_no_topic),
    };
    int failures = 0;
    for (int i = 0; i < ALGORITHM_COUNT; i++) {
        algorithm = algorithms[i];
        failures += cmocka_run_group_tests_name(algorithm, tests, NULL, NULL);
    }
    return failures != 0;
}
