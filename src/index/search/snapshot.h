/* One commit of an index, as searches share it. It lives until the last of them lets go. */
#ifndef KL_SNAPSHOT_H
#define KL_SNAPSHOT_H

#include <pthread.h>

#include "index/store/commit.h"
#include "text/dictionary.h"
#include "text/lexicon.h"

/* What follows from one way of stemming, each part made when it is first needed. */
typedef struct kl_view {
    struct kl_view *next;
    int language;
    kl_stemming stemming;
    uint64_t **stems; /* by segment, in place of a stored table that was made another way */
    float *norms;     /* by document: the length of its tf-idf vector */
} kl_view;

typedef struct {
    kl_commit commit;
    int language;
    bool first_rules; /* of stemming */
    uint32_t holders;

    pthread_mutex_t measuring; /* of the views' norms, which searches by BM25 never wait for */
    pthread_mutex_t lock;      /* of all else below */
    kl_view *views;
    kl_dictionary *dictionary;
    kl_arena arena;
} kl_snapshot;

/* The newest commit; NULL after a failure. */
kl_snapshot *kl_hold_snapshot(klynge_index *index, kl_error *error);
void kl_release_snapshot(kl_snapshot *snapshot);

/* NULL after a failure. */
const kl_dictionary *kl_snapshot_dictionary(kl_snapshot *snapshot, kl_error *error);

/* The segment of a document's number in the whole index. */
static inline const kl_segment *kl_segment_of(const kl_commit *commit, uint32_t document) {
    const kl_segment *segment = commit->segments.items;
    while (document >= segment->base + segment->entry.documents)
        segment++;
    return segment;
}

#endif
