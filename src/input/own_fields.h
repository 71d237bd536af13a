/* Sources that are read together may call their ids, URLs and titles by different names. */
#ifndef KL_OWN_FIELDS_H
#define KL_OWN_FIELDS_H

#include "input/fields.h"

/* As `usual`, but where the record has no value in one of those three fields, another of the same
 * kind in which it has. The roles are shared with `usual`. */
kl_fields kl_own_fields(const kl_set *set, const kl_fields *usual, size_t record);

#endif
