#include "text/fold.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "base/utf8.h"
#include "text/language.h"

enum { DOTTED_CAPITAL_I = 0x130, DOTLESS_I = 0x131, DOT_ABOVE = 0x307, CURLY_APOSTROPHE = 0x2019 };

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
        else if (wide[i] == 'I' && language == KL_TURKISH &&
                 (i + 1 == length || wide[i + 1] != DOT_ABOVE))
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

/* The character to write for `code`, which is no longer in UTF-8; 0 for none. */
static UChar32 without_mark(UChar32 code, UChar32 before) {
    switch (code) {
    case u'ș':
        return u'ş'; /* Snowball knows the cedilla only */
    case u'ț':
        return u'ţ';
    case 0x301:     /* a stress mark, left over where no composed letter has it */
    case DOT_ABOVE: /* left over from a decomposed "İ" */
        return before == 'i' || before >= u'а' ? 0 : code;
    case u'ά':
        return u'α';
    case u'έ':
        return u'ε';
    case u'ή':
        return u'η';
    case u'ί':
    case u'ϊ':
    case u'ΐ':
        return u'ι';
    case u'ό':
        return u'ο';
    case u'ύ':
    case u'ϋ':
    case u'ΰ':
        return u'υ';
    case u'ώ':
        return u'ω';
    case u'ё':
        return u'е';
    case 0x622: /* alef with a madda or a hamza */
    case 0x623:
    case 0x625:
        return 0x627;
    case 0x640:           /* tatweel */
    case 0x64B ... 0x652: /* short vowels, shadda and sukun */
    case 0x670:           /* superscript alef */
    case 0x93C:           /* nukta */
        return 0;
    case 0x901: /* chandrabindu, for which anusvara is often written */
        return 0x902;
    default:
        return code;
    }
}

void kl_drop_optional_marks(kl_word *word) {
    size_t kept = 0;
    while (kept < word->length && U8_IS_SINGLE(word->bytes[kept]))
        kept++;
    UChar32 before = kept ? word->bytes[kept - 1] : 0;
    for (size_t at = kept; at < word->length;) {
        UChar32 code = without_mark(kl_next_character(kl_word_text(word), &at), before);
        if (code > 0)
            U8_APPEND_UNSAFE(word->bytes, kept, code);
        before = code;
    }
    word->length = kept ? kept : word->length;
}

static bool take_capital(klynge_text *text) {
    UChar32 code = kl_take_character(text);
    return code < 0x80 ? code >= 'A' && code <= 'Z' : u_isupper(code);
}

kl_case kl_case_of(klynge_text written) {
    if (!take_capital(&written))
        return KL_SMALL;
    return written.length && take_capital(&written) ? KL_CAPITALS : KL_CAPITALISED;
}
