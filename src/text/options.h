/* How a run reads its text. */
#ifndef KL_TEXT_OPTIONS_H
#define KL_TEXT_OPTIONS_H

#include "text/lexicon.h"

typedef KL_VECTOR(char *) kl_entries;

typedef enum { KL_NUMBERS_IN_PHRASES, KL_NUMBERS_KEPT, KL_NUMBERS_DROPPED } kl_numbers;

typedef struct {
    char *language; /* any that is not a language's name has it found for each document */
    const kl_language *main_language; /* that of a document which shows none; NULL to find it */
    kl_stemming stemming;
    kl_numbers numbers;
    char *query;
    kl_entries stop_words;
    kl_entries synonyms;      /* "sofa,couch" */
    kl_entries field_weights; /* "title=2" */
} kl_text_options;

#endif
