/* Writing a parcel for another rank of the same program, and reading it there. */
#ifndef KL_WIRE_H
#define KL_WIRE_H

#include "base/buffer.h"
#include "base/team.h"

static inline void kl_pack_number(kl_buffer *out, uint32_t number) {
    kl_put(out, &number, sizeof number);
}

static inline void kl_pack_text(kl_buffer *out, klynge_text text) {
    kl_pack_number(out, (uint32_t)text.length);
    kl_put(out, text.bytes, text.length);
}

/* A failure of the buffer becomes the arena's, and so the team's. */
static inline kl_parcel kl_parcel_of(const kl_buffer *packed, kl_arena *arena) {
    arena->failed |= packed->failed;
    return (kl_parcel){packed->items, packed->count};
}

/* Takes bytes from the front of a parcel. They may lie at any address. */
static inline const char *kl_unpack(kl_parcel *in, size_t size) {
    char *bytes = in->bytes;
    *in = (kl_parcel){bytes + size, in->size - size};
    return bytes;
}

static inline uint32_t kl_unpack_number(kl_parcel *in) {
    uint32_t number = 0;
    memcpy(&number, kl_unpack(in, sizeof number), sizeof number);
    return number;
}

static inline klynge_text kl_unpack_text(kl_parcel *in) {
    size_t length = kl_unpack_number(in);
    return (klynge_text){kl_unpack(in, length), length};
}

#endif
