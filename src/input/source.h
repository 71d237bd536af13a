/* One file on its way into a set: what the readers of the formats share. */
#ifndef KL_SOURCE_H
#define KL_SOURCE_H

#include "input/reader.h"
#include "input/stream.h"

typedef struct {
    const kl_reader *reader;
    kl_set *set;
    kl_sets *requests; /* NULL to read a request's documents into `set` too */
    bool in_folder;
    const klynge_text *bytes; /* read in place of the file, whose path must then not be opened */
    kl_error *error;
    kl_stream stream;
} kl_source;

/* The most that is looked at to tell formats apart, and the least that a thread takes at once. */
enum { KL_SAMPLE_SIZE = 32 << 10, KL_BLOCK_SIZE = 128 << 10 };

/* Opens `source->stream`, finds the format, reads all of it and closes the stream. */
bool kl_read_file(kl_source *source, const char *path);

bool kl_read_json(kl_source *source);
bool kl_read_json_lines(kl_source *source);
bool kl_read_folder(const kl_reader *reader, const char *path, kl_set *set, kl_error *error);

void kl_report_reading(const kl_reader *reader, double done);
int kl_reader_threads(const kl_reader *reader);

#endif
