/* The library's calls for pages, and the marks that an index gets. */
#include <stdlib.h>
#include <unistd.h>

#include "input/feed.h"
#include "support/clustering.h"

#define STORY "The harbour bridge opened again on Monday, after a repair that took all winter."

static const char html[] = "<title>News</title><nav><a href=/>Home</a></nav><h1>Bridge</h1>"
                           "<p>" STORY " See <a href=m>the map</a> too.";

static int write_page(void **state) {
    static char path[] = "/tmp/klynge-test-XXXXXX.html";
    int file = mkstemps(path, (int)strlen(".html"));
    *state = path;
    return file < 0 || write(file, html, strlen(html)) < 0 || close(file);
}

static int remove_page(void **state) {
    return unlink(*state);
}

static void expect_text(const char *bytes, const char *content_type, klynge_page_text choice,
                        const char *expected) {
    klynge_context *context = klynge_new();
    klynge_page *page = NULL;
    assert_int_equal(klynge_extract(context, bytes, strlen(bytes), content_type, choice, &page),
                     KLYNGE_OK);
    klynge_free(context);
    assert_string_equal(page->text.bytes, expected);
    assert_int_equal(page->text.length, strlen(expected));
    assert_string_equal(page->title.bytes, bytes == html ? "News" : "");
    klynge_page_free(page);
}

static void extracts_the_chosen_text(void **state) {
    (void)state;
    expect_text(html, NULL, KLYNGE_PAGE_MAIN, "Bridge\n\n" STORY " See the map too.");
    expect_text(html, NULL, KLYNGE_PAGE_FULL, "Home\n\nBridge\n\n" STORY " See the map too.");
    expect_text("<p>short<p>" STORY STORY STORY, NULL, KLYNGE_PAGE_PARAGRAPHS, STORY STORY STORY);
    expect_text("\xA3\xD6", "text/html; charset=koi8-r", KLYNGE_PAGE_MAIN, "ёж");
    expect_text("", NULL, KLYNGE_PAGE_MAIN, "");
}

static void refuses_what_is_not_text(void **state) {
    (void)state;
    static const char zeros[64] = {0};
    klynge_context *context = klynge_new();
    klynge_page *page = NULL;
    assert_int_equal(klynge_extract(context, zeros, sizeof zeros, NULL, KLYNGE_PAGE_MAIN, &page),
                     KLYNGE_BAD_INPUT);
    assert_null(page);
    assert_non_null(strstr(klynge_message(context), "not text"));
    klynge_free(context);
}

static bool keep_url_and_stop(void *user, const klynge_page *page) {
    kl_put(user, page->url.bytes, page->url.length);
    return false;
}

static void a_handler_can_stop_the_reading(void **state) {
    klynge_context *context = klynge_new();
    kl_buffer url = {0};
    assert_int_equal(klynge_extract_all(context, *state, KLYNGE_PAGE_MAIN, keep_url_and_stop, &url),
                     KLYNGE_CANCELLED);
    assert_string_equal(url.items, *state);
    kl_buffer_free(&url);
    klynge_free(context);
}

/* "ML[the map]" for a run of main text and link text. */
static bool spell_runs(void *user, const kl_fed_document *documents, size_t count,
                       kl_error *error) {
    (void)error;
    assert_int_equal(count, 1);
    kl_marked_text page = documents->fields[documents->field_count - 1].value;
    for (uint32_t i = 0, start = 0; i < page.run_count; start = page.runs[i++].end) {
        kl_run run = page.runs[i];
        kl_put_format(user, "%s%s%s[%.*s]", run.marks & KL_MARK_MAIN ? "M" : "",
                      run.marks & KL_MARK_HEADING ? "H" : "", run.marks & KL_MARK_LINK ? "L" : "",
                      (int)(run.end - start), page.text.bytes + start);
    }
    return true;
}

static void marks_cover_the_whole_page(void **state) {
    kl_buffer runs = {0};
    kl_error error = {0};
    char *path = *state;
    assert_true(kl_feed_documents(&(kl_reader){0}, &path, 1, NULL, spell_runs, &runs, &error));
    assert_string_equal(runs.items,
                        "L[Home\n\n]MH[Bridge\n\n]M[" STORY " See ]ML[the map]M[ too.]");
    kl_buffer_free(&runs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extracts_the_chosen_text),
        cmocka_unit_test(refuses_what_is_not_text),
        cmocka_unit_test(a_handler_can_stop_the_reading),
        cmocka_unit_test(marks_cover_the_whole_page),
    };
    return cmocka_run_group_tests(tests, write_page, remove_page);
}
