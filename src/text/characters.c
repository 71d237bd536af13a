#include "text/characters.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

static bool is_unspaced(UChar32 code) {
    enum { THAI = 0xE00, KANA = 0x3041, KANA_END = 0x30FF, NARROW = 0xFF66, NARROW_END = 0xFF9F };
    return code >= THAI &&
           ((code >= KANA && code <= KANA_END) || (code >= NARROW && code <= NARROW_END) ||
            u_hasBinaryProperty(code, UCHAR_IDEOGRAPHIC) ||
            u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT);
}

character kl_read_unicode(cursor at) {
    enum { ZERO_WIDTH_SPACE = 0x200B, TRUE_HYPHEN = 0x2010, FIXED_HYPHEN = 0x2011, CURLY = 0x2019 };
    enum { HAN = 0x4E00, HAN_END = 0x9FFF };
    int length = 0;
    UChar32 code = 0;
    U8_NEXT(at, length, U8_MAX_LENGTH, code);
    if (code >= HAN && code <= HAN_END)
        return (character){UNSPACED, length};
    uint32_t category = code < 0 ? 0 : U_GET_GC_MASK(code);
    if (category & (U_GC_L_MASK | U_GC_MN_MASK | U_GC_MC_MASK | U_GC_ND_MASK | U_GC_NL_MASK)) {
        if (category & U_GC_MN_MASK && u_hasBinaryProperty(code, UCHAR_VARIATION_SELECTOR))
            return (character){INVISIBLE, length};
        return (character){is_unspaced(code) ? UNSPACED : LETTER, length};
    }
    if (category & U_GC_ZS_MASK || code == ZERO_WIDTH_SPACE)
        return (character){SPACE, length};
    if (category & U_GC_CF_MASK)
        return (character){INVISIBLE, length};
    if (code == TRUE_HYPHEN || code == FIXED_HYPHEN)
        return (character){HYPHEN, length};
    return (character){code == CURLY ? APOSTROPHE : PUNCTUATION, length};
}

bool kl_segment_unspaced(kl_tokenizer *tokenizer, cursor *place) {
    enum { LONGEST_RUN = 4096 }; /* keeps the dictionary's work linear */
    cursor start = *place;
    cursor end = start;
    for (character next;
         end - start < LONGEST_RUN && (next = read_character(end)).kind == UNSPACED;)
        end += next.length;
    *place = end;

    UErrorCode status = U_ZERO_ERROR;
    if (!tokenizer->segmenter)
        tokenizer->segmenter = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    UText run = UTEXT_INITIALIZER;
    utext_openUTF8(&run, (const char *)start, end - start, &status);
    if (U_SUCCESS(status))
        ubrk_setUText(tokenizer->segmenter, &run, &status); /* which makes its own copy of `run` */
    utext_close(&run);
    tokenizer->failed |= U_FAILURE(status);
    return U_SUCCESS(status);
}
