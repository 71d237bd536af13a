#include "input/page/charset.h"

#include <stdio.h>
#include <strings.h>
#include <unicode/ucnv.h>

#include "input/encoding.h"

enum { LONGEST_LABEL = 40, BYTES_SEARCHED = 64 << 10 };

/* Pages that name the first set are written in the second (WHATWG Encoding, 4.2). */
static const char *const wider_sets[][2] = {
    {"US-ASCII", "windows-1252"},
    {"ISO-8859-1", "windows-1252"},
    {"ISO-8859-9", "windows-1254"},
    {"GB2312", "GB18030"},
    {"GBK", "GB18030"},
    {"EUC-KR", "windows-949"},
    {"TIS-620", "windows-874"},
};

/* What follows the first `word` in any case; empty if there is none. */
static klynge_text after_word(klynge_text text, const char *word) {
    size_t length = strlen(word);
    for (size_t at = 0; at + length <= text.length; at++)
        if ((text.bytes[at] | 0x20) == *word && !strncasecmp(text.bytes + at, word, length))
            return kl_text_after(text, at + length);
    return kl_text_after(text, text.length);
}

/* Reads `key=NAME` out of a content type or a tag. NULL unless ICU knows the name. */
static const char *charset_in(klynge_text text, const char *key, char label[LONGEST_LABEL]) {
    klynge_text rest = after_word(text, key);
    while (rest.length && strchr("=\"' ", *rest.bytes))
        rest = kl_text_after(rest, 1);
    snprintf(label, LONGEST_LABEL, "%.*s", (int)KL_MIN(rest.length, LONGEST_LABEL), rest.bytes);
    label[strcspn(label, "\"'/;, \t\r\n")] = '\0';
    if (!kl_is_charset(label))
        return NULL;
    UErrorCode status = U_ZERO_ERROR;
    const char *standard = ucnv_getStandardName(label, "MIME", &status);
    for (size_t i = 0; i < KL_COUNT(wider_sets); i++)
        if (!ucnv_compareNames(standard ? standard : label, wider_sets[i][0]))
            return wider_sets[i][1];
    return label;
}

static const char *declared_charset(const kl_raw_page *page, char label[LONGEST_LABEL]) {
    const char *charset =
        page->content_type.length ? charset_in(page->content_type, "charset", label) : NULL;
    klynge_text rest = {page->bytes.bytes, KL_MIN(page->bytes.length, BYTES_SEARCHED)};
    while (!charset && (rest = after_word(rest, "<meta")).length) {
        charset = charset_in(kl_take_until(&rest, '>'), "charset", label);
        /* A tag that can be read as ASCII is not in UTF-16, whatever it says. */
        if (charset && !strncasecmp(charset, "utf-16", strlen("utf-16")))
            charset = "UTF-8";
    }
    rest = page->bytes;
    if (charset || !kl_starts_with(rest, "<?xml"))
        return charset;
    /* These bytes are in no form of Unicode, whatever an editor has left standing. */
    charset = charset_in(kl_take_until(&rest, '>'), "encoding", label);
    return charset && strncasecmp(charset, "utf", strlen("utf")) ? charset : NULL;
}

static void blank_out_nuls(kl_buffer *text) {
    for (size_t i = 0; i < text->count; i++)
        if (!text->items[i])
            text->items[i] = ' ';
}

bool kl_decode_page(const kl_raw_page *page, kl_buffer *room, klynge_text *text, kl_error *error) {
    *text = page->bytes;
    if (!text->length)
        return true;
    /* ISO-2022-JP is valid UTF-8 too, but for its escapes. */
    if (page->charset || !kl_is_utf8(*text) || memmem(text->bytes, text->length, "\x1B$", 2)) {
        char label[LONGEST_LABEL];
        const char *charset = page->charset ? page->charset : declared_charset(page, label);
        const char *detected = NULL;
        if (!kl_to_utf8(page->bytes, charset, room, &detected, page->place, error))
            return false;
        *text = (klynge_text){room->items, room->count};
    } else if (memchr(text->bytes, '\0', text->length)) {
        kl_put(room, text->bytes, text->length);
        blank_out_nuls(room);
        *text = (klynge_text){room->items, room->count};
    }
    *text = kl_without_signature(*text);
    return !room->failed || kl_fail_memory(error);
}
