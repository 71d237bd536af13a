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
    {"ro", "Romanian", "romanian", KL_LATIN},
    {"nl", "Dutch", "dutch", KL_LATIN},
    {"sv", "Swedish", "swedish", KL_LATIN},
    {"da", "Danish", "danish", KL_LATIN},
    {"no", "Norwegian", "norwegian", KL_LATIN},
    {"fi", "Finnish", "finnish", KL_LATIN},
    {"hu", "Hungarian", "hungarian", KL_LATIN},
    {"hr", "Croatian", "serbian", KL_LATIN},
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

int kl_language_named(const char *name) {
    if (!strcasecmp(name, "Brazilian")) /* as Carrot2 names it */
        return KL_PORTUGUESE;
    for (size_t i = 0; i < KL_COUNT(kl_languages); i++)
        if (!strcasecmp(name, kl_languages[i].code) || !strcasecmp(name, kl_languages[i].name))
            return (int)i;
    return -1;
}
