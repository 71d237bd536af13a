/* Whether a word is a function word, filler, a number, an address, or one that can name a topic. */
#ifndef KL_KIND_H
#define KL_KIND_H

#include "text/lexicon.h"

/* `word` is folded, and has neither optional marks nor attached words. */
kl_kind kl_kind_of(klynge_text word, klynge_text written, int language);

/* The same under the first rules of stemming. */
kl_kind kl_first_kind_of(klynge_text word, klynge_text written, int language);

#endif
