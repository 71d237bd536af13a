/* What the user says about words: the query, further stop words, synonyms and field weights. */
#ifndef KL_STEERING_H
#define KL_STEERING_H

#include "text/corpus.h"

typedef struct {
    const uint32_t *lexemes;
    uint32_t length;
    uint32_t meaning; /* the lexeme that stands for all of its group */
    uint32_t next;    /* another synonym that begins with the same word, no longer than this */
} kl_synonym;

typedef struct {
    kl_documents *notes; /* the query, then each stop word, then each synonym */
    uint32_t first_synonym;
    kl_synonym *synonyms;
    uint32_t *synonym_at; /* by first lexeme; NULL without synonyms */
    uint32_t continuation;
} kl_steering;

/* Tokenizes the options' words, which may add forms to the lexicon. */
bool kl_steering_read(kl_steering *steering, kl_documents *notes, const kl_text_options *options,
                      kl_error *error);

/* Asks for the lexemes of those words. True if any is new. */
bool kl_steering_want(const kl_steering *steering, kl_lexicon *lexicon, int language);

/* Once the lexemes are known, in each language present. May add lexemes. */
bool kl_steering_link_synonyms(kl_steering *steering, kl_lexicon *lexicon,
                               const kl_text_options *options, kl_language_set present,
                               kl_arena *arena);

/* Rewrites a row of lexemes that ends with a break. */
void kl_steering_apply_synonyms(const kl_steering *steering, uint32_t *items, uint32_t count);

/* Sets the corpus's kinds; `term_of` is by lexeme, KL_NONE for an absent one. */
void kl_steering_mark(const kl_steering *steering, kl_corpus *corpus, const uint32_t *term_of,
                      const kl_text_options *options);

/* Sets what the corpus knows of its documents' fields. */
void kl_weigh_fields(kl_corpus *corpus, const kl_text_options *options, kl_arena *arena);

/* Splits "title=2". False if it is not a name and a weight from 0 to 100. */
bool kl_parse_field_weight(const char *entry, klynge_text *name, float *weight);

#endif
