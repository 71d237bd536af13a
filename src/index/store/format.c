#include "index/store/format.h"

#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tables are read where they are mapped");
_Static_assert(sizeof(kl_commit_head) == 32 && sizeof(kl_segment_entry) == 40 &&
                   sizeof(kl_footer) == 80 && sizeof(kl_record_head) == 24,
               "these are stored as they stand");

uint32_t kl_key_hash(klynge_text text) {
    return (uint32_t)XXH3_64bits(text.bytes, text.length);
}

uint32_t kl_page_checksum(const void *bytes, size_t length, uint64_t salt, uint64_t page) {
    return (uint32_t)(XXH3_64bits(bytes, length) + salt + page);
}
