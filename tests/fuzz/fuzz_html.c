/* A Content-Type header on one line, and a page. */
#include "harness.h"

#include <stdlib.h>

void fuzz(klynge_text input) {
    klynge_context *context = blank_context();
    klynge_text line = kl_take_until(&input, '\n');
    char *type = strndup(line.bytes, line.length);
    klynge_page_text choice = line.length % (KLYNGE_PAGE_FULL + 1);
    klynge_page *page = NULL;
    if (call_succeeded(context,
                       klynge_extract(context, input.bytes, input.length, type, choice, &page))) {
        require_utf8(page->title);
        require_utf8(page->text);
    }
    klynge_page_free(page);
    free(type);
}
