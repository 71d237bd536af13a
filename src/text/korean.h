/* Korean writes a noun and its particles, or the verb "to do" after it, as one word. */
#ifndef KL_KOREAN_H
#define KL_KOREAN_H

#include "base/common.h"

/* The bytes of the last such ending; else 0. A stem can afford to lose a syllable that only looks
 * like a particle, since all forms of the word lose it. A label cannot, and asks for `surely`. */
size_t kl_korean_particle_length(klynge_text word, bool surely);

#endif
