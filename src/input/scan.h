/* Steps over text that the readers share, and errors that name a place in it. */
#ifndef KL_SCAN_H
#define KL_SCAN_H

#include "base/ascii.h"
#include "base/common.h"
#include "base/error.h"

typedef struct {
    const char *source;
    size_t line; /* from 1; 0 for the source as a whole */
} kl_place;

/* As kl_fail(), with "source:line: " before the cause. */
__attribute__((format(printf, 4, 5))) bool kl_fail_at(kl_error *error, klynge_status status,
                                                      kl_place place, const char *format, ...);

static inline klynge_text kl_text_after(klynge_text text, size_t skipped) {
    return (klynge_text){text.bytes + skipped, text.length - skipped};
}

static inline bool kl_starts_with(klynge_text text, const char *prefix) {
    return text.length >= strlen(prefix) && !memcmp(text.bytes, prefix, strlen(prefix));
}

klynge_text kl_trim(klynge_text text);

/* Takes the first line off `text`, with its LF, CRLF or CR. */
klynge_text kl_take_line(klynge_text *text);

/* Takes what comes before `separator` off `text`, and drops the separator. */
klynge_text kl_take_until(klynge_text *text, char separator);

size_t kl_count_line_feeds(klynge_text text);

/* True if all of `text` is the digits of a number, in base 10 or 16. */
bool kl_parse_size(klynge_text text, int base, size_t *size);

/* Ignores the case of ASCII letters. */
bool kl_same_name(klynge_text a, klynge_text b);

/* Is `name` one of "a|b|c", by kl_same_name()? */
bool kl_name_among(klynge_text name, const char *names);

#endif
