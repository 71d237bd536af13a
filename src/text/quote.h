/* A few rows from all ranks, on every rank. Labels are read from these, so that the rules for
 * labels know nothing of teams. */
#ifndef KL_QUOTE_H
#define KL_QUOTE_H

#include "text/corpus.h"

/* `rows` are this rank's, in any order. The quoted corpus has no team. Its rows keep their order
 * and their numbers, and the shared terms theirs and their frequencies; the other terms are
 * numbered by first appearance. It adds words to the lexicon, and has no first places. */
bool kl_quote_rows(kl_corpus *quoted, const kl_corpus *corpus, const uint32_t *rows, uint32_t count,
                   kl_arena *arena);

#endif
