#include "input/source.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>

void kl_note(const kl_reader *reader, const char *format, ...) {
    if (!reader->note)
        return;
    kl_error note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    reader->note(reader->user, note.message);
}

bool kl_report_reading(const kl_reader *reader, double done) {
    return !reader->progress || reader->progress(reader->user, "reading", done);
}

bool kl_go_on_reading(const kl_source *source, double done) {
    return kl_report_reading(source->reader, done) ||
           kl_fail(source->error, KLYNGE_CANCELLED, "cancelled");
}

int kl_reader_threads(const kl_reader *reader) {
    return reader->threads ? reader->threads : omp_get_max_threads();
}

bool kl_skip(kl_source *source, const kl_error *fault) {
    if (fault->status == KLYNGE_NO_MEMORY)
        return kl_fail_memory(source->error);
    kl_note(source->reader, "skipped %s", fault->message);
    source->skipped++;
    return true;
}

bool kl_keep_request(kl_source *source, kl_set *request) {
    if (!KL_PUSH(source->requests, *request))
        return kl_fail_memory(source->error);
    *request = (kl_set){0};
    return true;
}

bool kl_hand_on_if_full(kl_source *source) {
    kl_outlet *outlet = source->outlet;
    if (!outlet || source->set->size < KL_BATCH_SIZE)
        return true;
    outlet->failed = !outlet->handle(outlet->user, source->set, source->error);
    outlet->batch_count++;
    kl_set_empty(source->set);
    return !outlet->failed;
}
