/* Writing a file whole or not at all. */
#ifndef KL_FILE_H
#define KL_FILE_H

#include "base/error.h"

/* Writes beside `path`, syncs and renames. A replaced file keeps its permissions, a link is
 * followed, and a device or pipe is written directly. */
bool kl_write_file(const char *path, klynge_text content, kl_error *error);

/* False, with errno set, unless all was written. */
bool kl_write_all(int file, klynge_text content);

#endif
