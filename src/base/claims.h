/* Adding up by key, where no rank could hold all keys. Each rank judges one range of them. */
#ifndef KL_CLAIMS_H
#define KL_CLAIMS_H

#include "base/team.h"

typedef struct {
    uint64_t key; /* a hash */
    uint64_t least;
    uint32_t sum;
    uint32_t number; /* an answer only: the key's place among all distinct keys */
} kl_claim;

/* Gives each claim the `least` and the `sum` of all ranks' claims with its key. Returns the number
 * of distinct keys. */
uint32_t kl_settle_claims(kl_team *team, kl_arena *arena, kl_claim *claims, uint32_t count);

#endif
