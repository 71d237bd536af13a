/* The thesis's paragraph filter (6.6.3): a block is kept if it has 40 words or more, of which 60%
 * are in the dictionary. */
#ifndef KL_PROSE_H
#define KL_PROSE_H

#include "base/buffer.h"
#include "text/dictionary.h"

/* Appends the blocks that pass. In any text, an empty line sets blocks apart. */
void kl_put_prose(kl_buffer *out, const kl_dictionary *dictionary, klynge_text text);

#endif
