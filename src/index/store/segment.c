#include "index/store/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "text/fold.h"

static uint64_t page_count(uint64_t size) {
    return size / KL_PAGE_SIZE + (size % KL_PAGE_SIZE != 0);
}

static bool verify_page(const kl_segment *segment, uint64_t page, kl_error *error) {
    uint64_t start = page * KL_PAGE_SIZE;
    size_t length = KL_MIN(KL_PAGE_SIZE, segment->entry.size - start);
    const uint32_t *checksums = (const uint32_t *)(segment->map + segment->entry.size);
    if (kl_page_checksum(segment->map + start, length, segment->entry.salt, page) !=
        checksums[page])
        return kl_fail(error, KLYNGE_DAMAGED,
                       "%s: the index is damaged: the %zu bytes at %llu fail their checksum",
                       segment->path, length, (unsigned long long)start);
    __atomic_store_n(&segment->verified[page], 1, __ATOMIC_RELAXED);
    return true;
}

static bool verify(const kl_segment *segment, uint64_t offset, uint64_t length, kl_error *error) {
    for (uint64_t page = offset / KL_PAGE_SIZE; page * KL_PAGE_SIZE < offset + length; page++)
        if (!__atomic_load_n(&segment->verified[page], __ATOMIC_RELAXED) &&
            !verify_page(segment, page, error))
            return false;
    return true;
}

const void *kl_segment_verify(const kl_segment *segment, uint64_t offset, uint64_t length,
                              kl_error *error) {
    uint64_t limit = segment->entry.size - sizeof(kl_footer);
    if (offset > limit || length > limit - offset) {
        kl_fail_damaged(error, segment->path, "an offset leads out of the file");
        return NULL;
    }
    return verify(segment, offset, length, error) ? segment->map + offset : NULL;
}

/* ---- Opening ---- */

char *kl_segment_path(const char *folder, uint64_t number) {
    kl_buffer path = {0};
    kl_put_format(&path, "%s/" KL_SEGMENT_NAME, folder, (unsigned long long)number);
    return path.items;
}

static bool map_open_file(kl_segment *segment, int file, kl_error *error) {
    uint64_t size = segment->entry.size;
    struct stat status;
    if (fstat(file, &status) || size > (uint64_t)status.st_size || size % 8 ||
        size < KL_MAGIC_SIZE + sizeof(kl_footer) ||
        size + page_count(size) * sizeof(uint32_t) != (uint64_t)status.st_size)
        return kl_fail_damaged(error, segment->path, "the file has the wrong size");
    void *map = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, file, 0);
    if (map == MAP_FAILED)
        return kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot map: %s", segment->path,
                       strerror(errno));
    segment->map = map;
    segment->map_size = (size_t)status.st_size;
    return true;
}

static bool map_file(kl_segment *segment, kl_error *error) {
    int file = open(segment->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 && errno == ENOENT)
        return kl_fail_damaged(error, segment->path, "the file is missing");
    if (file < 0)
        return kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot read: %s", segment->path,
                       strerror(errno));
    bool mapped = map_open_file(segment, file, error);
    close(file);
    return mapped;
}

static bool holds_table(const kl_segment *segment, uint64_t start, uint64_t count, size_t size) {
    return start % 8 == 0 && start <= segment->entry.size &&
           count <= (segment->entry.size - start) / size;
}

static bool read_footer(kl_segment *segment, kl_error *error) {
    const kl_footer *footer = &segment->footer;
    uint64_t start = segment->entry.size - sizeof *footer;
    uint64_t documents = segment->entry.documents;
    if (!verify(segment, start, sizeof *footer, error))
        return false;
    memcpy(&segment->footer, segment->map + start, sizeof *footer);
    bool sound = footer->term_count < KL_NONE && !footer->language[KL_CODE_SIZE - 1] &&
                 holds_table(segment, footer->record_starts, documents + 1, sizeof(uint64_t)) &&
                 holds_table(segment, footer->hashes, documents, sizeof(uint64_t)) &&
                 holds_table(segment, footer->ids, documents, sizeof(uint64_t)) &&
                 holds_table(segment, footer->lengths, documents, sizeof(uint32_t)) &&
                 holds_table(segment, footer->stems, footer->term_count, sizeof(uint64_t)) &&
                 holds_table(segment, footer->term_starts, footer->term_count, sizeof(uint32_t)) &&
                 holds_table(segment, footer->dictionary, 0, 1);
    return sound || kl_fail_damaged(error, segment->path, "a table lies outside the file");
}

