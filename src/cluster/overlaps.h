/* Which bases merge: those whose rows overlap, and those linked by a chain of such. */
#ifndef KL_OVERLAPS_H
#define KL_OVERLAPS_H

#include "cluster/bases.h"

/* Row c lists the bases of component c, in their order. With `nesting`, a base that will become
 * another's child is kept apart from it. */
kl_matrix kl_link_bases(const kl_job *job, const kl_base *bases, uint32_t count, kl_merge_rule rule,
                        bool nesting);

#endif
