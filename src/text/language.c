#include "text/language.h"

#include <strings.h>

/* Where the evidence is even, the earlier language wins. English stems the Latin letters of a word
 * in the scripts that need no stemmer of their own. */
const kl_language kl_languages[] = {
    [KL_ENGLISH] = {"en", "English", "english", KL_LATIN},
    [KL_CHINESE] = {"zh", "Chinese", "english", KL_HAN},
    [KL_TURKISH] = {"tr", "Turkish", "turkish", KL_LATIN},
    [KL_FRENCH] = {"fr", "French", "french", KL_LATIN},
    [KL_GERMAN] = {"de", "German", "german", KL_LATIN},
    [KL_SPANISH] = {"es", "Spanish", "spanish", KL_LATIN},
    [KL_ARABIC] = {"ar", "Arabic", "arabic", KL_ARABIC_SCRIPT},
    [KL_ARMENIAN] = {"hy", "Armenian", "armenian", KL_ARMENIAN_SCRIPT},
    [KL_RUSSIAN] = {"ru", "Russian", "russian", KL_CYRILLIC},
    [KL_BULGARIAN] = {"bg", "Bulgarian", NULL, KL_CYRILLIC},
    [KL_GREEK] = {"el", "Greek", "greek", KL_GREEK_SCRIPT},
    [KL_HINDI] = {"hi", "Hindi", "hindi", KL_DEVANAGARI},
    [KL_IRISH] = {"ga", "Irish", "irish", KL_LATIN},
    [KL_JAPANESE] = {"ja", "Japanese", "english", KL_HAN | KL_KANA},
    [KL_KOREAN] = {"ko", "Korean", "english", KL_HANGUL},
    [KL_THAI] = {"th", "Thai", "english", KL_THAI_SCRIPT},
    [KL_POLISH] = {"pl", "Polish", NULL, KL_LATIN},
    [KL_CZECH] = {"cs", "Czech", NULL, KL_LATIN},
    [KL_ESTONIAN] = {"et", "Estonian", NULL, KL_LATIN},
    [KL_LATVIAN] = {"lv", "Latvian", NULL, KL_LATIN},
    [KL_ITALIAN] = {"it", "Italian", "italian", KL_LATIN},
    [KL_PORTUGUESE] = {"pt", "Portuguese", "portuguese", KL_LATIN},
    [KL_GALICIAN] = {"gl", "Galician", "portuguese", KL_LATIN},
    [KL_ROMANIAN] = {"ro", "Romanian", "romanian", KL_LATIN},
    [KL_DUTCH] = {"nl", "Dutch", "dutch", KL_LATIN},
    [KL_SWEDISH] = {"sv", "Swedish", "swedish", KL_LATIN},
    [KL_DANISH] = {"da", "Danish", "danish", KL_LATIN},
    [KL_NORWEGIAN] = {"no", "Norwegian", "norwegian", KL_LATIN},
    [KL_FINNISH] = {"fi", "Finnish", "finnish", KL_LATIN},
    [KL_HUNGARIAN] = {"hu", "Hungarian", "hungarian", KL_LATIN},
    [KL_CROATIAN] = {"hr", "Croatian", "serbian", KL_LATIN},
    {"lt", "Lithuanian", "lithuanian", KL_LATIN},
    {"id", "Indonesian", "indonesian", KL_LATIN},
    /* These have no lists, and so are never found from the text. */
    {"eu", "Basque", "basque", KL_LATIN},
    {"ca", "Catalan", "catalan", KL_LATIN},
    {"ne", "Nepali", "nepali", KL_DEVANAGARI},
    {"sr", "Serbian", "serbian", KL_CYRILLIC | KL_LATIN},
    {"ta", "Tamil", "tamil", KL_OTHER_SCRIPT},
    {"yi", "Yiddish", "yiddish", KL_OTHER_SCRIPT},
};

_Static_assert(KL_COUNT(kl_languages) <= KL_MOST_LANGUAGES, "a language is one bit of a set");

/* What follows "-" or "_" is a region or a script: "pt_BR", "Chinese-Simplified". */
static bool names(const char *name, const char *language) {
    size_t length = strcspn(name, "-_");
    return length == strlen(language) && !strncasecmp(name, language, length);
}

int kl_language_named(const char *name) {
    if (names(name, "Brazilian")) /* as Carrot2 names it */
        return KL_PORTUGUESE;
    if (names(name, "nb") || names(name, "nn"))
        return KL_NORWEGIAN;
    for (size_t i = 0; i < KL_COUNT(kl_languages); i++)
        if (names(name, kl_languages[i].code) || names(name, kl_languages[i].name))
            return (int)i;
    return -1;
}
