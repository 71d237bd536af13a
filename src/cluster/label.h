/* The rules that every label obeys, whichever algorithm proposes it. */
#ifndef KL_LABEL_H
#define KL_LABEL_H

#include "cluster/spelling.h"

/* How well a phrase reads as a name, whatever documents it stands for: its fields' weight at best,
 * and 0 where it is ruled out. Fragments, filler at either end and great length count against it.
 */
float kl_readability(const kl_corpus *corpus, const kl_phrase *phrase);

/* Makes `phrase` the next label of `group`, a child of `level->parent`, unless it is banned,
 * repeats a sibling's, adds nothing to the labels above, or shares a word with the group's own. */
bool kl_offer_label(const kl_job *job, const kl_level *level, kl_group *group,
                    const kl_phrase *phrase, const uint64_t *rows);

/* For a group that shares no fitting phrase: the best few words of one of the first `rows`. */
bool kl_label_from_text(const kl_job *job, const kl_level *level, kl_group *group, kl_vector rows);

/* Makes the heaviest of `terms` the group's words, as the first of `rows` write them. */
void kl_give_words(const kl_job *job, kl_group *group, kl_vector terms, kl_vector rows);

#endif
