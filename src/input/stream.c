#include "input/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/encoding.h"
#include "input/inflater.h"
#include "input/limits.h"

enum { READ_STEP = 64 << 10, MIB = 1 << 20 };

static const char gzip_magic[] = "\x1F\x8B";

struct kl_packed_input {
    kl_inflater inflater;
    char bytes[READ_STEP];
};

static bool fail_reading(kl_stream *stream) {
    return kl_fail_at(stream->error, KLYNGE_IO_ERROR, (kl_place){stream->place.source, 0},
                      "cannot read: %s", strerror(errno));
}

static bool read_some(kl_stream *stream, void *target, size_t room, size_t *count) {
    ssize_t got = 0;
    do
        got = read(stream->file, target, room);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        return fail_reading(stream);
    *count = (size_t)got;
    stream->read_size += *count;
    return true;
}

static bool fail_unpacking(kl_stream *stream, const char *cause) {
    stream->is_damaged = true;
    return kl_fail_at(stream->error, KLYNGE_BAD_INPUT, (kl_place){stream->place.source, 0},
                      "the gzip data is %s", cause);
}

static bool refill_inflater(kl_stream *stream) {
    klynge_text *packed = &stream->packed->inflater.packed;
    *packed = (klynge_text){stream->packed->bytes, 0};
    return read_some(stream, stream->packed->bytes, READ_STEP, &packed->length);
}

/* Adds nothing only at the end of the last gzip member. */
static bool inflate_some(kl_stream *stream) {
    kl_inflater *inflater = &stream->packed->inflater;
    for (size_t before = stream->held.count;;) {
        if (kl_inflater_is_at_end(inflater) && inflater->packed.length)
            stream->member_start = stream->read_size - inflater->packed.length;
        if (!kl_inflate_step(inflater, &stream->held))
            return stream->held.failed ? kl_fail_memory(stream->error)
                                       : fail_unpacking(stream, "damaged");
        if (stream->held.count > before)
            return true;
        if (inflater->packed.length)
            continue;
        if (!refill_inflater(stream))
            return false;
        if (!inflater->packed.length)
            return kl_inflater_is_at_end(inflater) || fail_unpacking(stream, "cut short");
    }
}

static bool read_plain(kl_stream *stream) {
    kl_buffer *held = &stream->held;
    size_t count = 0;
    if (!KL_RESERVE(held, READ_STEP))
        return kl_fail_memory(stream->error);
    size_t left = stream->is_confined ? stream->file_size - stream->read_size : READ_STEP;
    bool read = read_some(stream, held->items + held->count, KL_MIN(left, READ_STEP), &count);
    held->count += count;
    return read;
}

static bool check_limits(kl_stream *stream) {
    kl_place file = {stream->place.source, 0};
    if (kl_expands_too_much(stream->read_size, stream->inflated_size))
        return kl_fail_at(stream->error, KLYNGE_TOO_LARGE, file,
                          "the gzip data expands more than %d times; unpack it first if that is "
                          "intended",
                          KL_MOST_EXPANSION);
    if ((stream->held.count - stream->start) / MIB >= KL_MOST_HELD_MIB)
        return kl_fail_at(stream->error, KLYNGE_TOO_LARGE, stream->place,
                          "more than %d MiB in one piece; use JSON Lines or several files",
                          KL_MOST_HELD_MIB);
    /* The format is known after the first MiB, and a file's size then saves reading the rest. */
    if (!stream->interactive && !stream->is_boundless && stream->inflated_size > MIB &&
        KL_MAX(stream->inflated_size, stream->file_size) / MIB >= KL_MOST_SOURCE_MIB)
        return kl_fail_at(stream->error, KLYNGE_TOO_LARGE, file, "larger than %d MiB",
                          KL_MOST_SOURCE_MIB);
    return true;
}

static bool hold_more(kl_stream *stream) {
    kl_buffer *held = &stream->held;
    if (stream->start > held->count / 2) {
        held->count -= stream->start;
        stream->checked -= stream->start;
        memmove(held->items, held->items + stream->start, held->count);
        stream->start = 0;
    }
    size_t before = held->count;
    if (!(stream->packed ? inflate_some(stream) : read_plain(stream)))
        return false;
    stream->inflated_size += held->count - before;
    stream->ended =
        held->count == before || (!stream->packed && stream->read_size == stream->file_size);
    return check_limits(stream);
}

static klynge_text unread(const kl_stream *stream) {
    return kl_text_after((klynge_text){stream->held.items, stream->held.count}, stream->start);
}

/* The bytes read so far turn out to be packed: they become the inflater's input. */
static bool start_inflating(kl_stream *stream) {
    kl_packed_input *packed = stream->packed = malloc(sizeof *packed);
    if (!packed)
        return kl_fail_memory(stream->error);
    memcpy(packed->bytes, stream->held.items, stream->held.count);
    kl_inflater_start(&packed->inflater, ISAL_GZIP,
                      (klynge_text){packed->bytes, stream->held.count});
    stream->held.count = stream->inflated_size = 0;
    stream->ended = false;
    return true;
}

bool kl_stream_open(kl_stream *stream, const char *path, const char *charset, kl_error *error) {
    bool standard = !strcmp(path, "-");
    *stream = (kl_stream){
        .place = {standard ? "<stdin>" : path, 1},
        .charset = charset,
        .error = error,
        .file = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
    };
    struct stat status;
    if (stream->file < 0 || fstat(stream->file, &status))
        return fail_reading(stream);
    stream->file_size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (!hold_more(stream))
        return false;
    return !kl_starts_with(unread(stream), gzip_magic) || start_inflating(stream);
}

