/* The languages, and sets of them. */
#ifndef KL_LANGUAGE_H
#define KL_LANGUAGE_H

#include "base/strings.h"

/* Those that the code names. Files store a language's code, never its number. */
enum {
    KL_ENGLISH,
    KL_CHINESE,
    KL_TURKISH,
    KL_FRENCH,
    KL_GERMAN,
    KL_SPANISH,
    KL_ARABIC,
    KL_ARMENIAN,
    KL_RUSSIAN,
    KL_BULGARIAN,
    KL_GREEK,
    KL_HINDI,
    KL_IRISH,
    KL_JAPANESE,
    KL_KOREAN,
    KL_THAI,
    KL_POLISH,
    KL_CZECH,
    KL_ESTONIAN,
    KL_LATVIAN,
    KL_ITALIAN,
    KL_PORTUGUESE,
    KL_GALICIAN,
    KL_ROMANIAN,
    KL_DUTCH,
    KL_SWEDISH,
    KL_DANISH,
    KL_NORWEGIAN,
    KL_FINNISH,
    KL_HUNGARIAN,
    KL_CROATIAN,
    KL_MOST_LANGUAGES = 48
};

/* One bit each. */
typedef enum {
    KL_OTHER_SCRIPT = 0,
    KL_LATIN = 1 << 0,
    KL_GREEK_SCRIPT = 1 << 1,
    KL_CYRILLIC = 1 << 2,
    KL_ARMENIAN_SCRIPT = 1 << 3,
    KL_ARABIC_SCRIPT = 1 << 4,
    KL_DEVANAGARI = 1 << 5,
    KL_THAI_SCRIPT = 1 << 6,
    KL_HANGUL = 1 << 7,
    KL_KANA = 1 << 8,
    KL_HAN = 1 << 9,
} kl_script;

typedef struct {
    const char *code, *name;
    const char *snowball; /* the name of its stemmer, or NULL */
    unsigned scripts;
} kl_language;

extern const kl_language kl_languages[];

/* By code, locale or name, in any case; -1 for an unknown one. */
int kl_language_named(const char *name);

/* A set of languages, one bit each. */
typedef uint64_t kl_language_set;

#define KL_ALL_LANGUAGES (((kl_language_set)1 << KL_MOST_LANGUAGES) - 1)

/* Those that had lists under the first rules of stemming. */
#define KL_FIRST_LANGUAGES (((kl_language_set)2 << KL_SPANISH) - 1)

static inline kl_language_set kl_only(int language) {
    return (kl_language_set)1 << language;
}

#endif
