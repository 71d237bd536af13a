#include "text/script.h"

#include "text/ends.h"

static kl_script script_of_letter(UChar32 code) {
    switch (code) {
    case 'a' ... 'z':
    case 0xE0 ... 0x24F:
    case 0x1E00 ... 0x1EFF:
        return KL_LATIN;
    case 0x370 ... 0x3FF:
    case 0x1F00 ... 0x1FFF:
        return KL_GREEK_SCRIPT;
    case 0x400 ... 0x52F:
        return KL_CYRILLIC;
    case 0x531 ... 0x587:
        return KL_ARMENIAN_SCRIPT;
    case 0x621 ... 0x64A:
        return KL_ARABIC_SCRIPT;
    case 0x900 ... 0x963:
        return KL_DEVANAGARI;
    case 0xE01 ... 0xE4E:
        return KL_THAI_SCRIPT;
    case 0xAC00 ... 0xD7A3:
        return KL_HANGUL;
    case 0x3041 ... 0x30FF:
        return KL_KANA;
    case 0x3400 ... 0x9FFF:
    case 0x20000 ... 0x3FFFF:
        return KL_HAN;
    default:
        return KL_OTHER_SCRIPT;
    }
}

kl_script kl_script_of(klynge_text word) {
    kl_script script = KL_OTHER_SCRIPT;
    while (word.length && !script)
        script = script_of_letter(kl_drop_last_character(&word));
    return script;
}

kl_language_set kl_written_in(kl_script script) {
    switch (script) {
    case KL_GREEK_SCRIPT:
        return kl_only(KL_GREEK);
    case KL_CYRILLIC:
        return kl_only(KL_RUSSIAN) | kl_only(KL_BULGARIAN);
    case KL_ARMENIAN_SCRIPT:
        return kl_only(KL_ARMENIAN);
    case KL_ARABIC_SCRIPT:
        return kl_only(KL_ARABIC);
    case KL_DEVANAGARI:
        return kl_only(KL_HINDI);
    case KL_THAI_SCRIPT:
        return kl_only(KL_THAI);
    case KL_HANGUL:
        return kl_only(KL_KOREAN);
    case KL_KANA:
        return kl_only(KL_JAPANESE);
    case KL_HAN:
        return kl_only(KL_CHINESE) | kl_only(KL_JAPANESE);
    default:
        return 0;
    }
}

int kl_language_of_word(klynge_text word, int language) {
    kl_script script = kl_script_of(word);
    if (!script || kl_languages[language].scripts & script)
        return language;
    return script == KL_LATIN ? KL_ENGLISH : __builtin_ctzll(kl_written_in(script));
}