bool kl_segment_open(kl_segment *segment, const char *folder, kl_segment_entry entry,
                     const void *deleted, kl_error *error) {
    *segment = (kl_segment){.entry = entry, .path = kl_segment_path(folder, entry.number)};
    if (!segment->path)
        return kl_fail_memory(error);
    if (!map_file(segment, error))
        return false;
    size_t words = kl_bitset_words((uint32_t)entry.documents);
    segment->verified = calloc(page_count(entry.size), 1);
    segment->deleted = calloc(words + 1, sizeof *segment->deleted);
    if (!segment->verified || !segment->deleted)
        return kl_fail_memory(error);
    if (deleted)
        memcpy(segment->deleted, deleted, words * sizeof *segment->deleted);
    if (segment->deleted[entry.documents / 64] >> entry.documents % 64)
        return kl_fail_damaged(error, segment->path, "a deleted document never was");
    segment->live =
        (uint32_t)entry.documents - kl_bitset_shared(segment->deleted, segment->deleted, words);
    return read_footer(segment, error);
}

void kl_segment_close(kl_segment *segment) {
    if (segment->map)
        munmap((void *)segment->map, segment->map_size);
    free(segment->verified);
    free(segment->deleted);
    free(segment->path);
    *segment = (kl_segment){0};
}

void kl_segment_unload(const kl_segment *segment) {
    madvise((void *)segment->map, segment->map_size, MADV_DONTNEED);
}

/* ---- Tables ---- */

uint64_t kl_key_at(const kl_keys *keys, uint32_t index) {
    if (index >= keys->count || keys->error->status)
        return UINT64_MAX;
    return keys->made ? keys->made[index]
                      : kl_table_item(keys->segment, keys->start, index, keys->error);
}

uint32_t kl_first_key(const kl_keys *keys, uint32_t hash) {
    uint32_t low = 0;
    for (uint32_t high = keys->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (kl_key_at(keys, middle) < kl_table_key(hash, 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- Terms ---- */

bool kl_read_term(const kl_segment *segment, uint32_t term, kl_term_entry *entry, kl_error *error) {
    const kl_footer *footer = &segment->footer;
    if (term >= footer->term_count)
        return kl_fail_damaged(error, segment->path, "a term's number is too high");
    const uint32_t *starts = kl_segment_read(segment, footer->term_starts + term * sizeof *starts,
                                             2 * sizeof *starts, error);
    uint32_t size = starts ? starts[1] - starts[0] : 0;
    const uint8_t *stored =
        starts ? kl_segment_read(segment, footer->dictionary + starts[0], size, error) : NULL;
    if (!stored)
        return false;
    kl_bytes bytes = {stored, stored + size, false};
    uint64_t documents = kl_take_varint(&bytes);
    entry->documents = (uint32_t)documents;
    entry->occurrences = kl_take_varint(&bytes);
    entry->occurrences_size = kl_take_varint(&bytes);
    entry->blocks_size = kl_take_varint(&bytes);
    entry->word = (klynge_text){(const char *)bytes.at, (size_t)(bytes.end - bytes.at)};
    bool sound = entry->word.length && entry->word.length <= sizeof((kl_word){0}.bytes) &&
                 documents && documents <= segment->entry.documents;
    return sound || kl_fail_damaged(error, segment->path, "a term's entry is malformed");
}

bool kl_find_term(const kl_segment *segment, klynge_text word, kl_term_entry *entry,
                  kl_error *error) {
    for (uint32_t low = 0, high = (uint32_t)segment->footer.term_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (!kl_read_term(segment, middle, entry, error))
            return false;
        int order = kl_compare_words(entry->word, word);
        if (!order)
            return true;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}
