/* Choosing which of many overlapping clusters to show, and nesting them (thesis 12.2). */
#ifndef KL_CHOOSE_H
#define KL_CHOOSE_H

#include "cluster/job.h"

typedef struct {
    kl_vector members;
    uint32_t size; /* of the members on all ranks */
    float score;
    const kl_phrase **phrases; /* best first */
    uint32_t phrase_count;
} kl_candidate;

/* Whether a set of size `smaller`, with `shared` members in one of size `larger`, is its child. */
static inline bool kl_nests(uint32_t shared, uint32_t smaller, uint32_t larger) {
    return 4 * (uint64_t)shared >= 3 * (uint64_t)smaller &&
           4 * (uint64_t)smaller <= 3 * (uint64_t)larger;
}

/* Takes the best candidate, again and again, counting against each the rows that are shown already,
 * until `most` are taken or the rest add nothing. */
bool kl_choose(const kl_job *job, const kl_level *level, const kl_candidate *candidates,
               uint32_t count, uint32_t most);

#endif
