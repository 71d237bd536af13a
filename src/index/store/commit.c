#include "index/store/commit.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "text/language.h"

enum { LONGEST_PATH = PATH_MAX + sizeof KL_COMMIT_NAME };

char *kl_anchor_path(const char *path, kl_error *error) {
    char here[PATH_MAX] = "";
    kl_buffer whole = {0};
    if (!*path)
        kl_fail(error, KLYNGE_BAD_PARAMETER, "the index's folder has no name");
    else if (*path != '/' && !getcwd(here, sizeof here))
        kl_fail(error, KLYNGE_IO_ERROR, "%s: %s", path, strerror(errno));
    else
        kl_put_format(&whole, "%s%s%s", here, *here ? "/" : "", path);
    if (whole.failed)
        kl_fail_memory(error);
    return whole.items;
}

static void name_commit(char *path, const char *folder) {
    snprintf(path, LONGEST_PATH, "%s/" KL_COMMIT_NAME, folder);
}

static size_t deleted_size(const kl_segment_entry *entry) {
    return kl_bitset_words((uint32_t)entry->documents) * sizeof(uint64_t);
}

/* ---- Reading ---- */

static bool open_next_segment(kl_commit *commit, kl_bytes *bytes, const char *folder,
                              const char *path, kl_error *error) {
    const kl_segment_entry *entry = (const void *)kl_take_bytes(bytes, sizeof *entry);
    bool sound = entry && entry->number < commit->head.next_number &&
                 entry->documents <= KL_MOST_DOCUMENTS && commit->space <= KL_MOST_DOCUMENTS;
    const void *deleted = sound ? kl_take_bytes(bytes, deleted_size(entry)) : NULL;
    if (!deleted)
        return kl_fail_damaged(error, path, "its list of segments is malformed");
    if (!KL_RESERVE(&commit->segments, 1))
        return kl_fail_memory(error);
    kl_segment *segment = &commit->segments.items[commit->segments.count++];
    if (!kl_segment_open(segment, folder, *entry, deleted, error))
        return false;
    segment->base = commit->space;
    commit->space += (uint32_t)kl_round_up(entry->documents, 64);
    commit->live += segment->live;
    commit->live_words += entry->live_words;
    return true;
}

/* Every version begins with the magic and its number, and ends with a checksum. */
static bool parse(kl_commit *commit, const uint8_t *stored, size_t size, const char *folder,
                  const char *path, kl_error *error) {
    uint64_t checksum = 0;
    size -= sizeof checksum;
    memcpy(&checksum, stored + size, sizeof checksum);
    memcpy(&commit->head, stored, sizeof commit->head);
    if (memcmp(commit->head.magic, KL_COMMIT_MAGIC, KL_MAGIC_SIZE) ||
        XXH3_64bits(stored, size) != checksum)
        return kl_fail_damaged(error, path, "the file fails its checksum");
    if (commit->head.version != KL_INDEX_VERSION)
        return kl_fail(
            error, KLYNGE_BAD_INPUT,
            "%s: the index has format %u, which needs a newer klynge than " KLYNGE_VERSION, path,
            commit->head.version);
    commit->head.language[KL_CODE_SIZE - 1] = '\0';
    kl_bytes bytes = {stored + sizeof commit->head, stored + size, false};
    for (uint32_t i = 0; i < commit->head.segment_count; i++)
        if (!open_next_segment(commit, &bytes, folder, path, error))
            return false;
    return true;
}

static bool fail_opening(const char *folder, const char *path, kl_error *error) {
    if (errno != ENOENT && errno != ENOTDIR)
        return kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot read: %s", path, strerror(errno));
    return kl_fail(error, KLYNGE_BAD_INPUT, "%s: not an index: %s", folder,
                   access(folder, F_OK) ? "there is no such folder"
                                        : "it holds no file " KL_COMMIT_NAME);
}

static bool open_once(kl_commit *commit, const char *folder, kl_error *error) {
    char path[LONGEST_PATH];
    name_commit(path, folder);
    *commit = (kl_commit){.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status;
    if (commit->file < 0 || fstat(commit->file, &status))
        return fail_opening(folder, path, error);
    commit->device = status.st_dev;
    commit->inode = status.st_ino;
    size_t size = (size_t)status.st_size;
    if (size < sizeof commit->head + sizeof(uint64_t))
        return kl_fail_damaged(error, path, "the file is cut short");
    void *stored = mmap(NULL, size, PROT_READ, MAP_PRIVATE, commit->file, 0);
    if (stored == MAP_FAILED)
        return fail_opening(folder, path, error);
    bool parsed = parse(commit, stored, size, folder, path, error);
    munmap(stored, size);
    return parsed;
}

bool kl_commit_open(kl_commit *commit, const char *folder, kl_error *error) {
    /* A writer may commit and remove a segment between our reading its name and opening it. */
    for (kl_error attempt = {0}; !open_once(commit, folder, &attempt); kl_error_clear(&attempt)) {
        if (!commit->inode || kl_commit_is_newest(commit, folder))
            return kl_fail(error, attempt.status, "%s", attempt.message);
        kl_commit_close(commit);
    }
    return true;
}

void kl_commit_close(kl_commit *commit) {
    for (size_t i = 0; i < commit->segments.count; i++)
        kl_segment_close(&commit->segments.items[i]);
    free(commit->segments.items);
    if (commit->file >= 0)
        close(commit->file);
    *commit = KL_EMPTY_COMMIT;
}

bool kl_commit_is_newest(const kl_commit *commit, const char *folder) {
    char path[LONGEST_PATH];
    name_commit(path, folder);
    struct stat newest;
    return !stat(path, &newest) && commit->inode == newest.st_ino &&
           commit->device == newest.st_dev;
}

int kl_commit_language(const kl_commit *commit) {
    int best = kl_language_named(commit->head.language);
    if (best >= 0)
        return best;
    uint64_t words[KL_MOST_LANGUAGES] = {0};
    best = KL_ENGLISH;
    for (size_t i = 0; i < commit->segments.count; i++) {
        const kl_segment *segment = &commit->segments.items[i];
        int language = kl_language_named(segment->footer.language);
        if (language >= 0 && (words[language] += segment->entry.live_words) > words[best])
            best = language;
    }
    return best;
}

/* ---- Writing ---- */

bool kl_commit_write(const kl_commit *commit, const char *folder, kl_error *error) {
    kl_commit_head head = commit->head;
    memcpy(head.magic, KL_COMMIT_MAGIC, KL_MAGIC_SIZE);
    head.version = KL_INDEX_VERSION;
    head.segment_count = (uint32_t)commit->segments.count;
    kl_buffer out = {0};
    kl_put(&out, &head, sizeof head);
    for (size_t i = 0; i < commit->segments.count; i++) {
        const kl_segment *segment = &commit->segments.items[i];
        kl_put(&out, &segment->entry, sizeof segment->entry);
        kl_put(&out, segment->deleted, deleted_size(&segment->entry));
    }
    uint64_t checksum = XXH3_64bits(out.items, out.count);
    kl_put(&out, &checksum, sizeof checksum);

    char path[LONGEST_PATH];
    name_commit(path, folder);
    bool written = out.failed ? kl_fail_memory(error)
                              : kl_write_file(path, (klynge_text){out.items, out.count}, error);
    kl_buffer_free(&out);
    return written;
}
