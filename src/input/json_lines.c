/* JSON Lines on all threads. One thread at a time takes a block of lines from the stream, and then
 * parses it, still in its cache, while another reads and inflates the next. */
#include <omp.h>
#include <stdlib.h>

#include "input/json.h"
#include "input/limits.h"
#include "input/source.h"

typedef struct {
    kl_set part;
    kl_buffer block;
    size_t block_number;
    kl_place place; /* of the block */
    kl_error error;
} worker;

/* The records that a block gave. */
typedef struct {
    worker *by;
    size_t first, end;
} stretch;

typedef struct {
    kl_source *source;
    omp_lock_t lock; /* guards the stream and all below */
    KL_VECTOR(stretch) stretches;
    size_t record_count; /* past the limit, reading stops and joining the parts reports it */
    bool stopped;
} job;

static bool take_block(job *shared, worker *self) {
    kl_stream *stream = &shared->source->stream;
    klynge_text lines;
    if (shared->stopped || !kl_stream_peek(stream, KL_BLOCK_SIZE, &lines) || !lines.length)
        return false;
    self->block.count = 0;
    kl_put(&self->block, lines.bytes, lines.length);
    self->block_number = shared->stretches.count;
    self->place = stream->place;
    if (self->block.failed ||
        !KL_PUSH(&shared->stretches, (stretch){self, self->part.records.count, 0}))
        return kl_fail_memory(stream->error);
    kl_stream_skip(stream, lines);
    if (!omp_get_thread_num())
        kl_report_reading(shared->source->reader, kl_stream_done(stream));
    return true;
}

static bool parse_block(worker *self, kl_json *json) {
    kl_place place = self->place;
    for (klynge_text rest = {self->block.items, self->block.count}; rest.length; place.line++) {
        kl_json_start(json, kl_take_until(&rest, '\n'), place);
        while (kl_json_more(json))
            if (!kl_json_read_document(json, &self->part))
                return false;
    }
    return true;
}

static void work(job *shared, worker *self) {
    kl_json json;
    bool going = kl_json_open(&json, &self->error);
    omp_set_lock(&shared->lock);
    while (going && shared->record_count <= KL_MOST_RECORDS && take_block(shared, self)) {
        omp_unset_lock(&shared->lock);
        going = parse_block(self, &json);
        omp_set_lock(&shared->lock);
        stretch *parsed = &shared->stretches.items[self->block_number];
        parsed->end = self->part.records.count;
        shared->record_count += parsed->end - parsed->first;
    }
    shared->stopped = true;
    omp_unset_lock(&shared->lock);
    kl_json_close(&json);
    kl_buffer_free(&self->block);
}

/* The earliest block's error is the one that a single thread would have met. */
static void keep_first_error(const worker *workers, int count, kl_error *error) {
    const worker *first = NULL;
    for (const worker *one = workers; one < workers + count; one++)
        if (one->error.status != KLYNGE_OK && (!first || one->block_number < first->block_number))
            first = one;
    if (first)
        *error = first->error;
}

bool kl_read_json_lines(kl_source *source) {
    int threads = source->stream.ended && source->stream.held.count < KL_BLOCK_SIZE
                      ? 1
                      : kl_reader_threads(source->reader);
    worker *workers = calloc((size_t)threads, sizeof *workers);
    if (!workers)
        return kl_fail_memory(source->error);
    job shared = {.source = source};
    omp_init_lock(&shared.lock);
#pragma omp parallel num_threads(threads)
    work(&shared, &workers[omp_get_thread_num()]);
    omp_destroy_lock(&shared.lock);

    keep_first_error(workers, threads, source->error);
    for (size_t i = 0; source->error->status == KLYNGE_OK && i < shared.stretches.count; i++) {
        stretch run = shared.stretches.items[i];
        kl_set_append(source->set, &run.by->part, run.first, run.end, source->error);
    }
    for (int i = 0; i < threads; i++)
        kl_set_adopt(source->set, &workers[i].part, source->error);
    free(shared.stretches.items);
    free(workers);
    return source->error->status == KLYNGE_OK;
}
