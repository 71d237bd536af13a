#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NAMES_TRIED = 1000 };

bool kl_write_all(int file, klynge_text content) {
    while (content.length) {
        ssize_t written = write(file, content.bytes, content.length);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            content.bytes += written;
            content.length -= (size_t)written;
        }
    }
    return true;
}

static bool fail_writing(const char *path, int cause, kl_error *error) {
    return kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot write: %s", path, strerror(cause));
}

static bool open_beside(kl_new_file *draft, mode_t mode) {
    for (int attempt = 0; attempt < MOST_NAMES_TRIED; attempt++) {
        snprintf(draft->name, sizeof draft->name, "%s.%d-%d.part", draft->target, (int)getpid(),
                 attempt);
        draft->file = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (draft->file >= 0 || errno != EEXIST)
            break;
    }
    if (draft->file < 0)
        draft->name[0] = '\0';
    return draft->file >= 0;
}

bool kl_is_own_new_file(const char *name) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "*.%d-[0-9]*.part", (int)getpid());
    return !fnmatch(pattern, name, 0);
}

bool kl_new_file_open(kl_new_file *draft, const char *path, kl_error *error) {
    struct stat old;
    bool opened = false;
    *draft = (kl_new_file){.path = path, .file = -1};
    if (stat(path, &old)) {
        errno = ENAMETOOLONG;
        opened =
            snprintf(draft->target, PATH_MAX, "%s", path) < PATH_MAX && open_beside(draft, 0666);
    } else if (S_ISREG(old.st_mode)) {
        opened = realpath(path, draft->target) && open_beside(draft, 0600) &&
                 !fchmod(draft->file, old.st_mode & 0777);
    } else {
        draft->file = open(path, O_WRONLY | O_CLOEXEC);
        opened = draft->file >= 0;
    }
    return opened || fail_writing(path, errno, error);
}

bool kl_new_file_write(kl_new_file *draft, klynge_text content, kl_error *error) {
    return kl_write_all(draft->file, content) || fail_writing(draft->path, errno, error);
}

bool kl_new_file_close(kl_new_file *draft, bool is_whole, kl_error *error) {
    bool is_beside = draft->name[0];
    int cause = is_whole && is_beside && fsync(draft->file) ? errno : 0;
    if (draft->file >= 0 && close(draft->file) && !cause)
        cause = errno;
    if (is_whole && is_beside && !cause && rename(draft->name, draft->target))
        cause = errno;
    if (is_beside && (!is_whole || cause))
        unlink(draft->name);
    const char *path = draft->path;
    *draft = (kl_new_file){.file = -1};
    return is_whole && (!cause || fail_writing(path, cause, error));
}

bool kl_write_file(const char *path, klynge_text content, kl_error *error) {
    kl_new_file draft;
    bool written =
        kl_new_file_open(&draft, path, error) && kl_new_file_write(&draft, content, error);
    return kl_new_file_close(&draft, written, error);
}
