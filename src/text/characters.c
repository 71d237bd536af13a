#include "text/characters.h"

#include <unicode/uchar.h>

static bool is_unspaced(UChar32 code) {
    enum { THAI = 0xE00, KANA = 0x3041, KANA_END = 0x30FF, NARROW = 0xFF66, NARROW_END = 0xFF9F };
    return code >= THAI &&
           ((code >= KANA && code <= KANA_END) || (code >= NARROW && code <= NARROW_END) ||
            u_hasBinaryProperty(code, UCHAR_IDEOGRAPHIC) ||
            u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT);
}

character kl_read_unicode(cursor at) {
    enum { ZERO_WIDTH_SPACE = 0x200B, TRUE_HYPHEN = 0x2010, FIXED_HYPHEN = 0x2011, CURLY = 0x2019 };
    int length = 0;
    UChar32 code = 0;
    U8_NEXT(at, length, U8_MAX_LENGTH, code);
    if (kl_is_plain_cjk((uint32_t)code) || kl_is_thai((uint32_t)code))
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
