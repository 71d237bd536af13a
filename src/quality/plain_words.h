/* Words as the measures see them: runs of letters, digits and '_', in lower case.
 *
 * This is apart from src/text on purpose: a change to the tokens or stems must not move the
 * yardstick that it is judged by.
 */
#ifndef KL_PLAIN_WORDS_H
#define KL_PLAIN_WORDS_H

#include "base/buffer.h"
#include "base/common.h"

/* Appends " one two ": a search for one such string in another matches whole words only. In a
 * script that is written without spaces, each character is a word. */
void kl_phrase_words(kl_buffer *words, klynge_text text);

/* Whether one of the label's first five words is in the description and not in the query. Words
 * are compared by their first five letters. Sets `*failed` when out of memory. */
bool kl_label_names(const char *label, const char *description, const char *query, bool *failed);

#endif
