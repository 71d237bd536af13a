/* Names for groups that were made without looking at phrases. */
#ifndef KL_NAMING_H
#define KL_NAMING_H

#include "cluster/job.h"

/* Labels the children of `level->parent`, each with the phrases that best cover it and set it apart
 * from the parent's other rows. A child that no allowed label fits is removed. `terms` holds,
 * for each child, those that it gets as its words, by weight. */
bool kl_name_level(const kl_job *job, const kl_level *level, const kl_vector *terms);

#endif
