/* An answer inside the page that shows it. */
#include "output/answer.h"
#include "output/page.h"

/* Half of the longest string that browsers can hold. */
enum { MOST_MEBIBYTES = 256 };

/* A "<" can only stand inside a JSON string, and without it no text can end the element. */
static void put_in_script(kl_buffer *out, const kl_buffer *json) {
    const char *at = json->items;
    const char *end = at + json->count;
    for (const char *sign = NULL; (sign = memchr(at, '<', (size_t)(end - at))); at = sign + 1) {
        kl_put(out, at, (size_t)(sign - at));
        kl_put_string(out, "\\u003c");
    }
    kl_put(out, at, (size_t)(end - at));
}

bool kl_write_html(kl_buffer *out, const kl_answer *answer, kl_error *error) {
    kl_answer whole = *answer;
    whole.with_documents = true;
    kl_buffer json = {0};
    kl_write_json(&json, &whole);
    kl_put(out, kl_page.bytes, kl_page.length);
    kl_put_string(out, "<script type=\"application/json\" id=\"answer\">");
    out->failed |= json.failed;
    if (!json.failed)
        put_in_script(out, &json);
    kl_put_string(out, "</script>\n");
    kl_buffer_free(&json);
    return out->count <= (size_t)MOST_MEBIBYTES << 20 ||
           kl_fail(error, KLYNGE_TOO_LARGE,
                   "the page would have %zu MiB, and its limit is %d; use --format csv or json",
                   out->count >> 20, MOST_MEBIBYTES);
}
