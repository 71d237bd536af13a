/* A file or standard input as whole lines of UTF-8, inflated and decoded on the way.
 *
 * No more is read than was asked for, so a pipe is served line by line and a large file passes
 * through the cache. At the first bytes that are not UTF-8, all the rest is read and converted.
 */
#ifndef KL_STREAM_H
#define KL_STREAM_H

#include "base/buffer.h"
#include "input/scan.h"

#define KL_WHOLE_STREAM SIZE_MAX

typedef struct kl_packed_input kl_packed_input;

typedef struct {
    kl_place place;       /* of the next byte */
    const char *charset;  /* declared by the user, or NULL */
    const char *detected; /* what ICU took the bytes for, once it had to */
    bool interactive;     /* a pipe must not be read ahead, so other encodings are refused */
    bool is_boundless;    /* never held whole, and so of any size */
    kl_error *error;

    int file;
    size_t file_size; /* 0 for a pipe */
    size_t read_size, inflated_size;
    kl_packed_input *packed; /* NULL unless the file is gzipped */
    kl_buffer held;
    size_t start, checked; /* offsets in `held`: the next byte, and the end of known UTF-8 */
    bool ended, is_confined;
    size_t member_start; /* of the gzip member at hand, in the file */
    bool is_damaged;     /* it failed on bad gzip data, past which it can go on */
    bool is_spent;       /* it failed in another way */
} kl_stream;

/* "-" is standard input. Close the stream after a failure too. */
bool kl_stream_open(kl_stream *stream, const char *path, const char *charset, kl_error *error);

/* Copies `bytes`, which are not inflated. No file is opened. */
bool kl_stream_open_bytes(kl_stream *stream, const char *name, klynge_text bytes,
                          const char *charset, kl_error *error);
void kl_stream_close(kl_stream *stream);

/* Shows the next lines, up to the first line feed at or after offset `least`; nothing at the end of
 * the stream. They stay valid until the next peek. */
bool kl_stream_peek(kl_stream *stream, size_t least, klynge_text *lines);

/* The same up to another ASCII sign, for text whose lines may be of any length. */
bool kl_stream_peek_until(kl_stream *stream, size_t least, char sign, klynge_text *text);

/* Moves past `lines`, which are the start of the last peek. */
void kl_stream_skip(kl_stream *stream, klynge_text lines);

/* Shows `least` of the next bytes or more, undecoded; fewer at the end of the stream. */
bool kl_stream_peek_bytes(kl_stream *stream, size_t least, klynge_text *bytes);

/* Moves past the start of the last peek. Lines are not counted. */
void kl_stream_skip_bytes(kl_stream *stream, size_t count);

/* Drops what is held, and moves to the next place where a gzip member may start. */
void kl_stream_skip_damage(kl_stream *stream);

/* From now on the stream is the lines that begin from offset `start` up to `end` in its file, which
 * is neither a pipe nor packed. Its place is left as it is. */
bool kl_stream_confine(kl_stream *stream, size_t start, size_t end);

/* Is all that is left too little to share among threads? */
bool kl_stream_is_small(const kl_stream *stream);

/* The share of the file that has been read; 0 for a pipe. */
double kl_stream_done(const kl_stream *stream);

#endif
