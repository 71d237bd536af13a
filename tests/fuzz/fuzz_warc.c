/* WARC with its HTTP. It is read from a file, so that gzip and the way past damage take part. */
#include "harness.h"

static bool check_page(void *user, const klynge_page *page) {
    (void)user;
    require_utf8(page->title);
    require_utf8(page->text);
    return true;
}

void fuzz(klynge_text input) {
    klynge_context *context = blank_context();
    call_succeeded(context, klynge_extract_all(context, write_scratch("crawl.warc", input),
                                               KLYNGE_PAGE_FULL, check_page, NULL));
}
