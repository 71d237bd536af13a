#include "input/inflater.h"

void kl_inflater_start(kl_inflater *inflater, uint32_t wrapper, klynge_text packed) {
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = wrapper;
    inflater->packed = packed;
}

bool kl_inflate_step(kl_inflater *inflater, kl_buffer *out) {
    struct inflate_state *state = &inflater->state;
    out->failed = out->failed || !KL_RESERVE(out, KL_INFLATE_STEP + 1);
    if (out->failed)
        return false;
    if (kl_inflater_is_at_end(inflater) && inflater->packed.length)
        isal_inflate_reset(state);
    uint32_t given = (uint32_t)KL_MIN(inflater->packed.length, INT32_MAX);
    state->next_in = (uint8_t *)inflater->packed.bytes;
    state->avail_in = given;
    state->next_out = (uint8_t *)out->items + out->count;
    state->avail_out = KL_INFLATE_STEP;
    bool sound = isal_inflate(state) == ISAL_DECOMP_OK;
    /* At the end of a member, ISA-L gives back bytes that it had read ahead. */
    inflater->packed.bytes = (const char *)state->next_in;
    inflater->packed.length += (size_t)state->avail_in - given;
    out->count += sound ? KL_INFLATE_STEP - state->avail_out : 0;
    return sound;
}
