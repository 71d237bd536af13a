#include "index/store/postings.h"

enum { WIDEST = 32 };

static size_t packed_size(uint32_t count, uint32_t width) {
    return ((size_t)count * width + 7) / 8;
}

/* ---- Writing ---- */

static uint8_t *pack_column(uint8_t *out, const uint32_t *values, uint32_t count) {
    uint32_t all = 0;
    for (uint32_t i = 0; i < count; i++)
        all |= values[i];
    uint32_t width = all ? WIDEST - (uint32_t)__builtin_clz(all) : 0;
    *out++ = (uint8_t)width;
    uint64_t bits = 0;
    uint32_t held = 0;
    for (uint32_t i = 0; i < count; i++) {
        bits |= (uint64_t)values[i] << held;
        held += width;
        memcpy(out, &bits, sizeof bits);
        out += held / 8;
        bits >>= held / 8 * 8;
        held %= 8;
    }
    *out = (uint8_t)bits;
    return out + (held > 0);
}

static void put_block(kl_packer *packer, kl_buffer *blocks) {
    uint8_t block[2 * KL_LONGEST_VARINT + KL_COLUMNS + sizeof packer->columns + sizeof(uint64_t)];
    uint64_t absent = 0;
    uint64_t size = 0;
    for (uint32_t i = 0; i < packer->count; i++) {
        absent += packer->columns[KL_GAPS][i];
        size += packer->columns[KL_SIZES][i];
    }
    uint8_t *out = kl_put_varint(kl_put_varint(block, absent), size);
    for (int column = 0; column < KL_COLUMNS; column++)
        out = pack_column(out, packer->columns[column], packer->count);
    kl_put(blocks, block, (size_t)(out - block));
    packer->count = 0;
}

void kl_pack_posting(kl_packer *packer, uint32_t document, uint32_t count, uint32_t size,
                     kl_buffer *blocks) {
    packer->columns[KL_GAPS][packer->count] = document - packer->next;
    packer->columns[KL_COUNTS][packer->count] = count - 1;
    packer->columns[KL_SIZES][packer->count] = size;
    packer->next = document + 1;
    if (++packer->count == KL_POSTING_RUN)
        put_block(packer, blocks);
}

void kl_finish_postings(kl_packer *packer, kl_buffer *blocks) {
    if (packer->count)
        put_block(packer, blocks);
    packer->next = 0;
}

/* ---- Reading ---- */

void kl_open_postings(kl_postings *postings, const kl_segment *segment, const kl_term_entry *term,
                      kl_error *error) {
    const uint8_t *blocks = kl_segment_read(segment, term->occurrences + term->occurrences_size,
                                            term->blocks_size, error);
    memset(postings, 0, offsetof(kl_postings, documents));
    postings->segment = segment;
    postings->error = error;
    postings->term_length = (uint32_t)term->word.length;
    postings->occurrences_end = term->occurrences;
    if (blocks) {
        postings->blocks = (kl_bytes){blocks, blocks + term->blocks_size, false};
        postings->unread = term->documents;
    }
}

static bool give_up(kl_postings *postings) {
    postings->unread = postings->count = postings->end = 0;
    return kl_fail_damaged(postings->error, postings->segment->path, "a block is malformed");
}

bool kl_next_block(kl_postings *postings) {
    if (!postings->unread)
        return false;
    kl_bytes *bytes = &postings->blocks;
    uint32_t count = KL_MIN(postings->unread, KL_POSTING_RUN);
    uint64_t absent = kl_take_varint(bytes);
    uint64_t size = kl_take_varint(bytes);
    for (int column = 0; column < KL_COLUMNS; column++) {
        uint64_t width = kl_take_varint(bytes);
        bytes->overrun |= width > WIDEST;
        postings->columns[column] =
            (kl_column){kl_take_bytes(bytes, packed_size(count, (uint32_t)width)), (uint32_t)width};
    }
    if (bytes->overrun || absent > KL_MOST_DOCUMENTS ||
        postings->end + absent + count > postings->segment->entry.documents)
        return give_up(postings);
    postings->unread -= count;
    postings->count = count;
    postings->first = postings->end;
    postings->end += (uint32_t)absent + count;
    postings->occurrences = postings->occurrences_end;
    postings->occurrences_end += size;
    postings->at = 0;
    postings->unpacked = postings->placed = false;
    return true;
}

/* Eight values of up to eight bits begin on a byte and come with one load. */
KL_VECTORISED void kl_unpack_column(const kl_postings *postings, int column, uint32_t *values) {
    typedef uint64_t wide_lanes __attribute__((vector_size(8 * sizeof(uint64_t))));
    typedef uint32_t lanes __attribute__((vector_size(8 * sizeof(uint32_t))));
    kl_column packed = postings->columns[column];
    uint32_t count = postings->count;
    if (packed.width > 8) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = kl_column_value(packed, i);
        return;
    }
    wide_lanes shifts = (wide_lanes){0, 1, 2, 3, 4, 5, 6, 7} * packed.width;
    for (uint32_t i = 0; i < count; i += 8, packed.bits += packed.width) {
        uint64_t bits = 0;
        memcpy(&bits, packed.bits, sizeof bits);
        lanes eight = __builtin_convertvector(bits >> shifts, lanes) & ((1U << packed.width) - 1);
        memcpy(values + i, &eight, sizeof eight);
    }
}

bool kl_unpack_block(kl_postings *postings) {
    uint32_t *documents = postings->documents;
    uint32_t count = postings->count;
    kl_unpack_column(postings, KL_GAPS, documents);
    uint64_t absent = postings->first; /* apart from `i`, so that a round waits for one addition */
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        absent += documents[i];
        documents[i] = (uint32_t)absent + i;
    }
    memset(documents + count, 0xFF, KL_SEEK_STEP * sizeof *documents);
    postings->unpacked = true;
    return absent + count == postings->end || give_up(postings);
}

bool kl_seek_block(kl_postings *postings, uint32_t document) {
    while (document >= postings->end)
        if (!kl_next_block(postings))
            return false;
    return kl_unpack_block(postings);
}

KL_VECTORISED void kl_place_block(kl_postings *postings) {
    uint32_t sizes[KL_POSTING_RUN];
    kl_unpack_column(postings, KL_SIZES, sizes);
    uint32_t count = postings->count;
    uint64_t size =
        KL_OCCURRENCE_PADDING; /* there is always room for it, in the footer if need be */
    for (uint32_t i = 0; i < count; i++)
        size += sizes[i];
    const uint8_t *place =
        kl_segment_read(postings->segment, postings->occurrences, size, postings->error);
    if (!place) {
        place = postings->segment->map;
        memset(sizes, 0, sizeof sizes);
    }
    postings->places[0] = place;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++)
        postings->places[i + 1] = place += sizes[i];
    postings->placed = true;
}
