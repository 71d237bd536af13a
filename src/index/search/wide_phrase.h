/* kl_count_phrases() with AVX2.
 *
 * Plain decoding waits for each varint's length before it can read the next, and cannot foresee the
 * end of a document's short list. Here a word's lists are joined into one, whose offsets carry
 * their document in the top bits.
 */
#ifndef KL_WIDE_PHRASE_H
#define KL_WIDE_PHRASE_H

#include "base/arena.h"
#include "index/search/places.h"

#ifdef __x86_64__
#define KL_HAS_AVX2 __builtin_cpu_supports("avx2")
#else
#define KL_HAS_AVX2 false
#endif

/* Only with KL_HAS_AVX2, and for two words or more. False if a word stands too far into its
 * document, at about 64 MiB. Finds none if `arena` fails. */
bool kl_count_phrases_wide(kl_arena *arena, kl_phrase_batch *batch);

#endif
