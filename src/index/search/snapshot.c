#include "index/search/snapshot.h"

#include <stdlib.h>

#include "cluster/context.h"
#include "text/stem.h"

/* Such an index is searched by those rules, or every process would stem its dictionary afresh. */
static bool mostly_has_first_rules(const kl_commit *commit) {
    uint64_t first = 0;
    uint64_t later = 0;
    for (size_t i = 0; i < commit->segments.count; i++) {
        const kl_segment *segment = &commit->segments.items[i];
        *(segment->footer.stem_rules == KL_FIRST_STEM_RULES ? &first : &later) +=
            segment->entry.live_words;
    }
    return first > later;
}

struct klynge_index {
    char *folder;
    pthread_mutex_t lock; /* of `newest` */
    kl_snapshot *newest;
};

static kl_snapshot *open_snapshot(const char *folder, kl_error *error) {
    kl_snapshot *snapshot = malloc(sizeof *snapshot);
    if (!snapshot) {
        kl_fail_memory(error);
        return NULL;
    }
    *snapshot = (kl_snapshot){
        .holders = 1, .measuring = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!kl_commit_open(&snapshot->commit, folder, error)) {
        kl_release_snapshot(snapshot);
        return NULL;
    }
    snapshot->language = kl_commit_language(&snapshot->commit);
    snapshot->first_rules = mostly_has_first_rules(&snapshot->commit);
    return snapshot;
}

void kl_release_snapshot(kl_snapshot *snapshot) {
    if (!snapshot || __atomic_sub_fetch(&snapshot->holders, 1, __ATOMIC_ACQ_REL))
        return;
    kl_commit_close(&snapshot->commit);
    kl_dictionary_free(snapshot->dictionary);
    for (kl_view *view = snapshot->views; view; view = view->next)
        free(view->norms);
    kl_arena_free(&snapshot->arena);
    pthread_mutex_destroy(&snapshot->measuring);
    pthread_mutex_destroy(&snapshot->lock);
    free(snapshot);
}

kl_snapshot *kl_hold_snapshot(klynge_index *index, kl_error *error) {
    kl_snapshot *outdated = NULL;
    pthread_mutex_lock(&index->lock);
    if (!index->newest || !kl_commit_is_newest(&index->newest->commit, index->folder)) {
        outdated = index->newest;
        index->newest = open_snapshot(index->folder, error);
    }
    kl_snapshot *snapshot = index->newest;
    if (snapshot)
        __atomic_add_fetch(&snapshot->holders, 1, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&index->lock);
    kl_release_snapshot(outdated);
    return snapshot;
}

const kl_dictionary *kl_snapshot_dictionary(kl_snapshot *snapshot, kl_error *error) {
    pthread_mutex_lock(&snapshot->lock);
    if (!snapshot->dictionary)
        snapshot->dictionary = kl_dictionary_load(error);
    const kl_dictionary *dictionary = snapshot->dictionary;
    pthread_mutex_unlock(&snapshot->lock);
    return dictionary;
}

klynge_status klynge_open_index(klynge_context *context, const char *path, klynge_index **index) {
    kl_error *error = &context->error;
    kl_error_clear(error);
    klynge_index *self = *index = malloc(sizeof *self);
    if (!self) {
        kl_fail_memory(error);
        return error->status;
    }
    *self =
        (klynge_index){.folder = kl_anchor_path(path, error), .lock = PTHREAD_MUTEX_INITIALIZER};
    self->newest = self->folder ? open_snapshot(self->folder, error) : NULL;
    if (!self->newest) {
        klynge_index_free(self);
        *index = NULL;
    }
    return error->status;
}

void klynge_index_free(klynge_index *index) {
    if (!index)
        return;
    kl_release_snapshot(index->newest);
    pthread_mutex_destroy(&index->lock);
    free(index->folder);
    free(index);
}

klynge_status klynge_check_index(klynge_context *context, klynge_index *index) {
    kl_error_clear(&context->error);
    /* A snapshot of its own, in which no page counts as checked yet. */
    kl_snapshot *snapshot = open_snapshot(index->folder, &context->error);
    for (size_t i = 0; snapshot && i < snapshot->commit.segments.count; i++) {
        const kl_segment *segment = &snapshot->commit.segments.items[i];
        kl_segment_read(segment, 0, segment->entry.size - sizeof(kl_footer), &context->error);
        kl_segment_unload(segment);
    }
    kl_release_snapshot(snapshot);
    return context->error.status;
}
