#include "input/pieces.h"

#include <omp.h>
#include <stdlib.h>

#include "input/limits.h"

typedef struct {
    kl_set set;
    kl_buffer notes; /* each ends in NUL */
    kl_error error;
    size_t last_stretch;
    size_t skipped;
} worker;

/* The records and notes that a piece gave. */
typedef struct {
    worker *by;
    size_t first, end;
    size_t first_note, end_note;
} stretch;

/* As many pieces as are read before their records are joined, and perhaps handed on. */
typedef struct {
    const kl_source *source;
    kl_piecework work;
    omp_lock_t lock; /* guards `take` and all below */
    KL_VECTOR(stretch) stretches;
    size_t size, records_size;
    size_t record_count; /* past the limit, reading stops and joining the parts reports it */
    bool ended;
} shift;

static void keep_note(void *user, const char *message) {
    kl_put(&((worker *)user)->notes, message, strlen(message) + 1);
}

static bool has_room(const shift *shared) {
    return shared->record_count <= KL_MOST_RECORDS &&
           (!shared->source->outlet || KL_MAX(shared->size, shared->records_size) < KL_BATCH_SIZE);
}

static bool count_records(shift *shared, size_t size, kl_error *error) {
    size_t most = shared->source->reader->most_size;
    shared->records_size += size;
    return !most || shared->records_size <= most ||
           kl_fail(error, KLYNGE_TOO_LARGE, "the documents unpack to more than %zu MiB",
                   most >> 20);
}

/* The lock is held before and after. */
static bool read_next(shift *shared, worker *self, kl_source *part, kl_piece *piece) {
    self->last_stretch = shared->stretches.count;
    stretch own = {self, .first = self->set.records.count, .first_note = self->notes.count};
    if (!KL_PUSH(&shared->stretches, own))
        return kl_fail_memory(&self->error);
    bool going = shared->work.take(shared->work.user, part, piece);
    if (going) {
        shared->size += piece->size;
        omp_unset_lock(&shared->lock);
        size_t size_before = self->set.size;
        going = (omp_get_thread_num() || kl_report_reading(shared->source->reader, piece->done) ||
                 kl_fail(&self->error, KLYNGE_CANCELLED, "cancelled")) &&
                shared->work.read(shared->work.user, part, piece);
        omp_set_lock(&shared->lock);
        going = going && count_records(shared, self->set.size - size_before, &self->error);
    }
    own.end = self->set.records.count;
    own.end_note = self->notes.count;
    shared->stretches.items[self->last_stretch] = own;
    shared->record_count += own.end - own.first;
    return going;
}

static void work_shift(shift *shared, worker *self) {
    kl_reader alone = *shared->source->reader;
    alone.threads = 1;
    alone.progress = NULL;
    alone.note = keep_note;
    alone.user = self;
    kl_source part = {.reader = &alone,
                      .dictionary = shared->source->dictionary,
                      .set = &self->set,
                      .error = &self->error};
    kl_piece piece = {0};
    omp_set_lock(&shared->lock);
    while (!shared->ended && has_room(shared))
        if (!read_next(shared, self, &part, &piece))
            shared->ended = true;
    omp_unset_lock(&shared->lock);
    self->skipped = part.skipped;
    kl_buffer_free(&piece.bytes);
}

static void keep_first_error(const worker *workers, int count, kl_error *error) {
    const worker *first = NULL;
    for (const worker *one = workers; one < workers + count; one++)
        if (one->error.status != KLYNGE_OK && (!first || one->last_stretch < first->last_stretch))
            first = one;
    if (first)
        kl_fail(error, first->error.status, "%s", first->error.message);
}

static void join_stretch(kl_source *source, stretch run) {
    const char *notes = run.by->notes.items;
    if (run.by->notes.failed)
        kl_fail_memory(source->error);
    for (size_t at = run.first_note; at < run.end_note; at += strlen(notes + at) + 1)
        kl_note(source->reader, "%s", notes + at);
    kl_set_append(source->set, &run.by->set, run.first, run.end, source->error);
}

static void join_shift(kl_source *source, const shift *done, worker *workers, int count) {
    keep_first_error(workers, count, source->error);
    for (size_t i = 0; source->error->status == KLYNGE_OK && i < done->stretches.count; i++)
        join_stretch(source, done->stretches.items[i]);
    for (worker *one = workers; one < workers + count; one++) {
        source->skipped += one->skipped;
        kl_set_adopt(source->set, &one->set, source->error);
        kl_buffer_free(&one->notes);
        *one = (worker){0};
    }
}

bool kl_read_pieces(kl_source *source, kl_piecework work) {
    int threads = work.is_small ? 1 : kl_reader_threads(source->reader);
    worker *workers = calloc((size_t)threads, sizeof *workers);
    if (!workers)
        return kl_fail_memory(source->error);
    for (bool going = true; going;) {
        shift shared = {.source = source, .work = work};
        omp_init_lock(&shared.lock);
#pragma omp parallel num_threads(threads)
        work_shift(&shared, &workers[omp_get_thread_num()]);
        omp_destroy_lock(&shared.lock);
        join_shift(source, &shared, workers, threads);
        free(shared.stretches.items);
        going = source->error->status == KLYNGE_OK && kl_hand_on_if_full(source) && !shared.ended;
    }
    free(workers);
    return source->error->status == KLYNGE_OK;
}
