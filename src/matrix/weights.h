/* The matrix of rows against terms. */
#ifndef KL_WEIGHTS_H
#define KL_WEIGHTS_H

#include "matrix/sparse.h"
#include "phrase/phrases.h"

/* With n the count of a term in a row, and idf = log((1 + rows) / rows with the term). */
typedef enum {
    KL_LOG_TF_IDF,      /* (1 + log n) idf */
    KL_LOG_TF_ROOT_IDF, /* (1 + log n) sqrt(idf) */
    KL_SMART,           /* (1 + log(1 + log n)) idf: thesis 2.3 */
    KL_TF_IDF,          /* n idf */
    KL_TF,              /* n */
} kl_weighting;

typedef struct {
    kl_weighting weighting;
    float supporting;   /* the factor for weak words and numbers */
    float query;        /* and for the words of the query */
    float subwords;     /* and for the parts that different words share */
    float hint;         /* what a word of a URL counts for */
    float beside_query; /* what a word next to one of the query counts for in addition */
    float unshared;     /* the part of its square that a word of one row adds to the row's length */
    bool needs_topic;   /* a row whose text shares no topical word with another gets no cells */
    uint32_t most_columns; /* for terms, the most frequent; 0 for all that are shared */
    uint32_t most_terms;   /* kept of each row, the heaviest; 0 for all */
} kl_recipe;

/* The columns of a matrix: the first terms, then any subwords. */
typedef struct {
    uint32_t terms, count;
    float *weights;      /* by column */
    float *term_weights; /* for every term, those without a column too */
    kl_matrix subwords;  /* by term: its subwords, counted from 0. No rows if there are none. */
} kl_columns;

/* A column for each shared term and, if the recipe has them, each shared subword. */
kl_columns kl_find_columns(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe);

/* A column for every term. */
kl_columns kl_columns_for_all_terms(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe);

/* Rows have length 1, less what `unshared` takes, or no cells. */
kl_matrix kl_weigh(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe,
                   const kl_columns *columns, int threads);

/* The two together. */
kl_matrix kl_term_matrix(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe, int threads);

/* A row for each chosen phrase, with its count in each row of the corpus that holds it. */
kl_matrix kl_phrase_rows(kl_arena *arena, const kl_phrases *phrases, const uint32_t *chosen,
                         uint32_t count, uint32_t corpus_rows);

#endif
