/* Written words to terms, and terms to the table that finds the forms of one word. */
#ifndef KL_INDEX_WORDS_H
#define KL_INDEX_WORDS_H

#include "text/stem.h"

/* The folded word, or the folded start of an overlong one. It may be empty. */
void kl_term_of(klynge_text written, kl_word *term);

/* The stem is valid until `room` is used again. */
klynge_text kl_stem_of(kl_stem_rules *rules, klynge_text term, kl_buffer *room);

/* The key of term `number` in a table of stems. */
uint64_t kl_stem_key(kl_stem_rules *rules, klynge_text term, uint32_t number, kl_buffer *room);

/* Sorts a table's keys. False when out of memory. */
bool kl_sort_keys(uint64_t *keys, uint32_t count);

#endif
