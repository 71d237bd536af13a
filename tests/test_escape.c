/* Users' text in each output format. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "base/common.h"
#include "output/escape.h"

static void assert_wrote(kl_buffer *out, const char *expected) {
    kl_put_string(out, "");
    assert_string_equal(out->items, expected);
    kl_buffer_free(out);
}

static void assert_escapes(void (*put)(kl_buffer *, klynge_text), const char *text,
                           const char *expected) {
    kl_buffer out = {0};
    put(&out, kl_text_of(text));
    assert_wrote(&out, expected);
}

static void json_strings_are_valid_and_free_of_controls(void **state) {
    (void)state;
    assert_escapes(kl_put_json_string, "", "\"\"");
    assert_escapes(kl_put_json_string, "a\"b\\é", "\"a\\\"b\\\\é\"");
    assert_escapes(kl_put_json_string, "\n\x7F\xC2\x9B", "\"\\n\\u007f\\u009b\"");
    assert_escapes(kl_put_json_string, "\xFFz\xE2\x82", "\"\uFFFDz\uFFFD\"");
}

/* Longer texts are scanned eight bytes at a time. */
static void a_text_is_escaped_as_its_characters_are(void **state) {
    (void)state;
    static const char *const rare[] = {"\"", "\\", "\x1F", " ", "~", "\x7F", "é", "\xFF", "\u2028"};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        kl_buffer text = {0};
        kl_buffer expected = {0};
        kl_put_string(&text, "");
        kl_put_string(&expected, "\"");
        for (uint32_t n = kl_random(&seed, 40); n--;) {
            const char *next = kl_random(&seed, 8) ? "a" : rare[kl_random(&seed, KL_COUNT(rare))];
            kl_buffer alone = {0};
            kl_put_json_string(&alone, kl_text_of(next));
            kl_put(&expected, alone.items + 1, alone.count - 2);
            kl_put_string(&text, next);
            kl_buffer_free(&alone);
        }
        kl_put_string(&expected, "\"");
        assert_escapes(kl_put_json_string, text.items, expected.items);
        kl_buffer_free(&text);
        kl_buffer_free(&expected);
    }
}

static void csv_cells_are_quoted_and_never_formulas(void **state) {
    (void)state;
    assert_escapes(kl_put_csv_cell, "oak", "oak");
    assert_escapes(kl_put_csv_cell, "a,\"b\"\r\nc", "\"a,\"\"b\"\"\nc\"");
    assert_escapes(kl_put_csv_cell, "a;=1", "\"a;'=1\"");
    assert_escapes(kl_put_csv_cell, "a\n\"-F(1)", "\"a\n'\"\"-F(1)\"");
    assert_escapes(kl_put_csv_cell, "a\n- b; @c; (d)", "\"a\n- b; @c; (d)\"");
    assert_escapes(kl_put_csv_cell, "=1+1", "'=1+1");
    assert_escapes(kl_put_csv_cell, "\r@SUM(A1)", "' @SUM(A1)");
    assert_escapes(kl_put_csv_cell, "＝1", "'＝1");
    assert_escapes(kl_put_csv_cell, "-2+3", "'-2+3");
    assert_escapes(kl_put_csv_cell, "-2.5", "-2.5");
}

static void put_five(kl_buffer *out, klynge_text text) {
    kl_put_plain(out, text, 5);
}

static void plain_text_is_one_short_line(void **state) {
    (void)state;
    assert_escapes(put_five, " a\r\n\x1B b ", "a b");
    assert_escapes(put_five, "ééééé", "ééééé");
    assert_escapes(put_five, "éééééé", "ééééé…");
}

static void numbers_are_short_and_a_strength_stays_above_zero(void **state) {
    (void)state;
    static const double shares[] = {0, 1e-9, 0.05, 0.12345678, 0.99999, 1};
    kl_buffer out = {0};
    for (size_t i = 0; i < KL_COUNT(shares); i++) {
        kl_put_share(&out, shares[i]);
        kl_put_string(&out, " ");
    }
    kl_put_count(&out, 0);
    kl_put_count(&out, SIZE_MAX);
    assert_wrote(&out, "0.0 0.0001 0.05 0.1235 1.0 1.0 018446744073709551615");
}

static void scores_are_written_as_printf_writes_them(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200000; round++) {
        float score = (float)kl_random(&seed, 2U << round % 24) / (float)(1U << round % 31);
        score =
            round % 5 ? score : nextafterf(powf(10, (float)(round % 11 - 4)), round % 2 ? 1e9F : 0);
        char expected[32];
        snprintf(expected, sizeof expected, "%.6g", score);
        kl_buffer out = {0};
        kl_put_score(&out, score);
        assert_wrote(&out, expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_written_as_printf_writes_them),
        cmocka_unit_test(json_strings_are_valid_and_free_of_controls),
        cmocka_unit_test(a_text_is_escaped_as_its_characters_are),
        cmocka_unit_test(csv_cells_are_quoted_and_never_formulas),
        cmocka_unit_test(plain_text_is_one_short_line),
        cmocka_unit_test(numbers_are_short_and_a_strength_stays_above_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
