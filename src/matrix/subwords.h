/* Parts that different words share, where stems fall short: the start of "photo" and "photography"
 * or of two German compounds, and each character of a Chinese word. */
#ifndef KL_SUBWORDS_H
#define KL_SUBWORDS_H

#include "matrix/sparse.h"
#include "text/corpus.h"

enum { KL_MOST_SUBWORDS = 4 };

/* A row for each term, with the subwords that it shares with another. `*frequencies` gets, for each
 * subword, the sum of its terms' frequencies. */
kl_matrix kl_subwords(kl_arena *arena, const kl_corpus *corpus, const uint32_t **frequencies);

#endif
