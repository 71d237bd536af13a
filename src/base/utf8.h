/* Stepping through text that need not be valid UTF-8. */
#ifndef KL_UTF8_H
#define KL_UTF8_H

#include <unicode/utf8.h>

#include "base/common.h"

/* The character at `*at`, which moves past it; negative for bytes that are not UTF-8. */
static inline UChar32 kl_next_character(klynge_text text, size_t *at) {
    UChar32 character = 0;
    U8_NEXT((const uint8_t *)text.bytes, *at, text.length, character);
    return character;
}

/* The same for the first character, which is taken off `text`. */
static inline UChar32 kl_take_character(klynge_text *text) {
    size_t length = 0;
    UChar32 character = kl_next_character(*text, &length);
    *text = (klynge_text){text->bytes + length, text->length - length};
    return character;
}

#endif
