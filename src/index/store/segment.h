/* One file of an index, mapped and never changed. Threads may share it.
 *
 * Every read goes through kl_segment_read(), which checks the bounds, and each page against its
 * checksum the first time. So opening costs the same for any size, and damage is never believed.
 */
#ifndef KL_SEGMENT_H
#define KL_SEGMENT_H

#include "base/bitset.h"
#include "base/error.h"
#include "index/store/format.h"

typedef struct {
    kl_segment_entry entry;
    uint64_t *deleted; /* a bit set */
    uint32_t live;     /* documents that are not deleted */
    uint32_t base;     /* its first document's number in the whole index; a multiple of 64 */

    char *path;
    const uint8_t *map;
    size_t map_size;
    uint8_t *verified; /* by page */
    kl_footer footer;
} kl_segment;

#define KL_SEGMENT_NAME "%06llu.segment"

/* NULL when out of memory. */
char *kl_segment_path(const char *folder, uint64_t number);

/* `deleted` is the stored bit set, or NULL for none. Close the segment after a failure too. */
bool kl_segment_open(kl_segment *segment, const char *folder, kl_segment_entry entry,
                     const void *deleted, kl_error *error);
void kl_segment_close(kl_segment *segment);

/* Takes the mapped pages out of the process's memory; they come back when they are read. */
void kl_segment_unload(const kl_segment *segment);

static inline bool kl_fail_damaged(kl_error *error, const char *path, const char *cause) {
    kl_fail(error, KLYNGE_DAMAGED, "%s: the index is damaged: %s", path, cause);
    return false;
}

/* The slow path of kl_segment_read(), for pages that are not known to be sound. */
const void *kl_segment_verify(const kl_segment *segment, uint64_t offset, uint64_t length,
                              kl_error *error);

/* NULL after a failure. Eight more bytes may be loaded, though not believed. */
KL_INLINE const void *kl_segment_read(const kl_segment *segment, uint64_t offset, uint64_t length,
                                      kl_error *error) {
    uint64_t page = offset / KL_PAGE_SIZE;
    bool known =
        page + 2 < segment->entry.size / KL_PAGE_SIZE && length <= KL_PAGE_SIZE &&
        __atomic_load_n(&segment->verified[page], __ATOMIC_RELAXED) &
            __atomic_load_n(&segment->verified[(offset + length) / KL_PAGE_SIZE], __ATOMIC_RELAXED);
    return known ? segment->map + offset : kl_segment_verify(segment, offset, length, error);
}

/* An item of a table of 64-bit numbers; 0 after a failure. */
KL_INLINE uint64_t kl_table_item(const kl_segment *segment, uint64_t table, uint32_t index,
                                 kl_error *error) {
    const uint64_t *item =
        kl_segment_read(segment, table + index * sizeof *item, sizeof *item, error);
    return item ? *item : 0;
}

/* An ascending table of keys: the segment's from `start` on, unless `made` takes its place. */
typedef struct {
    const kl_segment *segment;
    uint64_t start;
    const uint64_t *made;
    uint32_t count;
    kl_error *error;
} kl_keys;

/* Above any key at the end of the table, and after a failure. */
uint64_t kl_key_at(const kl_keys *keys, uint32_t index);

/* The first index whose hash is `hash` or more. */
uint32_t kl_first_key(const kl_keys *keys, uint32_t hash);

static inline bool kl_key_has(uint64_t key, uint32_t hash) {
    return key != UINT64_MAX && key >> 32 == hash;
}

/* ---- Tables with an item for each document, read whole; NULL after a failure ---- */

static inline const uint32_t *kl_segment_lengths(const kl_segment *segment, kl_error *error) {
    return kl_segment_read(segment, segment->footer.lengths,
                           segment->entry.documents * sizeof(uint32_t), error);
}

static inline const uint64_t *kl_segment_hashes(const kl_segment *segment, kl_error *error) {
    return kl_segment_read(segment, segment->footer.hashes,
                           segment->entry.documents * sizeof(uint64_t), error);
}

/* ---- Terms, numbered in byte order ---- */

typedef struct {
    klynge_text word;
    uint32_t documents; /* deleted ones included */
    uint64_t occurrences, occurrences_size;
    uint64_t blocks_size; /* the blocks follow the occurrences */
} kl_term_entry;

bool kl_read_term(const kl_segment *segment, uint32_t term, kl_term_entry *entry, kl_error *error);

/* False if the word is absent, or after a failure. */
bool kl_find_term(const kl_segment *segment, klynge_text word, kl_term_entry *entry,
                  kl_error *error);

static inline int kl_compare_words(klynge_text a, klynge_text b) {
    int order = memcmp(a.bytes, b.bytes, KL_MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

#endif
