#include "output/extracts.h"

#include "input/scan.h"
#include "output/escape.h"

void kl_write_extract_text(kl_buffer *out, const klynge_page *page) {
    kl_put_string(out, "==> ");
    kl_put_plain(out, page->url, SIZE_MAX);
    kl_put_string(out, page->title.length ? " <== " : " <==");
    kl_put_plain(out, page->title, SIZE_MAX);
    kl_put_string(out, "\n");
    for (klynge_text rest = page->text; rest.length;) {
        kl_put_plain(out, kl_trim(kl_take_line(&rest)), SIZE_MAX);
        kl_put_string(out, "\n");
    }
    kl_put_string(out, "\n");
}

void kl_write_extract_json(kl_buffer *out, const klynge_page *page) {
    kl_put_string(out, "{\"url\":");
    kl_put_json_string(out, page->url);
    kl_put_string(out, ",\"title\":");
    kl_put_json_string(out, page->title);
    kl_put_string(out, ",\"text\":");
    kl_put_json_string(out, page->text);
    kl_put_string(out, "}\n");
}
