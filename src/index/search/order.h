/* Where each of a search's best would stand if they were sorted. */
#ifndef KL_INDEX_ORDER_H
#define KL_INDEX_ORDER_H

#include "base/arena.h"
#include "base/common.h"

/* The inverse of kl_order(), for at least one key. NULL when out of memory. */
uint32_t *kl_ranks_of(kl_arena *arena, const uint64_t *keys, uint32_t count);

#endif
