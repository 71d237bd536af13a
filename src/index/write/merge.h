/* Joins segments and leaves out their deleted documents. No text is tokenized again. */
#ifndef KL_MERGE_H
#define KL_MERGE_H

#include "index/store/commit.h"

/* Changes the commit's list of segments; the files of the old ones stay. Unless `all` are to be
 * merged, it takes those that are small beside each other or have lost many documents. */
bool kl_merge_segments(kl_commit *commit, const char *folder, bool all, kl_error *error);

#endif
