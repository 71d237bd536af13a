#include "input/scan.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool kl_fail_at(kl_error *error, klynge_status status, kl_place place, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (place.line)
        return kl_fail(error, status, "%s:%zu: %s", place.source, place.line, cause);
    return kl_fail(error, status, "%s: %s", place.source, cause);
}

klynge_text kl_trim(klynge_text text) {
    while (text.length && kl_is_blank(text.bytes[0]))
        text = kl_text_after(text, 1);
    while (text.length && kl_is_blank(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

/* Searches a window at a time, so that a file with only one kind of line end stays linear. */
static size_t find_line_end(klynge_text text) {
    enum { WINDOW = 512 };
    for (size_t at = 0; at < text.length; at += WINDOW) {
        const char *start = text.bytes + at;
        size_t length = KL_MIN(WINDOW, text.length - at);
        const char *feed = memchr(start, '\n', length);
        const char *carriage = memchr(start, '\r', feed ? (size_t)(feed - start) : length);
        if (carriage || feed)
            return (size_t)((carriage ? carriage : feed) - text.bytes);
    }
    return text.length;
}

klynge_text kl_take_line(klynge_text *text) {
    size_t end = find_line_end(*text);
    bool pair = end + 1 < text->length && !memcmp(text->bytes + end, "\r\n", 2);
    klynge_text line = {text->bytes, KL_MIN(end + 1 + pair, text->length)};
    *text = kl_text_after(*text, line.length);
    return line;
}

klynge_text kl_take_until(klynge_text *text, char separator) {
    const char *found = memchr(text->bytes, separator, text->length);
    klynge_text taken = {text->bytes, found ? (size_t)(found - text->bytes) : text->length};
    *text = kl_text_after(*text, taken.length + (found != NULL));
    return taken;
}

KL_VECTORISED size_t kl_count_line_feeds(klynge_text text) {
    enum { RUN = 192 }; /* counted in a byte, which keeps the vectors full */
    size_t count = 0;
    for (size_t start = 0; start < text.length; start += RUN) {
        uint8_t in_run = 0;
        for (size_t i = start; i < KL_MIN(start + RUN, text.length); i++)
            in_run += text.bytes[i] == '\n';
        count += in_run;
    }
    return count;
}

bool kl_parse_size(klynge_text text, int base, size_t *size) {
    char digits[32] = {0};
    if (!text.length || text.length >= sizeof digits || !isxdigit((uint8_t)*text.bytes))
        return false;
    char *end = NULL;
    *size = strtoull(memcpy(digits, text.bytes, text.length), &end, base);
    return end == digits + text.length;
}

bool kl_same_name(klynge_text a, klynge_text b) {
    return a.length == b.length && !strncasecmp(a.bytes, b.bytes, a.length);
}

bool kl_name_among(klynge_text name, const char *names) {
    for (klynge_text rest = kl_text_of(names); rest.length;)
        if (kl_same_name(name, kl_take_until(&rest, '|')))
            return true;
    return false;
}
