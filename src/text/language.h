/* The languages, and the words that each treats specially. */
#ifndef KL_LANGUAGE_H
#define KL_LANGUAGE_H

#include "base/strings.h"

enum { KL_ENGLISH, KL_CHINESE, KL_TURKISH, KL_FRENCH, KL_MOST_LANGUAGES = 64 };

typedef struct {
    const char *code, *name;
    const char *snowball; /* the name of its stemmer, or NULL */
} kl_language;

extern const kl_language kl_languages[];

/* By code or name, in any case; -1 for an unknown one. */
int kl_language_named(const char *name);

/* A set of languages, one bit each. */
typedef uint64_t kl_language_set;

static inline kl_language_set kl_only(int language) {
    return (kl_language_set)1 << language;
}

/* A file of src/text/words, with one space between words. The table ends with a NULL name. */
typedef struct {
    const char *name, *words;
} kl_word_list;

extern const kl_word_list kl_word_lists[];

/* A stop word is a function word. A weak word can be part of a label but names no topic. */
typedef struct {
    kl_language_set stop_in, weak_in;
} kl_listing;

typedef struct {
    kl_strings words;
    KL_VECTOR(kl_listing) listings;
} kl_word_table;

bool kl_word_table_load(kl_word_table *table);
kl_listing kl_word_table_find(const kl_word_table *table, klynge_text folded);
void kl_word_table_free(kl_word_table *table);

#endif
