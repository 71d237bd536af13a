#include "input/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/encoding.h"
#include "input/limits.h"

enum { READ_STEP = 64 << 10, MIB = 1 << 20 };

static const char gzip_magic[] = "\x1F\x8B";

struct kl_inflater {
    struct inflate_state state;
    uint8_t packed[READ_STEP];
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
    size_t count = 0;
    bool read = read_some(stream, stream->inflater->packed, READ_STEP, &count);
    stream->inflater->state.next_in = stream->inflater->packed;
    stream->inflater->state.avail_in = (uint32_t)count;
    return read;
}

static void start_member(kl_stream *stream) {
    isal_inflate_reset(&stream->inflater->state);
    stream->member_start = stream->read_size - stream->inflater->state.avail_in;
}

/* `*count` is 0 only at the end of the last gzip member. */
static bool inflate_some(kl_stream *stream, char *target, size_t *count) {
    struct inflate_state *state = &stream->inflater->state;
    for (;;) {
        if (state->block_state == ISAL_BLOCK_FINISH && state->avail_in)
            start_member(stream);
        state->next_out = (uint8_t *)target;
        state->avail_out = READ_STEP;
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            return fail_unpacking(stream, "damaged");
        *count = READ_STEP - state->avail_out;
        if (*count)
            return true;
        if (state->avail_in)
            continue;
        if (!refill_inflater(stream))
            return false;
        if (!state->avail_in)
            return state->block_state == ISAL_BLOCK_FINISH || fail_unpacking(stream, "cut short");
    }
}

static bool check_limits(kl_stream *stream) {
    kl_place file = {stream->place.source, 0};
    if (stream->inflated_size / MIB >= KL_FREE_INFLATED_MIB &&
        stream->inflated_size / KL_MOST_EXPANSION > stream->read_size)
        return kl_fail_at(stream->error, KLYNGE_TOO_LARGE, file,
                          "the gzip data expands more than %d times; unpack it first if that is "
                          "intended",
                          KL_MOST_EXPANSION);
    if ((stream->held.count - stream->start) / MIB >= KL_MOST_HELD_MIB)
        return kl_fail_at(stream->error, KLYNGE_TOO_LARGE, stream->place,
                          "more than %d MiB in one piece; use JSON Lines or several files",
                          KL_MOST_HELD_MIB);
    if (!stream->interactive && !stream->is_boundless &&
        stream->inflated_size / MIB >= KL_MOST_SOURCE_MIB)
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
    if (!KL_RESERVE(held, READ_STEP))
        return kl_fail_memory(stream->error);
    char *target = held->items + held->count;
    size_t count = 0;
    if (!(stream->inflater ? inflate_some(stream, target, &count)
                           : read_some(stream, target, READ_STEP, &count)))
        return false;
    held->count += count;
    stream->inflated_size += count;
    stream->ended = !count || (!stream->inflater && stream->read_size == stream->file_size);
    return check_limits(stream);
}

static klynge_text unread(const kl_stream *stream) {
    return kl_text_after((klynge_text){stream->held.items, stream->held.count}, stream->start);
}

/* The bytes read so far turn out to be packed: they become the inflater's input. */
static bool start_inflating(kl_stream *stream) {
    kl_inflater *inflater = stream->inflater = malloc(sizeof *inflater);
    if (!inflater)
        return kl_fail_memory(stream->error);
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = ISAL_GZIP;
    inflater->state.next_in = memcpy(inflater->packed, stream->held.items, stream->held.count);
    inflater->state.avail_in = (uint32_t)stream->held.count;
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
    free(stream->inflater);
    kl_buffer_free(&stream->held);
}

static bool hold_lines(kl_stream *stream, size_t least, klynge_text *lines) {
    for (size_t searched = least;;) {
        *lines = unread(stream);
        if (searched < lines->length) {
            const char *feed = memchr(lines->bytes + searched, '\n', lines->length - searched);
            if (feed) {
                lines->length = (size_t)(feed - lines->bytes) + 1;
                return true;
            }
            searched = lines->length;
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
    if (!hold_lines(stream, KL_WHOLE_STREAM, &rest))
        return false;
    bool decoded = kl_to_utf8(rest, stream->charset, &text, &stream->detected,
                              (kl_place){stream->place.source, 0}, stream->error);
    kl_buffer_free(&stream->held);
    stream->held = text;
    stream->start = 0;
    stream->checked = text.count;
    return decoded;
}

bool kl_stream_peek(kl_stream *stream, size_t least, klynge_text *lines) {
    if (!hold_lines(stream, least, lines))
        return false;
    size_t end = stream->start + lines->length;
    if (end > stream->checked) {
        klynge_text fresh = kl_text_after((klynge_text){stream->held.items, end}, stream->checked);
        if (!stream->charset && kl_is_utf8(fresh))
            stream->checked = end;
        else if (!decode_rest(stream) || !hold_lines(stream, least, lines))
            return false;
    }
    klynge_text unmarked = kl_without_signature(*lines);
    stream->start += lines->length - unmarked.length;
    *lines = unmarked;
    return true;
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
    struct inflate_state *state = &stream->inflater->state;
    stream->is_damaged = false;
    stream->held.count = stream->start = stream->checked = 0;
    if (stream->file_size && lseek(stream->file, (off_t)stream->member_start + 1, SEEK_SET) >= 0) {
        stream->read_size = stream->member_start + 1;
        state->avail_in = 0;
    }
    uint8_t *found = NULL;
    while (!found && (state->avail_in || (refill_inflater(stream) && state->avail_in))) {
        found = memmem(state->next_in, state->avail_in, gzip_magic, strlen(gzip_magic));
        state->avail_in -= found ? (uint32_t)(found - state->next_in) : state->avail_in;
    }
    stream->ended = !found;
    state->next_in = found;
    start_member(stream);
}

bool kl_stream_is_small(const kl_stream *stream) {
    return stream->ended && stream->held.count < 2 * (size_t)READ_STEP;
}

double kl_stream_done(const kl_stream *stream) {
    return stream->file_size ? KL_MIN((double)stream->read_size / (double)stream->file_size, 1) : 0;
}
