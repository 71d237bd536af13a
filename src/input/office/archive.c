#include "input/office/archive.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

#include "base/library.h"
#include "input/limits.h"

enum { STEP = 64 << 10, LONGEST_NAME = 1024 };

/* ---- libzip, which would bring OpenSSL into the start of every command ---- */

#define ZIP_FUNCTIONS(X)                                                                           \
    X(zip_source_buffer_create)                                                                    \
    X(zip_source_free)                                                                             \
    X(zip_open_from_source)                                                                        \
    X(zip_discard)                                                                                 \
    X(zip_stat)                                                                                    \
    X(zip_fopen_index)                                                                             \
    X(zip_fread)                                                                                   \
    X(zip_fclose)

static struct { ZIP_FUNCTIONS(KL_FUNCTION_POINTER) } libzip;

static kl_error loading;

static void load(void) {
    static const char *const files[] = {"libzip.so.5", "libzip.so.4", NULL};
    static const char *const names[] = {ZIP_FUNCTIONS(KL_FUNCTION_NAME) NULL};
    kl_load_library(files, names, &libzip, "office files need libzip", &loading);
}

/* ---- Parts ---- */

static bool fail(const kl_archive *archive, klynge_status status, const char *cause) {
    return kl_fail(archive->source->error, status, "%s: %s", archive->name, cause);
}

bool kl_archive_open(kl_archive *archive, kl_source *source) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *archive = (kl_archive){.source = source, .name = source->stream.place.source};
    pthread_once(&once, load);
    if (loading.status != KLYNGE_OK)
        return fail(archive, loading.status, loading.message);
    klynge_text bytes;
    if (!kl_stream_peek_bytes(&source->stream, KL_WHOLE_STREAM, &bytes))
        return false;
    size_t most = source->reader->most_size;
    archive->allowance =
        KL_MAX((size_t)KL_FREE_INFLATED_MIB << 20, KL_MOST_EXPANSION * source->stream.read_size);
    archive->allowance = KL_MIN(archive->allowance, most ? most : (size_t)KL_MOST_SOURCE_MIB << 20);
    zip_source_t *buffer = libzip.zip_source_buffer_create(bytes.bytes, bytes.length, 0, NULL);
    if (!buffer)
        return kl_fail_memory(source->error);
    archive->zip = libzip.zip_open_from_source(buffer, ZIP_RDONLY, NULL);
    if (!archive->zip)
        libzip.zip_source_free(buffer);
    return archive->zip || fail(archive, KLYNGE_BAD_INPUT, "the file is damaged or cut short");
}

void kl_archive_close(kl_archive *archive) {
    if (archive->zip)
        libzip.zip_discard(archive->zip);
    kl_arena_free(&archive->arena);
}

static bool check_allowance(const kl_archive *archive, size_t bytes) {
    return bytes <= archive->allowance ||
           kl_fail(archive->source->error, KLYNGE_TOO_LARGE,
                   "%s: the file expands more than %d times, or past the limit on size; save it as "
                   "CSV or text if that is intended",
                   archive->name, KL_MOST_EXPANSION);
}

bool kl_archive_expand(kl_archive *archive, size_t bytes) {
    if (!check_allowance(archive, bytes))
        return false;
    archive->allowance -= bytes;
    return true;
}

static bool find_part(const kl_archive *archive, const char *part, zip_stat_t *entry) {
    return !libzip.zip_stat(archive->zip, part, 0, entry) ||
           !libzip.zip_stat(archive->zip, part, ZIP_FL_NOCASE, entry);
}

/* The stated size may be a lie, so what comes out is counted too, in whole steps. */
static void feed_part(kl_archive *archive, zip_file_t *file, size_t size, kl_xml *xml) {
    char bytes[STEP];
    for (size_t done = 0;;) {
        zip_int64_t length = file ? libzip.zip_fread(file, bytes, sizeof bytes) : -1;
        if (length < 0) {
            kl_fail(xml->error, KLYNGE_BAD_INPUT, "%s: this part is damaged or has a password",
                    xml->name);
            return;
        }
        done += (size_t)length;
        if (!kl_archive_expand(archive, length ? STEP : 0) ||
            !kl_go_on_reading(archive->source, (double)done / (double)KL_MAX(size, done + 1)) ||
            !kl_xml_feed(xml, (klynge_text){bytes, (size_t)length}) || !length)
            return;
    }
}

