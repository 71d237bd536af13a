#include "input/page/marks.h"

#include "input/scan.h"

void kl_put_main_text(kl_buffer *out, kl_marked_text page) {
    size_t first = out->count;
    kl_put(out, page.text.bytes, page.run_count ? 0 : page.text.length);
    for (size_t i = 0, start = 0; i < page.run_count; start = page.runs[i++].end)
        if (page.runs[i].marks & KL_MARK_MAIN)
            kl_put(out, page.text.bytes + start, page.runs[i].end - start);
    while (out->count > first && kl_is_blank(out->items[out->count - 1]))
        out->items[--out->count] = '\0';
}
