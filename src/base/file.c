#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

/* Each of these returns 0 or an errno. */
static int write_directly(const char *path, klynge_text content) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int cause = kl_write_all(file, content) ? 0 : errno;
    close(file);
    return cause;
}

static int write_and_rename(const char *path, const struct stat *old, klynge_text content) {
    char draft[PATH_MAX + 32];
    int file = -1;
    for (int attempt = 0; file < 0; attempt++) {
        snprintf(draft, sizeof draft, "%s.%d-%d.part", path, (int)getpid(), attempt);
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
        if (file < 0 && (errno != EEXIST || attempt == MOST_NAMES_TRIED))
            return errno;
    }
    bool written = kl_write_all(file, content) && (!old || !fchmod(file, old->st_mode & 0777));
    int cause = written && !fsync(file) ? 0 : errno;
    if (close(file) && !cause)
        cause = errno;
    if (!cause && rename(draft, path))
        cause = errno;
    if (cause)
        unlink(draft);
    return cause;
}

bool kl_write_file(const char *path, klynge_text content, kl_error *error) {
    struct stat old;
    char target[PATH_MAX];
    int cause = 0;
    if (stat(path, &old))
        cause = write_and_rename(path, NULL, content);
    else if (!S_ISREG(old.st_mode))
        cause = write_directly(path, content);
    else
        cause = realpath(path, target) ? write_and_rename(target, &old, content) : errno;
    return !cause || kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot write: %s", path, strerror(cause));
}
