/* Many files on all threads: a folder's in byte order of their paths, or pages as named. */
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "input/page/records.h"
#include "input/pieces.h"

enum {
    FEW_FILES = 8,
    MOST_PARTS_NAMED = 10,
    LARGE_FILE = 4 << 20, /* gets all threads to itself, and is handed on while it is read */
    LEAST_FILE_SIZE = 256,
};

typedef struct {
    const char *path;
    const char *obstacle; /* why it is not even opened */
    size_t size;
} entry;

typedef KL_VECTOR(entry) entries;

static bool is_index(const FTSENT *found) {
    char commit[PATH_MAX];
    return found->fts_level && found->fts_info == FTS_D &&
           snprintf(commit, sizeof commit, "%s/klynge.index", found->fts_path) < PATH_MAX &&
           !access(commit, F_OK);
}

static const char *obstacle_of(const FTSENT *found) {
    if (found->fts_level && found->fts_name[0] == '.')
        return "it is hidden";
    if (is_index(found))
        return "it is an index";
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
    return cause == ENOMEM
               ? kl_fail_memory(error)
               : kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot read: %s", path, strerror(cause));
}

/* NULL at the end and after a failure, which fts tells apart by errno alone. */
static FTSENT *next_entry(FTS *walk, const char *path, kl_error *error) {
    errno = 0;
    FTSENT *found = error->status ? NULL : fts_read(walk);
    int cause = found ? found->fts_errno : errno;
    if (cause == ENOMEM || (cause && !found))
        fail_listing(path, cause, error);
    return found;
}

static bool is_own_output(const FTSENT *found) {
    return kl_name_among(kl_extension_of(found->fts_name), "part") &&
           kl_is_own_new_file(found->fts_name);
}

static bool list_files(const char *path, kl_arena *paths, entries *files, kl_error *error) {
    char *roots[] = {kl_arena_string(paths, path, strlen(path)), NULL};
    FTS *walk = roots[0] ? fts_open(roots, FTS_LOGICAL, NULL) : NULL;
    if (!walk)
        return fail_listing(path, errno, error);
    for (FTSENT *found; (found = next_entry(walk, path, error));) {
        const char *obstacle = found->fts_info == FTS_DP ? NULL : obstacle_of(found);
        if (!obstacle && (found->fts_info != FTS_F || is_own_output(found)))
            continue;
        if (obstacle && !found->fts_level)
            fail_listing(path, found->fts_errno, error);
        if (found->fts_info == FTS_D)
            fts_set(walk, found, FTS_SKIP);
        const char *copy = kl_arena_string(paths, found->fts_path, found->fts_pathlen);
        size_t size = obstacle ? 0 : (size_t)found->fts_statp->st_size;
        if (!copy || !KL_PUSH(files, (entry){copy, obstacle, size}))
            kl_fail_memory(error);
    }
    fts_close(walk);
    return error->status == KLYNGE_OK;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const entry *)a)->path, ((const entry *)b)->path);
}

static bool is_page_part(const char *path) {
    return kl_name_among(kl_extension_of(path), "css|js|mjs|map|svg|png|gif|jpg|jpeg|webp|avif|ico|"
                                                "woff|woff2|ttf|otf|eot");
}

/* Beside pages, these are no documents. A site has thousands, so one note tells of them all. */
static void drop_page_parts(const kl_reader *reader, const char *folder, entries *files) {
    bool has_pages = false;
    for (size_t i = 0; !has_pages && i < files->count; i++)
        has_pages = kl_is_page_name(files->items[i].path);
    kl_buffer names = {0};
    size_t dropped = 0;
    for (size_t i = 0; has_pages && i < files->count; i++) {
        if (!is_page_part(files->items[i].path))
            files->items[i - dropped] = files->items[i];
        else if (dropped++ < MOST_PARTS_NAMED)
            kl_put_format(&names, "%s %s", names.count ? "," : ":", files->items[i].path);
    }
    files->count -= dropped;
    if (dropped)
        kl_note(reader, "%s: skipped as parts of pages (%zu)%s%s", folder, dropped,
                names.failed ? "" : names.items, dropped > MOST_PARTS_NAMED ? ", ..." : "");
    kl_buffer_free(&names);
}

/* A file that fails gives no records, but for those that were handed on before: none, for
 * clustering. */
