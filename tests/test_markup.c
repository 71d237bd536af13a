/* Markup within a field. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "text/markup.h"

static void expect(const char *text, const char *plain) {
    kl_buffer room = {0};
    assert_string_equal(kl_without_markup(kl_text_of(text), &room).bytes, plain);
    kl_buffer_free(&room);
}

static void tags_go(void **state) {
    (void)state;
    expect("<em>solar</em> <B>pan</B>el", "solar panel");
    expect("<p>oak</p><p>ash<br>elm<BR />fir", "oak\n\n\n\nash\nelm\nfir");
    expect("<a href=\"/a?b>c\" hidden>oak</a> <img src=x.png alt='an ash'>elm", "oak  elm");
    expect("<jats:p>oak<jats:italic>ash</jats:italic></jats:p>", "oak ash");
    expect("oak<script>a = '<p>' < b</script><style>p {}</style>ash<!-- <p> -->", "oak  ash");
    expect("<?xml version=\"1.0\"?><![CDATA[<i>oak</i>]]>", "oak");
    expect("cut</em> at <em>both ends <a href=\"https://exam", "cut at both ends");
}

static void entities_become_characters(void **state) {
    (void)state;
    expect("caf&eacute; &#233;&#xE9; &amp; don&#146;t&hellip;", "café éé & don’t…");
    expect("&lt;b&gt;oak&lt;/b&gt; &amp;amp; ash", "oak & ash");
    expect("<code>&lt;b&gt;oak&lt;/b&gt;</code>", "<b>oak</b>");
}

static void plain_text_stays(void **state) {
    (void)state;
    static const char *const texts[] = {
        "a < b and c > d",
        "if a <b and c=d> then",
        "<name@host> wrote <https://example.org/>",
        "vector<int>, Map<String, Object> and #include <map>",
        "styling a <select> or a <div>",
        "AT&T; R&D ?a=1&copy=2 &unknown; &#; &#0; &#xD800; &#99999999999;",
        "<!-- never closed <3 <",
    };
    for (size_t i = 0; i < KL_COUNT(texts); i++)
        expect(texts[i], texts[i]);
}

/* Each text has a block of its own, so that AddressSanitizer sees any step outside it. */
static void any_text_shrinks_and_keeps_its_first_word(void **state) {
    (void)state;
    static const char *const parts[] = {
        "<", ">",   "/", "p", "script", " ",   "=",   "\"",        "&",    "#",        "x",
        ";", "nGt", "9", "é", "<!--",   "-->", "]]>", "<![CDATA[", "&lt;", "</script>"};
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        kl_buffer text = {0};
        kl_put_string(&text, "oak");
        for (uint32_t n = kl_random(&seed, 14); n--;)
            kl_put_string(&text, parts[kl_random(&seed, KL_COUNT(parts))]);
        char *copy = memcpy(malloc(text.count), text.items, text.count);
        assert_in_range(kl_strip_markup(copy, text.count), 3, text.count);
        assert_memory_equal(copy, "oak", 3);
        free(copy);
        kl_buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tags_go),
        cmocka_unit_test(entities_become_characters),
        cmocka_unit_test(plain_text_stays),
        cmocka_unit_test(any_text_shrinks_and_keeps_its_first_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