bool kl_archive_parse(kl_archive *archive, const char *part, kl_xml_handler handler) {
    kl_error *error = archive->source->error;
    zip_stat_t entry;
    if (!find_part(archive, part, &entry))
        return kl_fail(error, KLYNGE_BAD_INPUT, "%s: the file is damaged: %s is missing",
                       archive->name, part);
    if (!check_allowance(archive, entry.size))
        return false;
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%s: %s", archive->name, part);
    zip_file_t *file = libzip.zip_fopen_index(archive->zip, entry.index, 0);
    kl_xml xml;
    if (kl_xml_open(&xml, handler, name, false, error))
        feed_part(archive, file, entry.size, &xml);
    kl_xml_close(&xml);
    if (file)
        libzip.zip_fclose(file);
    return error->status == KLYNGE_OK;
}

/* ---- Links ---- */

typedef struct {
    kl_archive *archive;
    klynge_text folder; /* of the part that points, with its slash */
    kl_links *links;
} linker;

static size_t folder_length(klynge_text path) {
    const char *slash = memrchr(path.bytes, '/', path.length);
    return slash ? (size_t)(slash + 1 - path.bytes) : 0;
}

static const char *resolve(kl_arena *arena, klynge_text folder, klynge_text target) {
    if (kl_starts_with(target, "/")) {
        folder.length = 0;
        target = kl_text_after(target, 1);
    }
    for (; folder.length && kl_starts_with(target, "../"); target = kl_text_after(target, 3))
        folder.length = folder_length((klynge_text){folder.bytes, folder.length - 1});
    target = kl_text_after(target, kl_starts_with(target, "./") ? 2 : 0);
    char *path = KL_ZEROS(arena, char, folder.length + target.length + 1);
    if (path)
        memcpy(mempcpy(path, folder.bytes, folder.length), target.bytes, target.length);
    return path;
}

static bool add_link(void *user, kl_xml *xml, const char *name) {
    linker *self = user;
    kl_arena *arena = &self->archive->arena;
    if (!kl_is_named(name, "Relationship"))
        return true;
    uint32_t id = kl_strings_add(&self->links->ids, kl_xml_attribute(xml, "Id"));
    if (id < self->links->by_id.count)
        return true;
    klynge_text type = kl_xml_attribute(xml, "Type");
    type = kl_text_after(type, folder_length(type));
    kl_link link = {kl_arena_string(arena, type.bytes, type.length),
                    resolve(arena, self->folder, kl_xml_attribute(xml, "Target"))};
    if (id == KL_NONE || arena->failed || !KL_PUSH(&self->links->by_id, link))
        return kl_fail_memory(xml->error);
    return kl_archive_expand(self->archive, self->folder.length);
}

bool kl_read_links(kl_archive *archive, const char *part, kl_links *links) {
    linker self = {archive, {part, folder_length(kl_text_of(part))}, links};
    char path[LONGEST_NAME];
    snprintf(path, sizeof path, "%.*s_rels/%s.rels", (int)self.folder.length, part,
             part + self.folder.length);
    zip_stat_t entry;
    return !find_part(archive, path, &entry) ||
           kl_archive_parse(archive, path, (kl_xml_handler){add_link, NULL, &self});
}

void kl_links_free(kl_links *links) {
    kl_strings_free(&links->ids);
    free(links->by_id.items);
}

const char *kl_linked_part(const kl_links *links, const char *kind) {
    for (size_t i = 0; i < links->by_id.count; i++)
        if (!strcmp(links->by_id.items[i].kind, kind))
            return links->by_id.items[i].part;
    return NULL;
}
