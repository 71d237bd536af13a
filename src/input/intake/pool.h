/* What each rank has learnt from its share, put together as one reader of all would have it. */
#ifndef KL_POOL_H
#define KL_POOL_H

#include "base/team.h"
#include "input/survey.h"

/* Gives the empty set `whole` the fields, settings and place of all ranks' sets `own`, and makes
 * `survey` that of all. `arena` must outlast `whole`. */
bool kl_pool_findings(kl_team *team, const kl_set *own, kl_survey *survey, kl_set *whole,
                      size_t *records_before, kl_arena *arena, kl_error *error);

/* Gives `set` the fields of `whole`, which include its own. */
bool kl_renumber_fields(kl_set *set, const kl_set *whole, kl_arena *arena, kl_error *error);

#endif
