#include "input/intake/shares.h"

#include <sys/stat.h>
#include <xxhash.h>

/* A file that goes whole to one rank may be this many times smaller than a share, or more. */
enum { FILES_IN_A_SHARE = 4 };

typedef struct {
    kl_extent extent;
    kl_format *lines; /* its format, if it can be cut at any line */
} measured;

bool kl_can_be_reread(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

/* Planning says nothing and reports no fault: the reading will. */
static kl_source quiet_source(const kl_reader *reader, kl_reader *quiet, kl_error *ignored) {
    *quiet = *reader;
    quiet->note = NULL;
    kl_error_clear(ignored);
    return (kl_source){.reader = quiet, .error = ignored};
}

static bool measure(const kl_reader *reader, const char *path, measured *found) {
    kl_reader quiet;
    kl_error ignored;
    kl_source source = quiet_source(reader, &quiet, &ignored);
    if (kl_is_folder(path))
        return kl_measure_folder(path, &found->extent, &ignored);
    if (!kl_can_be_reread(path))
        return false;
    kl_format *format = kl_open_file(&source, path);
    const kl_stream *stream = &source.stream;
    if ((format == kl_read_json_lines || format == kl_read_text_lines) && !stream->packed &&
        !stream->charset && !stream->detected)
        found->lines = format;
    found->extent = (kl_extent){stream->file_size, found->lines ? 0 : stream->file_size,
                                XXH3_64bits(stream->held.items, stream->held.count)};
    kl_stream_close(&source.stream);
    return format;
}

static bool all_agree(kl_team *team, kl_arena *arena, bool well, uint64_t hash) {
    int64_t least[] = {well, (int64_t)(hash >> 1), -(int64_t)(hash >> 1)};
    kl_combine(team, arena, KL_LEAST, least, KL_COUNT(least));
    return !arena->failed && least[0] && least[1] == -least[2];
}

/* False unless all of the share is UTF-8, since another encoding is found from the whole file. */
static bool count_lines(const kl_reader *reader, const char *path, const kl_share *share,
                        size_t *lines) {
    kl_reader quiet;
    kl_error ignored;
    kl_source source = quiet_source(reader, &quiet, &ignored);
    kl_stream *stream = &source.stream;
    kl_format *format = kl_open_file(&source, path);
    klynge_text block;
    bool going = format && kl_stream_confine(stream, share->start, share->end);
    while (going && kl_stream_peek(stream, KL_BLOCK_SIZE, &block) && block.length) {
        kl_stream_skip(stream, block);
        for (; format == kl_read_text_lines && block.length; ++*lines)
            kl_take_line(&block);
    }
    if (format == kl_read_json_lines)
        *lines = stream->place.line - 1;
    bool is_utf8 = !ignored.status && !stream->detected;
    kl_stream_close(stream);
    return is_utf8;
}

/* Only a rank's last source can go on at the next rank. */
typedef struct {
    size_t source, lines;
} last_part;

static bool number_lines(kl_team *team, const kl_reader *reader, char *const *paths,
                         const measured *sources, kl_share *shares, size_t count, kl_arena *arena) {
    last_part own = {SIZE_MAX, 0};
    bool well = true;
    for (size_t i = 0; well && i < count; i++) {
        size_t length = shares[i].end - shares[i].start;
        if (sources[i].lines && length && length < shares[i].size) {
            own = (last_part){i, 0};
            well = count_lines(reader, paths[i], &shares[i], &own.lines);
        }
    }
    size_t ranks = 1;
    const last_part *all = kl_gather(team, arena, &own, &ranks, sizeof own);
    for (int rank = 0; all && rank < team->rank; rank++)
        if (all[rank].source < count)
            shares[all[rank].source].lines_before += all[rank].lines;
    return all_agree(team, arena, well, 0);
}

static void cut(const kl_team *team, const measured *sources, size_t count, size_t total,
                kl_share *shares) {
    size_t start = kl_share_start(team, team->rank, total);
    size_t end = kl_share_start(team, team->rank + 1, total);
    for (size_t i = 0, offset = 0; i < count; offset += shares[i++].size) {
        size_t size = sources[i].extent.size;
        bool goes_whole = sources[i].extent.largest_file == size;
        shares[i] = (kl_share){KL_MIN(KL_MAX(start, offset) - offset, size),
                               KL_MIN(KL_MAX(end, offset) - offset, size), .size = size};
        if (goes_whole)
            shares[i] = (kl_share){0, offset >= start && offset < end ? size : 0, .size = size};
    }
}

kl_share *kl_plan_shares(kl_team *team, const kl_reader *reader, char *const *paths, size_t count,
                         kl_arena *arena) {
    measured *sources = KL_ZEROS(arena, measured, count);
    kl_share *shares = KL_NEW(arena, kl_share, count);
    kl_extent all = {0};
    bool well = !arena->failed;
    for (size_t i = 0; well && i < count; i++) {
        kl_extent *own = &sources[i].extent;
        well = measure(reader, paths[i], &sources[i]);
        if (!own->size)
            own->size = own->largest_file = 1;
        all = (kl_extent){all.size + own->size, KL_MAX(all.largest_file, own->largest_file),
                          XXH3_64bits_withSeed(own, sizeof *own, all.hash)};
    }
    well = well && all.largest_file * FILES_IN_A_SHARE <= all.size / (size_t)team->size;
    if (!all_agree(team, arena, well, all.hash) || !well)
        return NULL;
    cut(team, sources, count, all.size, shares);
    return number_lines(team, reader, paths, sources, shares, count, arena) ? shares : NULL;
}

bool kl_read_part_of_file(kl_source *source, const char *path, const kl_share *share) {
    kl_format *format = kl_open_file(source, path);
    source->stream.place.line += share->lines_before;
    bool read =
        format && kl_stream_confine(&source->stream, share->start, share->end) && format(source);
    kl_stream_close(&source->stream);
    return read;
}
