/* Finding the text among a set's fields, and the fast scans that the readers rest on. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <unicode/ustring.h>

#include "input/encoding.h"
#include "input/fields.h"

enum { RECORDS = 4 };

typedef struct {
    const char *name;
    const char *values[RECORDS];
} column;

static const column export[] = {
    {"ID", {"one", "two", "three", "four"}},
    {"Title", {"oak", "", "", ""}},
    {"topics", {"all about old trees", "a b c d", "e f g h", "i j k l"}},
    {"labels.title", {"all about old trees", "a b c d", "e f g h", "i j k l"}},
    {"Bemerkung", {"das Regal ist schief", "", "zu spät geliefert", "gut so weit"}},
    {"评论", {"太阳能电池价格下降", "更换自行车链条", "自行车链条生锈", ""}},
    {"sent", {"Mon, 4 Jan 2027 10:00 GMT", "Tue, 5 Jan 2027 11:00 GMT", "", ""}},
    {"price", {"1.50", "$2", "3,000", "n/a"}},
    {"buyer", {"Ann Lee", "Bo Berg", "Cy Dahl", "Di Eng"}},
    {"aisle", {"Home and Garden", "Toys and Games", "Home and Garden", "Toys and Games"}},
    {"source", {"https://a.example/oak", "www.b.example", "", ""}},
};

static kl_set set_of(const column *columns, size_t count, bool reversed) {
    kl_set set = {0};
    kl_error error = {0};
    kl_place place = {"test", 1};
    for (size_t record = 0; record < RECORDS; record++) {
        assert_true(kl_set_add_record(&set, place, &error));
        for (const column *one = columns; one < columns + count; one++) {
            uint32_t field = kl_set_add_field(&set, kl_text_of(one->name), place, &error);
            const char *value = one->values[reversed ? RECORDS - 1 - record : record];
            assert_true(kl_set_add_cell(&set, field, kl_text_of(value), &error));
        }
    }
    return set;
}

/* The roles as a string, one letter a field; or the message of the failure. */
static void assert_choice(kl_set set, const char *named, const char *hidden, const char *expected) {
    kl_error error = {0};
    kl_fields fields;
    kl_setting setting = {.value = named};
    char letters[KL_COUNT(export) + 1] = {0};
    bool chosen = kl_choose_fields(&set, named ? &setting : NULL, hidden, &fields, &error);
    for (size_t field = 0; chosen && field < kl_strings_count(&set.fields); field++)
        letters[field] = "?TUI-"[fields.roles[field]];
    assert_string_equal(chosen ? letters : error.message, expected);
    kl_fields_free(&fields);
    kl_set_free(&set);
}

static void text_is_found_in_any_order(void **state) {
    (void)state;
    assert_choice(set_of(export, KL_COUNT(export), false), NULL, NULL, "IT--TT----U");
    assert_choice(set_of(export, KL_COUNT(export), true), NULL, NULL, "IT--TT----U");
}

static void named_fields_are_clustered_whatever_they_hold(void **state) {
    (void)state;
    assert_choice(set_of(export, KL_COUNT(export), false), "topics, PRICE,source", NULL,
                  "I-T----T--U");
}

static void a_hidden_field_is_never_clustered(void **state) {
    (void)state;
    assert_choice(set_of(export, 5, false), NULL, "title", "I---T");
    assert_choice(set_of(export, 2, false), "Title", "title",
                  "the field \"Title\" must not be clustered; the fields are: ID, Title");
}

static void short_values_do_where_there_is_nothing_better(void **state) {
    (void)state;
    assert_choice(set_of(export + 6, 3, false), NULL, NULL, "--T");
    assert_choice(set_of(export + 6, 2, false), NULL, NULL,
                  "test: no field seems to hold text; name some with --fields. The fields are: "
                  "sent, price");
}

static void fast_scans_agree_with_plain_ones(void **state) {
    (void)state;
    static const char *const pieces[] = {"\n", "é", "€", "\xFF", "\xE2\x82", "\xED\xA0\x80"};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        char bytes[600];
        size_t length = 8 + kl_random(&seed, sizeof bytes - 8);
        memset(bytes, round % 2 ? 'a' : '\n', length);
        klynge_text piece = kl_text_of(pieces[kl_random(&seed, KL_COUNT(pieces))]);
        memcpy(bytes + kl_random(&seed, length - piece.length + 1), piece.bytes, piece.length);

        UChar units[sizeof bytes];
        UErrorCode status = U_ZERO_ERROR;
        u_strFromUTF8(units, KL_COUNT(units), NULL, bytes, (int32_t)length, &status);
        assert_int_equal(kl_is_utf8((klynge_text){bytes, length}), U_SUCCESS(status));
        size_t feeds = 0;
        for (size_t i = 0; i < length; i++)
            feeds += bytes[i] == '\n';
        assert_int_equal(kl_count_line_feeds((klynge_text){bytes, length}), feeds);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_found_in_any_order),
        cmocka_unit_test(named_fields_are_clustered_whatever_they_hold),
        cmocka_unit_test(a_hidden_field_is_never_clustered),
        cmocka_unit_test(short_values_do_where_there_is_nothing_better),
        cmocka_unit_test(fast_scans_agree_with_plain_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
