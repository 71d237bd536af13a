/* The kinds of characters, and the steps over them that both ways of finding words take. */
#ifndef KL_CHARACTERS_H
#define KL_CHARACTERS_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "text/tokenizer.h"

typedef enum { PUNCTUATION, SPACE, HYPHEN, APOSTROPHE, INVISIBLE, LETTER, UNSPACED } char_class;

typedef struct {
    char_class kind;
    int length;
} character;

typedef const unsigned char *cursor;

character kl_read_unicode(cursor at);

KL_INLINE bool is_digit(unsigned byte) {
    return byte - '0' < 10;
}

KL_INLINE bool is_upper(unsigned byte) {
    return byte - 'A' < 26;
}

KL_INLINE bool is_lower(unsigned byte) {
    return byte - 'a' < 26;
}

KL_INLINE bool is_alphanumeric(unsigned byte) {
    return is_lower(byte | 0x20) || is_digit(byte);
}

KL_INLINE character read_character(cursor at) {
    static const uint8_t ascii[0x80] = {
        [' '] = SPACE,          ['\t'] = SPACE,         ['\n'] = SPACE,
        ['\r'] = SPACE,         ['-'] = HYPHEN,         ['\''] = APOSTROPHE,
        ['0' ... '9'] = LETTER, ['A' ... 'Z'] = LETTER, ['a' ... 'z'] = LETTER,
    };
    return *at < 0x80 ? (character){(char_class)ascii[*at], 1} : kl_read_unicode(at);
}

#ifdef __SSE2__
/* Adding an offset moves a range of bytes to the bottom of the signed ones. */
KL_INLINE unsigned alphanumeric_bits(__m128i bytes) {
    __m128i lower = _mm_or_si128(bytes, _mm_set1_epi8(0x20));
    __m128i letters =
        _mm_cmplt_epi8(_mm_add_epi8(lower, _mm_set1_epi8(128 - 'a')), _mm_set1_epi8(-128 + 26));
    __m128i digits =
        _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(128 - '0')), _mm_set1_epi8(-128 + 10));
    return (unsigned)_mm_movemask_epi8(_mm_or_si128(letters, digits));
}
#endif

KL_INLINE cursor skip_alphanumeric(cursor at) {
#ifdef __SSE2__
    for (;; at += 16) {
        int run = __builtin_ctz(~alphanumeric_bits(_mm_loadu_si128((const __m128i *)at)));
        if (run < 16)
            return at + run;
    }
#else
    while (is_alphanumeric(*at))
        at++;
    return at;
#endif
}

/* What makes a letter "C++" or "C#". */
KL_INLINE cursor skip_sharps(cursor start, cursor at) {
    if (at - start == 1 && !is_digit(*start) && (*at == '#' || (*at == '+' && at[1] == '+')))
        return at + (*at == '#' ? 1 : 2);
    return at;
}

#endif
