/* What is known of each written form. It lasts from run to run, so a form is stemmed once.
 *
 * A lexeme is what the forms of one word share: a string of the word's kind, then its stem.
 */
#ifndef KL_LEXICON_H
#define KL_LEXICON_H

#include "base/arena.h"
#include "base/strings.h"
#include "text/language.h"
#include "text/wordnet.h"

/* Models store these values. */
typedef enum {
    KL_WORD = 'w',
    KL_CHARACTER = 'c', /* a word of one character, too little for a label by itself */
    KL_WEAK = 'k',
    KL_NUMBER = 'n',
    KL_STOP = 's',
    KL_ADDRESS = 'a', /* groups documents, but is never in a label */
    KL_QUERY = 'q',   /* the last two are given by a run's parameters, never by the lexicon */
    KL_IGNORED = 'i',
} kl_kind;

typedef enum { KL_SNOWBALL, KL_WORDNET, KL_NO_STEMMER } kl_stemmer;

typedef struct {
    kl_stemmer stemmer;
    bool wordnet_synonyms;
    bool first_rules; /* those that made the first models and indexes: see text/stem.h */
} kl_stemming;

static inline bool kl_same_stemming(kl_stemming a, kl_stemming b) {
    return a.stemmer == b.stemmer && a.wordnet_synonyms == b.wordnet_synonyms &&
           a.first_rules == b.first_rules;
}

typedef struct {
    uint64_t hash;         /* of the folded form; odd for a number, a code or an address */
    kl_language_set signs; /* the languages that it speaks for */
} kl_form;

enum { KL_UNSEEN = UINT32_MAX, KL_WANTED = UINT32_MAX - 1 };

/* A zeroed lexicon is ready. */
typedef struct {
    kl_strings forms, lexemes;
    KL_VECTOR(kl_form) facts;
    KL_VECTOR(uint32_t) lexeme_of[KL_MOST_LANGUAGES]; /* by form; or KL_UNSEEN or KL_WANTED */
    size_t all_known[KL_MOST_LANGUAGES]; /* the first so many forms have their lexemes */
    kl_stemming stemming;
    kl_wordnet *wordnet;
} kl_lexicon;

/* Does nothing unless `stemming` needs it. */
bool kl_lexicon_load_wordnet(kl_lexicon *lexicon, kl_stemming stemming, kl_error *error);

/* Fills `facts` for every form, and forgets the lexemes if they were made another way. */
bool kl_lexicon_update(kl_lexicon *lexicon, kl_stemming stemming, int threads, kl_error *error);

/* Makes lexeme_of[language] as long as the forms. Its first entry can be read even without any. */
bool kl_lexicon_open(kl_lexicon *lexicon, int language);

/* Asks for a form's lexeme in an opened language. Threads may ask at once. True if it is new. */
static inline bool kl_lexicon_want(kl_lexicon *lexicon, int language, uint32_t form) {
    uint32_t *lexeme = &lexicon->lexeme_of[language].items[form];
    if (__atomic_load_n(lexeme, __ATOMIC_RELAXED) < KL_WANTED)
        return false;
    __atomic_store_n(lexeme, KL_WANTED, __ATOMIC_RELAXED);
    return true;
}

/* Asks for every form that lacks a lexeme. True if there is one. */
bool kl_lexicon_want_all(kl_lexicon *lexicon, int language);

/* Finds the lexemes that were asked for. False when out of memory. */
bool kl_lexicon_resolve(kl_lexicon *lexicon, int language, int threads, kl_arena *arena);

static inline kl_kind kl_lexeme_kind(const kl_lexicon *lexicon, uint32_t lexeme) {
    return (kl_kind)kl_strings_get(&lexicon->lexemes, lexeme).bytes[0];
}

/* Forgets the forms and lexemes, but not WordNet. */
void kl_lexicon_clear(kl_lexicon *lexicon);
void kl_lexicon_free(kl_lexicon *lexicon);

#endif
