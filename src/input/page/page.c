#include "input/page/page.h"

#include <strings.h>

#include "input/encoding.h"
#include "input/limits.h"
#include "input/page/html.h"
#include "input/page/main_text.h"

/* Without markup there is nothing to tell a menu by, so all is main text. */
static bool outline_text(klynge_text text, kl_page_format format, kl_outline *outline) {
    kl_outliner outliner;
    for (bool going = kl_outliner_begin(&outliner, outline); going && text.length;) {
        kl_outline_open(&outliner, format == KL_BLOCK_A_LINE ? KL_IS_BLOCK : KL_IS_PREFORMATTED);
        kl_outline_add_text(&outliner, kl_take_line(&text));
        kl_outline_close(&outliner);
    }
    for (size_t i = 0; i < outline->blocks.count; i++)
        outline->blocks.items[i].is_main = true;
    return kl_outliner_end(&outliner);
}

static bool outline_page(klynge_text text, kl_page_format format, kl_place place,
                         kl_outline *outline, kl_error *error) {
    if (format != KL_HTML)
        return outline_text(text, format, outline) || kl_fail_memory(error);
    return kl_parse_html(text, outline, place, error) &&
           (kl_find_main_text(outline) || kl_fail_memory(error));
}

bool kl_read_page(const kl_raw_page *raw, kl_page_format format, kl_page *page, kl_error *error) {
    if (raw->bytes.length > KL_MOST_PAGE_BYTES)
        return kl_fail_at(error, KLYNGE_TOO_LARGE, raw->place, "the page is larger than %d MiB",
                          KL_MOST_PAGE_BYTES >> 20);
    kl_buffer room = {0};
    klynge_text text;
    bool read = kl_decode_page(raw, &room, &text, error) &&
                outline_page(text, format, raw->place, &page->outline, error);
    kl_buffer_free(&room);
    if (read) {
        page->title = kl_trim((klynge_text){page->outline.title.items, page->outline.title.count});
        page->whole = kl_outline_finish(&page->outline);
    }
    return read;
}

void kl_page_free(kl_page *page) {
    kl_outline_free(&page->outline);
}

void kl_put_page_text(kl_buffer *out, const kl_page *page, klynge_page_text choice,
                      const kl_dictionary *dictionary) {
    if (choice == KLYNGE_PAGE_MAIN)
        kl_put_main_text(out, page->whole);
    else if (choice == KLYNGE_PAGE_PARAGRAPHS)
        kl_put_prose(out, dictionary, page->whole.text);
    else
        kl_put(out, page->whole.text.bytes, page->whole.text.length);
}

bool kl_starts_as_html(klynge_text bytes) {
    static const char *const starts[] = {"<!doctype html", "<html", "<head", "<body", "<meta"};
    klynge_text rest = kl_trim(kl_without_signature(bytes));
    while (kl_starts_with(rest, "<?xml") || kl_starts_with(rest, "<!--")) {
        kl_take_until(&rest, '>');
        rest = kl_trim(rest);
    }
    for (size_t i = 0; i < KL_COUNT(starts); i++) {
        size_t length = strlen(starts[i]);
        if (rest.length > length && !strncasecmp(rest.bytes, starts[i], length))
            return rest.bytes[length] == '>' || kl_is_blank(rest.bytes[length]);
    }
    return false;
}
