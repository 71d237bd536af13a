/* An index's folder, held by its one writer. */
#ifndef KL_INDEX_FOLDER_H
#define KL_INDEX_FOLDER_H

#include "index/store/commit.h"

typedef struct {
    char *path;
    int handle; /* holds the lock, which ends with the process; -1 for none */
    bool locked;
    bool made;      /* the folder did not exist */
    bool tentative; /* the index did not exist, and has had no commit yet */
} kl_index_folder;

/* Locks the folder, and makes an empty index of one that is absent or empty. Release it after a
 * failure too. */
bool kl_claim_folder(kl_index_folder *folder, const char *path, kl_error *error);

/* Also removes what no commit refers to, and all of a tentative index. */
void kl_release_folder(kl_index_folder *folder);

/* Makes the commit durable, with the names of its segments, and then sweeps. */
bool kl_publish(kl_index_folder *folder, const kl_commit *commit, kl_error *error);

/* Removes the segments that `commit` does not list, and unfinished commits. */
void kl_sweep_folder(const kl_index_folder *folder, const kl_commit *commit);

#endif
