/* The first and the last word of a label. */
#ifndef KL_EDGES_H
#define KL_EDGES_H

#include "text/language.h"

/* Takes off, in place, what grammar attaches at either end of a label: "l'", "'s", a particle. */
void kl_trim_label(char *label, int main_language);

/* Whether readers would take the word for a function word, though its text was not found to be in
 * that language. They know the main language's, and those of the others that are `present` unless
 * English has the word too or it is part of a name: "Los Angeles". */
bool kl_reads_as_stop_word(klynge_text written, int main_language, kl_language_set present,
                           bool alone);

#endif
