/* The file that lists an index's segments and deleted documents. Replacing it is the one step that
 * changes an index, so a reader sees all of an update or none of it. */
#ifndef KL_COMMIT_H
#define KL_COMMIT_H

#include "base/buffer.h"
#include "index/store/segment.h"

typedef struct {
    kl_commit_head head;
    KL_VECTOR(kl_segment) segments;
    int file; /* held open, so that no later commit can get its inode; -1 for none */
    uint64_t device, inode;

    /* As it was read: */
    uint32_t live;  /* documents */
    uint32_t space; /* one past the greatest number of a document in the whole index */
    uint64_t live_words;
} kl_commit;

#define KL_EMPTY_COMMIT ((kl_commit){.head = {.next_number = 1}, .file = -1})

/* `path` from the root, so that a change of working folder moves no index. The caller frees it. */
char *kl_anchor_path(const char *path, kl_error *error);

/* Opens the newest commit with its segments. Close it after a failure too. */
bool kl_commit_open(kl_commit *commit, const char *folder, kl_error *error);
void kl_commit_close(kl_commit *commit);

bool kl_commit_is_newest(const kl_commit *commit, const char *folder);

bool kl_commit_write(const kl_commit *commit, const char *folder, kl_error *error);

/* The declared language, else that of the segments with most words. */
int kl_commit_language(const kl_commit *commit);

#endif
