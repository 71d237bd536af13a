#include "index/write/merge.h"

#include <stdlib.h>

#include "index/store/document.h"
#include "index/store/vocabulary.h"
#include "index/write/draft.h"

enum {
    GROWTH = 4,               /* a document is copied only when its segment grows this much */
    LARGE_ENOUGH = 128 << 20, /* bytes; searching several such costs no more than one */
    DELETED_SHARE = 4,        /* a segment is rewritten once one in so many is deleted */
    UNLOAD_STEP = 32 << 20,   /* bytes copied before the mapped pages are given back */
};

typedef struct {
    const kl_segment *segments;
    size_t count;
    uint32_t **numbers; /* for each segment, the new number of each live document */
    kl_draft draft;
    uint64_t unloaded_at;
    kl_arena arena;
    kl_error *error;
} merger;

static void keep_memory_level(merger *self) {
    if (self->draft.sink.size - self->unloaded_at < UNLOAD_STEP)
        return;
    for (size_t i = 0; i < self->count; i++)
        kl_segment_unload(&self->segments[i]);
    self->unloaded_at = self->draft.sink.size;
}

static bool copy_records(merger *self, const kl_segment *segment, uint32_t *numbers) {
    const uint32_t *lengths = kl_segment_lengths(segment, self->error);
    const uint64_t *hashes = kl_segment_hashes(segment, self->error);
    for (uint32_t i = 0; !self->error->status && i < segment->entry.documents; i++) {
        kl_stored_document document;
        if (kl_bitset_has(segment->deleted, i) ||
            !kl_read_document(segment, i, KL_READ_ALL, &document, self->error))
            continue;
        numbers[i] =
            kl_draft_add_record(&self->draft, document.stored, document.id, hashes[i], lengths[i]);
        keep_memory_level(self);
    }
    return !self->error->status;
}

static void copy_postings(merger *self, size_t part, const kl_term_entry *term) {
    const kl_segment *segment = &self->segments[part];
    kl_postings postings;
    kl_open_postings(&postings, segment, term, self->error);
    for (uint32_t document = 0; (document = kl_seek_posting(&postings, document)) != KL_NONE;
         document++)
        if (!kl_bitset_has(segment->deleted, document))
            kl_draft_add_posting(&self->draft, self->numbers[part][document],
                                 kl_posting_count(&postings, postings.at),
                                 kl_posting_occurrences(&postings));
    keep_memory_level(self);
}

static bool copy_all(merger *self) {
    self->numbers = KL_NEW(&self->arena, uint32_t *, self->count);
    for (size_t i = 0; self->numbers && i < self->count; i++)
        self->numbers[i] = KL_NEW(&self->arena, uint32_t, self->segments[i].entry.documents);
    if (!self->numbers || self->arena.failed)
        return kl_fail_memory(self->error);
    for (size_t i = 0; i < self->count; i++)
        if (!copy_records(self, &self->segments[i], self->numbers[i]))
            return false;
    kl_vocabulary words;
    if (!kl_open_vocabulary(&words, self->segments, self->count, &self->arena, self->error))
        return false;
    while (kl_next_word(&words)) {
        for (size_t i = 0; i < self->count; i++)
            if (words.parts[i].has_word)
                copy_postings(self, i, &words.parts[i].entry);
        kl_draft_end_term(&self->draft, words.word);
    }
    return !self->error->status;
}

static void drop_last(kl_commit *commit, size_t count) {
    while (count--)
        kl_segment_close(&commit->segments.items[--commit->segments.count]);
}

/* Puts one segment in the place of the last `count`. */
static bool merge_last(kl_commit *commit, size_t count, const char *folder, kl_error *error) {
    merger self = {.segments = commit->segments.items + commit->segments.count - count,
                   .count = count,
                   .error = error};
    kl_segment merged = {0};
    bool done = kl_draft_open(&self.draft, commit, folder, error) && copy_all(&self) &&
                kl_draft_finish(&self.draft, &merged);
    kl_draft_close(&self.draft);
    kl_arena_free(&self.arena);
    if (done) {
        drop_last(commit, count);
        commit->segments.items[commit->segments.count++] = merged;
    } else {
        kl_segment_close(&merged);
    }
    return done;
}

/* ---- What to merge ---- */

static double live_size(const kl_segment *segment) {
    return (double)segment->entry.size * segment->live /
           (double)KL_MAX(segment->entry.documents, 1);
}

static bool is_worn(const kl_segment *segment) {
    return (segment->entry.documents - segment->live) * DELETED_SHARE >= segment->entry.documents;
}

static int larger_first(const void *a, const void *b) {
    return (live_size(a) < live_size(b)) - (live_size(a) > live_size(b));
}

/* How many of the smallest segments together are GROWTH times as large as any of them. */
static size_t count_small(const kl_commit *commit) {
    size_t chosen = 0;
    double sum = 0;
    for (size_t count = 1; count <= commit->segments.count; count++) {
        double size = live_size(&commit->segments.items[commit->segments.count - count]);
        sum += size;
        if (size < LARGE_ENOUGH && sum >= GROWTH * size)
            chosen = count;
    }
    return chosen;
}

/* Moves the worn segments beside the last `count`, and returns how many there are then. */
static size_t add_worn(kl_commit *commit, size_t count) {
    kl_segment *segments = commit->segments.items;
    for (size_t i = commit->segments.count - count; i--;) {
        if (!is_worn(&segments[i]))
            continue;
        kl_segment *place = &segments[commit->segments.count - ++count];
        kl_segment worn = segments[i];
        segments[i] = *place;
        *place = worn;
    }
    return count;
}

bool kl_merge_segments(kl_commit *commit, const char *folder, bool all, kl_error *error) {
    if (!commit->segments.count)
        return true;
    const kl_segment *segments = commit->segments.items;
    qsort(commit->segments.items, commit->segments.count, sizeof *segments, larger_first);
    while (commit->segments.count && !segments[commit->segments.count - 1].live)
        drop_last(commit, 1);
    size_t count = all ? commit->segments.count : add_worn(commit, count_small(commit));
    return !count || merge_last(commit, count, folder, error);
}
