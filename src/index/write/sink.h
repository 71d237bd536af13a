/* A new segment's file, written from start to end with a checksum for each page. */
#ifndef KL_SINK_H
#define KL_SINK_H

#include "base/buffer.h"
#include "base/error.h"
#include "index/store/format.h"

/* A failure sticks in `error`, and nothing is written after it. */
typedef struct {
    char *path; /* NULL unless the sink is open */
    int file;
    uint64_t salt;
    uint64_t size; /* of all that was put */
    uint8_t *held; /* the last size % KL_SINK_ROOM bytes */
    KL_VECTOR(uint32_t) checksums;
    kl_error *error;
} kl_sink;

enum { KL_SINK_ROOM = 1 << 18 };

/* Close the sink after a failure too. */
bool kl_sink_open(kl_sink *sink, const char *folder, uint64_t number, kl_error *error);
void kl_sink_close(kl_sink *sink);

/* kl_sink_put() for bytes that may fill the room. */
void kl_sink_put_across(kl_sink *sink, const void *bytes, size_t length);

KL_INLINE void kl_sink_put(kl_sink *sink, const void *bytes, size_t length) {
    size_t used = sink->size % KL_SINK_ROOM;
    if (!length || used + length >= KL_SINK_ROOM) {
        kl_sink_put_across(sink, bytes, length);
        return;
    }
    sink->size += length;
    memcpy(sink->held + used, bytes, length);
}

/* Puts zeros up to a multiple of 8, then the table, and returns where that begins. */
uint64_t kl_sink_put_table(kl_sink *sink, const void *items, size_t count, size_t size);

/* Adds the checksums, and waits until all is on the disk. */
bool kl_sink_finish(kl_sink *sink);

#endif