bool kl_stream_open_bytes(kl_stream *stream, const char *name, klynge_text bytes,
                          const char *charset, kl_error *error) {
    *stream = (kl_stream){
        .place = {name, 1}, .charset = charset, .error = error, .file = -1, .ended = true};
    stream->file_size = stream->read_size = bytes.length;
    kl_put(&stream->held, bytes.bytes, bytes.length);
    return !stream->held.failed || kl_fail_memory(error);
}

void kl_stream_close(kl_stream *stream) {
    if (stream->file >= 0)
        close(stream->file);
    free(stream->packed);
    kl_buffer_free(&stream->held);
}

static bool hold_until(kl_stream *stream, size_t least, char sign, klynge_text *text) {
    for (size_t searched = least;;) {
        *text = unread(stream);
        if (searched < text->length) {
            const char *found = memchr(text->bytes + searched, sign, text->length - searched);
            if (found) {
                text->length = (size_t)(found - text->bytes) + 1;
                return true;
            }
            searched = text->length;
        }
        if (stream->ended)
            return true;
        if (!hold_more(stream))
            return false;
    }
}

static bool decode_rest(kl_stream *stream) {
    if (stream->interactive && !stream->file_size && !stream->charset)
        return kl_fail_at(stream->error, KLYNGE_BAD_INPUT, stream->place, "this is not UTF-8");
    klynge_text rest;
    kl_buffer text = {0};
    if (!hold_until(stream, KL_WHOLE_STREAM, '\n', &rest))
        return false;
    bool decoded = kl_to_utf8(rest, stream->charset, &text, &stream->detected,
                              (kl_place){stream->place.source, 0}, stream->error);
    kl_buffer_free(&stream->held);
    stream->held = text;
    stream->start = 0;
    stream->checked = text.count;
    return decoded;
}

bool kl_stream_peek_until(kl_stream *stream, size_t least, char sign, klynge_text *text) {
    if (!hold_until(stream, least, sign, text))
        return false;
    size_t end = stream->start + text->length;
    if (end > stream->checked) {
        klynge_text fresh = kl_text_after((klynge_text){stream->held.items, end}, stream->checked);
        if (!stream->charset && kl_is_utf8(fresh))
            stream->checked = end;
        else if (!decode_rest(stream) || !hold_until(stream, least, sign, text))
            return false;
    }
    klynge_text unmarked = kl_without_signature(*text);
    stream->start += text->length - unmarked.length;
    *text = unmarked;
    return true;
}

bool kl_stream_peek(kl_stream *stream, size_t least, klynge_text *lines) {
    return kl_stream_peek_until(stream, least, '\n', lines);
}

void kl_stream_skip(kl_stream *stream, klynge_text lines) {
    stream->start += lines.length;
    stream->place.line += kl_count_line_feeds(lines);
}

bool kl_stream_peek_bytes(kl_stream *stream, size_t least, klynge_text *bytes) {
    while (unread(stream).length < least && !stream->ended) {
        if (!hold_more(stream)) {
            stream->is_spent = !stream->is_damaged;
            return false;
        }
    }
    *bytes = unread(stream);
    return true;
}

void kl_stream_skip_bytes(kl_stream *stream, size_t count) {
    stream->checked = stream->start += KL_MIN(count, unread(stream).length);
}

/* The inflater may have run on into sound members, so a file is searched from the bad one. */
void kl_stream_skip_damage(kl_stream *stream) {
    klynge_text *packed = &stream->packed->inflater.packed;
    stream->is_damaged = false;
    stream->held.count = stream->start = stream->checked = 0;
    if (stream->file_size && lseek(stream->file, (off_t)stream->member_start + 1, SEEK_SET) >= 0) {
        stream->read_size = stream->member_start + 1;
        packed->length = 0;
    }
    const char *found = NULL;
    while (!found && (packed->length || (refill_inflater(stream) && packed->length))) {
        found = memmem(packed->bytes, packed->length, gzip_magic, strlen(gzip_magic));
        *packed = kl_text_after(*packed, found ? (size_t)(found - packed->bytes) : packed->length);
    }
    stream->ended = !found;
    stream->member_start = stream->read_size - packed->length;
    kl_inflater_start(&stream->packed->inflater, ISAL_GZIP, *packed);
}

/* The start of the first line that begins at `offset` or later. */
static bool find_line_start(kl_stream *stream, size_t *offset) {
    char bytes[READ_STEP];
    for (const char *end = NULL; !end && *offset && *offset < stream->file_size;) {
        ssize_t got = pread(stream->file, bytes, sizeof bytes, (off_t)*offset - 1);
        if (got <= 0)
            return fail_reading(stream);
        end = memchr(bytes, '\n', (size_t)got);
        *offset += (size_t)(end ? end - bytes : got);
    }
    *offset = KL_MIN(*offset, stream->file_size);
    return true;
}

bool kl_stream_confine(kl_stream *stream, size_t start, size_t end) {
    if (!find_line_start(stream, &start) || !find_line_start(stream, &end))
        return false;
    stream->held.count = stream->start = stream->checked = 0;
    stream->read_size = stream->inflated_size = 0;
    stream->file_size = end - start;
    stream->is_confined = true;
    stream->ended = start == end;
    return lseek(stream->file, (off_t)start, SEEK_SET) >= 0 || fail_reading(stream);
}

bool kl_stream_is_small(const kl_stream *stream) {
    return stream->ended && stream->held.count < 2 * (size_t)READ_STEP;
}

double kl_stream_done(const kl_stream *stream) {
    return stream->file_size ? KL_MIN((double)stream->read_size / (double)stream->file_size, 1) : 0;
}