static bool read_entry(kl_source *source, const entry *file) {
    kl_error fault;
    kl_error_clear(&fault);
    kl_source own = *source;
    own.requests = NULL;
    own.in_folder = true;
    own.error = &fault;
    if (source->reader->purpose == KL_FOR_CLUSTERING)
        own.outlet = NULL;
    size_t first = source->set->records.count;
    size_t batches = source->outlet ? source->outlet->batch_count : 0;
    bool read = file->obstacle
                    ? kl_fail(&fault, KLYNGE_IO_ERROR, "%s: %s", file->path, file->obstacle)
                    : kl_read_file(&own, file->path);
    source->skipped = own.skipped;
    if (read)
        return kl_hand_on_if_full(source);
    if (source->outlet && source->outlet->failed)
        return kl_fail(source->error, fault.status, "%s", fault.message);
    if (source->outlet && source->outlet->batch_count > batches) {
        kl_note(source->reader, "%s: its first documents were read, and are kept", file->path);
        first = 0;
    }
    kl_set_truncate(source->set, first);
    if (kl_is_page_name(file->path))
        return kl_skip_page(source, &fault, (kl_place){file->path, 0}, kl_text_of(""));
    return kl_skip(source, &fault);
}

typedef struct {
    const entries *files;
    size_t next;
} queue;

static bool is_large(const entry *file) {
    return file->size >= LARGE_FILE && !kl_is_page_name(file->path) &&
           !kl_name_among(kl_extension_of(file->path), "docx|pdf");
}

static size_t weight_of(const entry *file) {
    return KL_MAX(file->size, LEAST_FILE_SIZE);
}

static bool take_small_file(void *user, kl_source *part, kl_piece *piece) {
    (void)part;
    queue *self = user;
    if (self->next == self->files->count || is_large(&self->files->items[self->next]))
        return false;
    piece->item = self->next++;
    piece->size = weight_of(&self->files->items[piece->item]);
    piece->done = (double)piece->item / (double)self->files->count;
    return true;
}

static bool read_small_file(void *user, kl_source *part, const kl_piece *piece) {
    return read_entry(part, &((const queue *)user)->files->items[piece->item]);
}

static bool is_little_work(const entries *files) {
    size_t size = 0;
    for (size_t i = 0; i < files->count; i++)
        size += files->items[i].size;
    return files->count <= FEW_FILES && size < KL_BLOCK_SIZE;
}

/* `folder` is empty for files that were named. */
static bool read_entries(kl_source *source, const entries *files, const char *folder) {
    queue waiting = {files, 0};
    kl_piecework work = {take_small_file, read_small_file, &waiting, is_little_work(files)};
    bool read = true;
    source->skipped = 0;
    while (read && waiting.next < files->count)
        read = is_large(&files->items[waiting.next])
                   ? read_entry(source, &files->items[waiting.next++])
                   : kl_read_pieces(source, work);
    if (source->skipped)
        kl_note(source->reader, "%s%s%zu of %zu files skipped", folder, *folder ? ": " : "",
                source->skipped, files->count);
    return read;
}

static bool list_documents(const kl_reader *reader, const char *path, kl_arena *paths,
                           entries *files, kl_error *error) {
    if (list_files(path, paths, files, error) && files->count) {
        qsort(files->items, files->count, sizeof *files->items, by_path);
        drop_page_parts(reader, path, files);
    }
    return error->status == KLYNGE_OK;
}

static void keep_share(entries *files, const kl_share *share) {
    size_t count = files->count;
    files->count = 0;
    for (size_t i = 0, offset = 0; i < count; offset += weight_of(&files->items[i++]))
        if (offset >= share->start && offset < share->end)
            files->items[files->count++] = files->items[i];
}

bool kl_read_folder(kl_source *source, const char *path, const kl_share *share) {
    entries files = {0};
    kl_set names = {0}; /* its text holds the paths, which must outlast the emptying of the set */
    const kl_reader *teller = share && share->start ? &(kl_reader){0} : source->reader;
    if (list_documents(teller, path, &names.text, &files, source->error)) {
        if (share)
            keep_share(&files, share);
        read_entries(source, &files, path);
    }
    free(files.items);
    return kl_set_adopt(source->set, &names, source->error) && source->error->status == KLYNGE_OK;
}

bool kl_measure_folder(const char *path, kl_extent *extent, kl_error *error) {
    entries files = {0};
    kl_arena paths = {0};
    bool listed = list_documents(&(kl_reader){0}, path, &paths, &files, error);
    for (size_t i = 0; listed && i < files.count; i++) {
        const entry *file = &files.items[i];
        extent->size += weight_of(file);
        extent->largest_file = KL_MAX(extent->largest_file, weight_of(file));
        extent->hash =
            XXH3_64bits_withSeed(file->path, strlen(file->path), extent->hash + file->size);
    }
    free(files.items);
    kl_arena_free(&paths);
    return listed;
}

bool kl_read_named_pages(kl_source *source, char *const *paths, size_t count) {
    entries files = {0};
    if (!KL_RESERVE(&files, count))
        return kl_fail_memory(source->error);
    for (; files.count < count; files.count++) {
        struct stat status;
        const char *path = paths[files.count];
        files.items[files.count] =
            (entry){path, NULL, stat(path, &status) ? 0 : (size_t)status.st_size};
    }
    bool read = read_entries(source, &files, "");
    free(files.items);
    return read;
}
