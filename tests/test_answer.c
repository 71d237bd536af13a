/* The writers, on a tree of overlapping topics. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "output/answer.h"

static const char *const labels[] = {"tea", "kettle", "green", "leaves"};
static const uint32_t documents[] = {0, 1, 2};
static const float strengths[] = {1, 0.5F};
static const klynge_cluster green = {.labels = labels + 2,
                                     .label_count = 2,
                                     .score = 1,
                                     .documents = documents,
                                     .strengths = strengths,
                                     .size = 1};
static const klynge_cluster topics[] = {
    {.labels = labels,
     .label_count = 1,
     .score = 2.5,
     .documents = documents,
     .strengths = strengths,
     .size = 2,
     .clusters = &green,
     .cluster_count = 1},
    {.labels = labels + 1,
     .label_count = 1,
     .score = 2,
     .documents = documents + 1,
     .strengths = strengths,
     .size = 1},
};
static const klynge_merge merges[] = {{0, 1, 0.25, 2}, {2, 3, 1, 3}};
static const klynge_result result = {topics, 2, documents + 2, 1, 3, merges, 2};

static void assert_writes(void (*write)(kl_buffer *, const kl_answer *), const char *expected) {
    static const char *const texts[] = {"green tea", "tea kettle", "oak"};
    kl_set set = {0};
    kl_error error = {0};
    for (size_t i = 0; i < KL_COUNT(texts); i++)
        assert_true(kl_set_add_text(&set, kl_text_of(texts[i]), (kl_place){"test", i + 1}, &error));
    kl_fields fields;
    assert_true(kl_choose_fields(&set, NULL, NULL, &fields, &error));
    kl_buffer out = {0};
    write(&out, &(kl_answer){.result = &result, .set = &set, .fields = &fields});
    assert_string_equal(out.items, expected);
    kl_buffer_free(&out);
    kl_fields_free(&fields);
    kl_set_free(&set);
}

static void text_is_an_indented_tree(void **state) {
    (void)state;
    assert_writes(kl_write_text, "tea (2)\n"
                                 "    green (1)  also: leaves\n"
                                 "        - green tea\n\n"
                                 "kettle (1)\n"
                                 "    - tea kettle\n\n"
                                 "Other Topics (1)\n"
                                 "    - oak\n\n"
                                 "3 documents, 2 topics\n");
}

static void csv_names_the_strongest_topic_first(void **state) {
    (void)state;
    assert_writes(kl_write_csv, "text,topic,subtopic,strength,other_topics\n"
                                "green tea,tea,green,1.0,\n"
                                "tea kettle,kettle,,1.0,tea\n"
                                "oak,,,,\n");
}

static void json_nests_the_topics(void **state) {
    (void)state;
    assert_writes(kl_write_json, "{\"clusters\":["
                                 "{\"labels\":[\"tea\"],\"score\":2.5,\"documents\":[0,1],"
                                 "\"strengths\":[1.0,0.5],\"clusters\":["
                                 "{\"labels\":[\"green\",\"leaves\"],\"score\":1,\"documents\":[0],"
                                 "\"strengths\":[1.0],\"clusters\":[]}]},"
                                 "{\"labels\":[\"kettle\"],\"score\":2,\"documents\":[1],"
                                 "\"strengths\":[1.0],\"clusters\":[]}],\"unassigned\":[2]}\n");
}

static void write_linkage(kl_buffer *out, const kl_answer *answer) {
    kl_write_linkage(out, answer->result);
}

static void linkage_has_a_row_for_each_merge(void **state) {
    (void)state;
    assert_writes(write_linkage, "0 1 0.25 2\n2 3 1 3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_an_indented_tree),
        cmocka_unit_test(csv_names_the_strongest_topic_first),
        cmocka_unit_test(json_nests_the_topics),
        cmocka_unit_test(linkage_has_a_row_for_each_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
