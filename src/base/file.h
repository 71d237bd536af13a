/* Writing a file whole or not at all. */
#ifndef KL_FILE_H
#define KL_FILE_H

#include <limits.h>

#include "base/error.h"

/* Writes beside `path`, syncs and renames. A replaced file keeps its permissions, a link is
 * followed, and a device or pipe is written directly. */
bool kl_write_file(const char *path, klynge_text content, kl_error *error);

/* The same in steps. Close the draft after a failure too: unless it is whole, nothing is left. */
typedef struct {
    const char *path; /* NULL once closed */
    int file;
    char target[PATH_MAX];
    char name[PATH_MAX + 32]; /* empty unless there is a file of that name to remove */
} kl_new_file;

bool kl_new_file_open(kl_new_file *draft, const char *path, kl_error *error);
bool kl_new_file_write(kl_new_file *draft, klynge_text content, kl_error *error);
bool kl_new_file_close(kl_new_file *draft, bool is_whole, kl_error *error);

/* Is this the name of such a file, which the program itself has open? */
bool kl_is_own_new_file(const char *name);

/* False, with errno set, unless all was written. */
bool kl_write_all(int file, klynge_text content);

#endif
