/* A site's name on each of its pages is not a topic. */
#ifndef KL_SITES_H
#define KL_SITES_H

#include "text/corpus.h"

/* Finds what the titles of one site repeat beyond a dash or a bar, as in "Oak care | Garden Daily".
 * A word that mostly stands nowhere else becomes KL_WEAK, and so does one that is mostly found on
 * the host that it names. */
void kl_weaken_site_names(kl_corpus *corpus, int threads, kl_arena *arena);

#endif
