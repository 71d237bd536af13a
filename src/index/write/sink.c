#include "index/write/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "index/store/segment.h"

enum { WRITE_BACK_STEP = 16 * KL_SINK_ROOM };

static bool fail_writing(const kl_sink *sink) {
    return kl_fail(sink->error, KLYNGE_IO_ERROR, "%s: cannot write: %s", sink->path,
                   strerror(errno));
}

bool kl_sink_open(kl_sink *sink, const char *folder, uint64_t number, kl_error *error) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *sink = (kl_sink){.path = kl_segment_path(folder, number),
                      .file = -1,
                      .salt = kl_mix((uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec),
                      .held = malloc(KL_SINK_ROOM),
                      .error = error};
    if (!sink->path || !sink->held)
        return kl_fail_memory(error);
    sink->file = open(sink->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return sink->file >= 0 || fail_writing(sink);
}

void kl_sink_close(kl_sink *sink) {
    if (sink->path && sink->file >= 0)
        close(sink->file);
    free(sink->path);
    free(sink->held);
    free(sink->checksums.items);
    *sink = (kl_sink){0};
}

static void write_bytes(kl_sink *sink, const void *bytes, size_t length) {
    if (!sink->error->status && !kl_write_all(sink->file, (klynge_text){bytes, length}))
        fail_writing(sink);
}

static void write_held(kl_sink *sink, size_t length) {
    for (size_t start = 0; start < length; start += KL_PAGE_SIZE) {
        uint32_t checksum =
            kl_page_checksum(sink->held + start, KL_MIN(KL_PAGE_SIZE, length - start), sink->salt,
                             sink->checksums.count);
        if (!KL_PUSH(&sink->checksums, checksum))
            kl_fail_memory(sink->error);
    }
    write_bytes(sink, sink->held, length);
    /* Lets the disk work while we do, so that little is left to wait for at the end. */
    if (sink->size % WRITE_BACK_STEP == 0)
        sync_file_range(sink->file, (off_t)(sink->size - WRITE_BACK_STEP), WRITE_BACK_STEP,
                        SYNC_FILE_RANGE_WRITE);
}

void kl_sink_put_across(kl_sink *sink, const void *bytes, size_t length) {
    for (const uint8_t *at = bytes; length;) {
        size_t used = sink->size % KL_SINK_ROOM;
        size_t taken = KL_MIN(length, KL_SINK_ROOM - used);
        memcpy(sink->held + used, at, taken);
        sink->size += taken;
        at += taken;
        length -= taken;
        if (used + taken == KL_SINK_ROOM)
            write_held(sink, KL_SINK_ROOM);
    }
}

uint64_t kl_sink_put_table(kl_sink *sink, const void *items, size_t count, size_t size) {
    static const uint64_t zeros = 0;
    kl_sink_put(sink, &zeros, -sink->size % sizeof zeros);
    uint64_t start = sink->size;
    kl_sink_put(sink, items, count * size);
    return start;
}

bool kl_sink_finish(kl_sink *sink) {
    write_held(sink, sink->size % KL_SINK_ROOM);
    write_bytes(sink, sink->checksums.items, sink->checksums.count * sizeof(uint32_t));
    return !sink->error->status && (!fsync(sink->file) || fail_writing(sink));
}
