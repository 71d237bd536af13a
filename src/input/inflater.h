/* Deflated data to plain, a step at a time, by ISA-L. */
#ifndef KL_INFLATER_H
#define KL_INFLATER_H

#include <isa-l/igzip_lib.h>

#include "base/buffer.h"
#include "base/common.h"

enum { KL_INFLATE_STEP = 64 << 10 };

typedef struct {
    klynge_text packed; /* what is not yet taken; give it more once it is empty */
    struct inflate_state state;
} kl_inflater;

/* `wrapper` is ISAL_GZIP, ISAL_ZLIB, or ISAL_DEFLATE for none. */
void kl_inflater_start(kl_inflater *inflater, uint32_t wrapper, klynge_text packed);

/* Appends at most a step. What follows the end of a gzip member is read as the next one. False if
 * the data is damaged, or with `out->failed` when out of memory. */
bool kl_inflate_step(kl_inflater *inflater, kl_buffer *out);

static inline bool kl_inflater_is_at_end(const kl_inflater *inflater) {
    return inflater->state.block_state == ISAL_BLOCK_FINISH;
}

/* Has all that it was given come out? */
static inline bool kl_inflater_is_drained(const kl_inflater *inflater) {
    return !inflater->packed.length &&
           (inflater->state.avail_out || kl_inflater_is_at_end(inflater));
}

#endif
