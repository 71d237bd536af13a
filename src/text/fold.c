#include "text/fold.h"

#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "text/language.h"

enum { DOTTED_CAPITAL_I = 0x130, DOTLESS_I = 0x131, CURLY_APOSTROPHE = 0x2019 };

static bool fold_unicode(klynge_text written, int language, kl_word *folded) {
    UChar wide[KL_LONGEST_WORD];
    UChar normal[2 * KL_LONGEST_WORD];
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    u_strFromUTF8(wide, KL_COUNT(wide), &length, written.bytes, (int32_t)written.length, &status);
    for (int32_t i = 0; U_SUCCESS(status) && i < length; i++) {
        if (wide[i] == CURLY_APOSTROPHE)
            wide[i] = '\'';
        else if (wide[i] == DOTTED_CAPITAL_I)
            wide[i] = 'i';
        else if (wide[i] == 'I' && language == KL_TURKISH)
            wide[i] = DOTLESS_I;
    }
    const UNormalizer2 *folding = unorm2_getNFKCCasefoldInstance(&status);
    length = unorm2_normalize(folding, wide, length, normal, KL_COUNT(normal), &status);
    u_strToUTF8(folded->bytes, sizeof folded->bytes, &length, normal, length, &status);
    folded->length = (size_t)length;
    return U_SUCCESS(status);
}

void kl_fold(klynge_text written, int language, kl_word *folded) {
    bool plain = true;
    for (size_t i = 0; i < written.length; i++) {
        unsigned char byte = (unsigned char)written.bytes[i];
        plain &= byte < 0x80 && (byte != 'I' || language != KL_TURKISH);
        folded->bytes[i] = (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
    }
    folded->length = written.length;
    /* A word of ligatures can outgrow the buffer; it then stays as it was written. */
    if (!plain && !fold_unicode(written, language, folded)) {
        memcpy(folded->bytes, written.bytes, written.length);
        folded->length = written.length;
    }
}
