/* Cutting the sources into one stretch for each rank, of about as many bytes. */
#ifndef KL_SHARES_H
#define KL_SHARES_H

#include "base/team.h"
#include "input/source.h"

/* This rank's share of each source. NULL on all ranks if they do not see the same files, or if much
 * lies in a file that only a parser can cut: the first rank then has to read for all. */
kl_share *kl_plan_shares(kl_team *team, const kl_reader *reader, char *const *paths, size_t count,
                         kl_arena *arena);

/* Unlike a pipe, a file or folder can be read again. */
bool kl_can_be_reread(const char *path);

#endif
