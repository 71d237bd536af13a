/* A commit and then its first segment, without their checksums. These are added here, so that the
 * parsers see every change. The index is searched, listed, checked, added to and merged. */
#include "harness.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "index/store/format.h"

/* The linker sends the library's calls here. AddressSanitizer guards the heap, but no mapping. */
void *__wrap_mmap(void *place, size_t size, int rights, int flags, int file, off_t offset);
int __wrap_munmap(void *memory, size_t size);
int __wrap_madvise(void *memory, size_t size, int advice);
int __wrap_fsync(int file);

void *__wrap_mmap(void *place, size_t size, int rights, int flags, int file, off_t offset) {
    (void)place, (void)rights, (void)flags;
    void *copy = malloc(size);
    REQUIRE(pread(file, copy, size, offset) == (ssize_t)size);
    return copy;
}

int __wrap_munmap(void *memory, size_t size) {
    (void)size;
    free(memory);
    return 0;
}

int __wrap_madvise(void *memory, size_t size, int advice) {
    (void)memory, (void)size, (void)advice;
    return 0;
}

int __wrap_fsync(int file) {
    (void)file;
    return 0;
}

static void empty_folder(const char *path) {
    mkdir(path, S_IRWXU);
    DIR *listing = opendir(path);
    REQUIRE(listing);
    for (const struct dirent *file; (file = readdir(listing));)
        unlinkat(dirfd(listing), file->d_name, 0);
    closedir(listing);
}

static void write_segment(klynge_text body, uint64_t salt) {
    kl_buffer file = {0};
    kl_put(&file, body.bytes, body.length);
    for (size_t at = 0; at < body.length; at += KL_PAGE_SIZE) {
        uint32_t checksum = kl_page_checksum(
            body.bytes + at, KL_MIN(KL_PAGE_SIZE, body.length - at), salt, at / KL_PAGE_SIZE);
        kl_put(&file, &checksum, sizeof checksum);
    }
    write_scratch("index/000001.segment", (klynge_text){file.items, file.count});
    kl_buffer_free(&file);
}

static void write_index(klynge_text commit, klynge_text segment) {
    kl_buffer file = {0};
    kl_put(&file, commit.bytes, commit.length);
    empty_folder(scratch_path("index"));
    if (file.count >= sizeof(kl_commit_head) + sizeof(kl_segment_entry)) {
        kl_segment_entry *entry = (void *)(file.items + sizeof(kl_commit_head));
        entry->size = segment.length;
        write_segment(segment, entry->salt);
    }
    uint64_t checksum = XXH3_64bits(file.items, file.count);
    kl_put(&file, &checksum, sizeof checksum);
    write_scratch("index/" KL_COMMIT_NAME, (klynge_text){file.items, file.count});
    kl_buffer_free(&file);
}

static bool read_index(klynge_context *context) {
    klynge_index *index = NULL;
    if (!call_succeeded(context, klynge_open_index(context, scratch_path("index"), &index)))
        return false;
    search_and_check(context, index, kl_text_of("\"old oak\" OR trees -felled"),
                     (klynge_search_options){3, 30, KLYNGE_BM25, false});
    search_and_check(context, index, kl_text_of("oak tree OR \"oak tree\" OR \"old oak tree\""),
                     (klynge_search_options){2, 12, KLYNGE_COSINE, false});
    klynge_terms *terms = NULL;
    call_succeeded(context, klynge_list_terms(context, index, 0, &terms));
    klynge_terms_free(terms);
    call_succeeded(context, klynge_check_index(context, index));
    klynge_index_free(index);
    return true;
}

static void update_index(klynge_context *context) {
    klynge_document document = {.id = kl_text_of("1"), .text = kl_text_of("a new oak tree")};
    klynge_writer *writer = NULL;
    if (call_succeeded(context, klynge_open_writer(context, scratch_path("index"), &writer)) &&
        call_succeeded(context, klynge_put(writer, &document, NULL)))
        call_succeeded(context, klynge_commit(writer, true));
    klynge_writer_free(writer);
}

void fuzz(klynge_text input) {
    const char *magic = memmem(input.bytes, input.length, KL_SEGMENT_MAGIC, KL_MAGIC_SIZE);
    size_t commit_size = magic ? (size_t)(magic - input.bytes) : input.length;
    write_index((klynge_text){input.bytes, commit_size}, kl_text_after(input, commit_size));
    klynge_context *context = blank_context();
    if (read_index(context))
        update_index(context);
}
