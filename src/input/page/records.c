#include "input/page/records.h"

#include "input/limits.h"

static bool add_field(kl_source *source, const char *name, klynge_text value, kl_place place) {
    uint32_t field = kl_set_add_field(source->set, kl_text_of(name), place, source->error);
    return field != KL_NONE && kl_set_add_cell(source->set, field, value, source->error);
}

static bool add_record(kl_source *source, kl_place place, klynge_text url, klynge_text title,
                       klynge_text text) {
    return kl_set_add_record(source->set, place, source->error) &&
           (!url.length || add_field(source, "url", url, place)) &&
           add_field(source, "title", title, place) && add_field(source, "text", text, place);
}

/* Its record's `page` also says that a "<" in its text is no markup. */
static bool add_marked(kl_source *source, const kl_page *page, kl_marked_text text, kl_place place,
                       klynge_text url) {
    kl_set *set = source->set;
    if (!add_record(source, place, url, page->title, text.text))
        return false;
    text.text = kl_cell_text(&set->cells.items[set->cells.count - 1]);
    if (text.run_count)
        text.runs = KL_COPY(&set->text, kl_run, text.runs, text.run_count);
    set->records.items[set->records.count - 1].page = KL_COPY(&set->text, kl_marked_text, &text, 1);
    return !set->text.failed || kl_fail_memory(source->error);
}

static bool add_chosen(kl_source *source, const kl_page *page, kl_place place, klynge_text url) {
    kl_buffer text = {0};
    kl_put_page_text(&text, page, source->reader->text, source->dictionary);
    kl_marked_text chosen = {.text = {text.items, text.count}};
    bool added =
        text.failed ? kl_fail_memory(source->error) : add_marked(source, page, chosen, place, url);
    kl_buffer_free(&text);
    return added;
}

bool kl_add_page(kl_source *source, const kl_raw_page *raw, kl_page_format format,
                 klynge_text url) {
    kl_page page = {0};
    kl_error fault;
    kl_error_clear(&fault);
    bool going = false;
    if (!kl_read_page(raw, format, &page, &fault))
        going = kl_skip_page(source, &fault, raw->place, url);
    else if (source->reader->purpose == KL_FOR_INDEXING)
        going = add_marked(source, &page, page.whole, raw->place, url);
    else
        going = add_chosen(source, &page, raw->place, url);
    kl_page_free(&page);
    return going;
}

bool kl_skip_page(kl_source *source, const kl_error *fault, kl_place place, klynge_text url) {
    return kl_skip(source, fault) &&
           (source->reader->purpose != KL_FOR_EXTRACTING ||
            add_record(source, place, url, kl_text_of(""), kl_text_of("")));
}

bool kl_read_html(kl_source *source) {
    kl_raw_page raw = {.charset = source->reader->charset,
                       .place.source = source->stream.place.source};
    return kl_stream_peek_bytes(&source->stream, KL_MOST_PAGE_BYTES + 1, &raw.bytes) &&
           kl_add_page(source, &raw, KL_HTML, kl_text_of(""));
}
