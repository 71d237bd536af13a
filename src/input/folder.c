/* A folder's files, read on all threads and joined in byte order of their paths. */
#include <errno.h>
#include <fts.h>
#include <omp.h>
#include <stdlib.h>

#include "input/source.h"

enum { FILES_AT_ONCE = 32 };

typedef struct {
    const char *path;
    const char *obstacle; /* why it is not even opened */
    klynge_status status;
    kl_buffer messages; /* each ends in NUL */
    kl_set *part;
    size_t first, end; /* its records in `part` */
} entry;

typedef KL_VECTOR(entry) entries;

static const char *obstacle_of(const FTSENT *found) {
    if (found->fts_level && found->fts_name[0] == '.')
        return "it is hidden";
    switch (found->fts_info) {
    case FTS_F:
    case FTS_D:
    case FTS_NSOK:
        return NULL;
    case FTS_DC:
        return "it links to a folder that holds it";
    case FTS_SLNONE:
        return "it links to nothing";
    case FTS_DEFAULT:
        return "it is not a regular file";
    default:
        return strerrordesc_np(found->fts_errno);
    }
}

static bool fail_listing(const char *path, int cause, kl_error *error) {
    return kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot read: %s", path, strerror(cause));
}

static bool list_files(const char *path, kl_arena *paths, entries *files, kl_error *error) {
    char *roots[] = {kl_arena_string(paths, path, strlen(path)), NULL};
    FTS *walk = roots[0] ? fts_open(roots, FTS_LOGICAL, NULL) : NULL;
    if (!walk)
        return fail_listing(path, errno, error);
    for (FTSENT *found; error->status == KLYNGE_OK && (found = fts_read(walk));) {
        const char *obstacle = found->fts_info == FTS_DP ? NULL : obstacle_of(found);
        if (!obstacle && found->fts_info != FTS_F)
            continue;
        if (obstacle && !found->fts_level)
            fail_listing(path, found->fts_errno, error);
        if (found->fts_info == FTS_D)
            fts_set(walk, found, FTS_SKIP);
        const char *copy = kl_arena_string(paths, found->fts_path, found->fts_pathlen);
        if (!copy || !KL_PUSH(files, (entry){.path = copy, .obstacle = obstacle}))
            kl_fail_memory(error);
    }
    fts_close(walk);
    return error->status == KLYNGE_OK;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const entry *)a)->path, ((const entry *)b)->path);
}

static void keep_message(void *file, const char *message) {
    kl_put(&((entry *)file)->messages, message, strlen(message) + 1);
}

static void read_entry(const kl_reader *reader, entry *file, kl_set *part) {
    kl_reader alone = *reader;
    alone.threads = 1;
    alone.progress = NULL;
    alone.note = keep_message;
    alone.user = file;
    kl_error error;
    kl_error_clear(&error);
    kl_source source = {.reader = &alone, .set = part, .in_folder = true, .error = &error};
    file->part = part;
    file->first = part->records.count;
    if (file->obstacle)
        kl_fail(&error, KLYNGE_IO_ERROR, "%s: %s", file->path, file->obstacle);
    else
        kl_read_file(&source, file->path);
    file->end = part->records.count;
    file->status = error.status;
    if (error.status != KLYNGE_OK)
        kl_note(&alone, "skipped %s", error.message);
}

static void read_entries(const kl_reader *reader, entries *files, kl_set *parts, int threads) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, FILES_AT_ONCE)
    for (size_t i = 0; i < files->count; i++) {
        read_entry(reader, &files->items[i], &parts[omp_get_thread_num()]);
        if (!omp_get_thread_num())
            kl_report_reading(reader, (double)i / (double)files->count);
    }
}

/* A file that failed gives no records at all. */
static size_t join_entries(const kl_reader *reader, entries *files, kl_set *set, kl_error *error) {
    size_t skipped = 0;
    for (entry *file = files->items; file < files->items + files->count; file++) {
        const kl_buffer *messages = &file->messages;
        for (size_t at = 0; at < messages->count; at += strlen(messages->items + at) + 1)
            kl_note(reader, "%s", messages->items + at);
        if (file->status == KLYNGE_NO_MEMORY)
            kl_fail_memory(error);
        else if (file->status != KLYNGE_OK)
            skipped++;
        else if (error->status == KLYNGE_OK)
            kl_set_append(set, file->part, file->first, file->end, error);
        kl_buffer_free(&file->messages);
    }
    return skipped;
}

static void read_files(const kl_reader *reader, const char *folder, entries *files, kl_set *set,
                       kl_error *error) {
    int threads = files->count > FILES_AT_ONCE ? kl_reader_threads(reader) : 1;
    kl_set *parts = calloc((size_t)threads, sizeof *parts);
    if (!parts) {
        kl_fail_memory(error);
        return;
    }
    qsort(files->items, files->count, sizeof *files->items, by_path);
    read_entries(reader, files, parts, threads);
    size_t skipped = join_entries(reader, files, set, error);
    if (skipped)
        kl_note(reader, "%s: %zu of %zu files skipped", folder, skipped, files->count);
    for (int i = 0; i < threads; i++)
        kl_set_adopt(set, &parts[i], error);
    free(parts);
}

bool kl_read_folder(const kl_reader *reader, const char *path, kl_set *set, kl_error *error) {
    entries files = {0};
    if (list_files(path, &set->text, &files, error) && files.count)
        read_files(reader, path, &files, set, error);
    free(files.items);
    return error->status == KLYNGE_OK;
}
