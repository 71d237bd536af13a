/* A Content-Type header on one line and a page, or else WARC with its HTTP. */
#include "harness.h"

#include <stdlib.h>

static bool check_page(void *user, const klynge_page *page) {
    (void)user;
    require_utf8(page->title);
    require_utf8(page->text);
    return true;
}

static void extract_page(klynge_context *context, klynge_text input) {
    klynge_text line = kl_take_until(&input, '\n');
    char *type = strndup(line.bytes, line.length);
    klynge_page_text choice = line.length % (KLYNGE_PAGE_FULL + 1);
    klynge_page *page = NULL;
    if (call_succeeded(context,
                       klynge_extract(context, input.bytes, input.length, type, choice, &page)))
        check_page(NULL, page);
    klynge_page_free(page);
    free(type);
}

/* From a file, so that gzip and the way past damage take part. */
static void extract_crawl(klynge_context *context, klynge_text input) {
    call_succeeded(context, klynge_extract_all(context, write_scratch("crawl.warc", input),
                                               KLYNGE_PAGE_FULL, check_page, NULL));
}

void fuzz(klynge_text input) {
    (kl_starts_with(input, "text/") ? extract_page : extract_crawl)(blank_context(), input);
}
