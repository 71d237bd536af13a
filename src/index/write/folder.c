#include "index/write/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_folder(const kl_index_folder *folder, const char *action, kl_error *error) {
    return kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot %s: %s", folder->path, action,
                   strerror(errno));
}

/* As kl_write_file() names them. */
static bool is_unfinished_commit(const char *name) {
    return !fnmatch(KL_COMMIT_NAME ".[0-9]*-[0-9]*.part", name, 0);
}

static bool is_unlisted_segment(const char *name, const kl_commit *commit) {
    unsigned long long number = strtoull(name, NULL, 10);
    char usual[32];
    snprintf(usual, sizeof usual, KL_SEGMENT_NAME, number);
    for (size_t i = 0; i < commit->segments.count; i++)
        if (commit->segments.items[i].entry.number == number)
            return false;
    return !strcmp(name, usual);
}

void kl_sweep_folder(const kl_index_folder *folder, const kl_commit *commit) {
    DIR *listing = opendir(folder->path);
    if (!listing)
        return;
    for (const struct dirent *file; (file = readdir(listing));)
        if (is_unfinished_commit(file->d_name) || is_unlisted_segment(file->d_name, commit))
            unlinkat(folder->handle, file->d_name, 0);
    closedir(listing);
}

/* A writer that was killed while it made the index may have left an unfinished commit, and the top
 * of a file system has a lost+found. */
static bool check_empty(const kl_index_folder *folder, kl_error *error) {
    DIR *listing = opendir(folder->path);
    if (!listing)
        return fail_folder(folder, "read", error);
    bool empty = true;
    for (const struct dirent *file; empty && (file = readdir(listing));)
        empty = !strcmp(file->d_name, ".") || !strcmp(file->d_name, "..") ||
                !strcmp(file->d_name, "lost+found") || is_unfinished_commit(file->d_name);
    closedir(listing);
    return empty || kl_fail(error, KLYNGE_BAD_INPUT,
                            "%s: not an index, and not empty; name a new folder for the index",
                            folder->path);
}

/* A new folder's own name must reach the disk too. An unreadable parent cannot be asked. */
static void sync_parent(const kl_index_folder *folder) {
    int parent = openat(folder->handle, "..", O_RDONLY | O_CLOEXEC);
    if (parent >= 0) {
        fsync(parent);
        close(parent);
    }
}

static bool lock(kl_index_folder *folder, kl_error *error) {
    folder->made = !mkdir(folder->path, 0777);
    if (!folder->made && errno != EEXIST)
        return fail_folder(folder, "make the folder", error);
    folder->handle = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->handle < 0 && errno == ENOTDIR)
        return kl_fail(error, KLYNGE_BAD_INPUT, "%s: not an index, but a file", folder->path);
    if (folder->handle < 0)
        return fail_folder(folder, "read", error);
    folder->locked = !flock(folder->handle, LOCK_EX | LOCK_NB);
    if (!folder->locked && errno == EWOULDBLOCK)
        return kl_fail(error, KLYNGE_IO_ERROR, "%s: the index is locked by another writer",
                       folder->path);
    return folder->locked || fail_folder(folder, "lock", error);
}

bool kl_claim_folder(kl_index_folder *folder, const char *path, kl_error *error) {
    *folder = (kl_index_folder){.path = kl_anchor_path(path, error), .handle = -1};
    if (!folder->path || !lock(folder, error))
        return false;
    if (!faccessat(folder->handle, KL_COMMIT_NAME, F_OK, 0))
        return true;
    /* An empty commit comes first: it marks the segments that follow as ours to remove. */
    folder->tentative = check_empty(folder, error);
    if (!folder->tentative || !kl_commit_write(&KL_EMPTY_COMMIT, folder->path, error))
        return false;
    sync_parent(folder);
    return !fsync(folder->handle) || fail_folder(folder, "write", error);
}

bool kl_publish(kl_index_folder *folder, const kl_commit *commit, kl_error *error) {
    if (fsync(folder->handle))
        return fail_folder(folder, "write", error);
    if (!kl_commit_write(commit, folder->path, error))
        return false;
    folder->tentative = false;
    if (fsync(folder->handle))
        return fail_folder(folder, "write", error);
    kl_sweep_folder(folder, commit);
    return true;
}

void kl_release_folder(kl_index_folder *folder) {
    kl_commit kept = KL_EMPTY_COMMIT;
    if (folder->tentative ||
        (folder->locked && kl_commit_open(&kept, folder->path, &(kl_error){0})))
        kl_sweep_folder(folder, &kept);
    kl_commit_close(&kept);
    if (folder->tentative)
        unlinkat(folder->handle, KL_COMMIT_NAME, 0);
    if (folder->tentative && folder->made)
        rmdir(folder->path);
    if (folder->locked) /* a forked child may hold the handle too */
        flock(folder->handle, LOCK_UN);
    if (folder->handle >= 0)
        close(folder->handle);
    free(folder->path);
}
