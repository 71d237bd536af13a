#include "input/office/archive.h"

#include <errno.h>
#include <isa-l/crc.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

#include "base/library.h"
#include "input/inflater.h"
#include "input/limits.h"

enum { STEP = 64 << 10 };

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

/* After a call that failed. Without memory, libzip often calls a sound file inconsistent. */
static void note_starving(const kl_archive *archive) {
    if (errno == ENOMEM)
        kl_fail_memory(archive->source->error);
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
    errno = 0;
    archive->zip = libzip.zip_open_from_source(buffer, ZIP_RDONLY, NULL);
    if (archive->zip)
        return true;
    note_starving(archive);
    libzip.zip_source_free(buffer);
    return fail(archive, KLYNGE_BAD_INPUT, "the file is damaged or cut short");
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

bool kl_archive_has(const kl_archive *archive, const char *part) {
    zip_stat_t entry;
    return find_part(archive, part, &entry);
}

/* libzip finds the data, and ISA-L inflates it, in less than half of libzip's time. */
typedef struct {
    zip_file_t *file;
    bool is_deflated;
    kl_inflater inflater;
    char stored[STEP];
    kl_buffer inflated;
} unpacker;

static bool read_stored(unpacker *self, klynge_text *bytes) {
    zip_int64_t length = self->file ? libzip.zip_fread(self->file, self->stored, STEP) : -1;
    *bytes = (klynge_text){self->stored, (size_t)KL_MAX(length, 0)};
    return length >= 0;
}

/* No bytes are the end. False if the data is damaged. */
static bool unpack_some(unpacker *self, klynge_text *bytes) {
    kl_inflater *inflater = &self->inflater;
    if (!self->is_deflated)
        return read_stored(self, bytes);
    for (self->inflated.count = 0; !self->inflated.count && !kl_inflater_is_at_end(inflater);) {
        if (!inflater->packed.length && !read_stored(self, &inflater->packed))
            return false;
        bool has_input = inflater->packed.length;
        if (!kl_inflate_step(inflater, &self->inflated) ||
            !(has_input || self->inflated.count || kl_inflater_is_at_end(inflater)))
            return false;
    }
    *bytes = (klynge_text){self->inflated.items, self->inflated.count};
    return true;
}

/* The stated size may be a lie, so what comes out is counted too, in whole steps. */
static void feed_part(kl_archive *archive, unpacker *from, const zip_stat_t *entry, kl_xml *xml) {
    klynge_text bytes;
    uint32_t checksum = 0;
    size_t done = 0;
    while (unpack_some(from, &bytes) && (bytes.length || checksum == entry->crc)) {
        checksum = crc32_gzip_refl(checksum, (const uint8_t *)bytes.bytes, bytes.length);
        done += bytes.length;
        if (!kl_archive_expand(archive, bytes.length ? STEP : 0) ||
            !kl_go_on_reading(archive->source,
                              (double)done / (double)KL_MAX(entry->size, done + 1)) ||
            !kl_xml_feed(xml, bytes) || !bytes.length)
            return;
    }
    note_starving(archive);
    kl_fail(xml->error, KLYNGE_BAD_INPUT, "%s: this part is damaged or has a password", xml->name);
}

static void unpack_part(kl_archive *archive, const zip_stat_t *entry, kl_xml *xml) {
    unpacker *from = malloc(sizeof *from);
    if (!from) {
        kl_fail_memory(xml->error);
        return;
    }
    errno = 0;
    from->is_deflated = entry->comp_method == ZIP_CM_DEFLATE;
    from->file = libzip.zip_fopen_index(archive->zip, entry->index,
                                        from->is_deflated ? ZIP_FL_COMPRESSED : 0);
    from->inflated = (kl_buffer){0};
    kl_inflater_start(&from->inflater, ISAL_DEFLATE, kl_text_of(""));
    feed_part(archive, from, entry, xml);
    if (from->file)
        libzip.zip_fclose(from->file);
    kl_buffer_free(&from->inflated);
    free(from);
}

bool kl_archive_parse(kl_archive *archive, const char *part, kl_xml_handler handler) {
    kl_error *error = archive->source->error;
    zip_stat_t entry;
    if (!find_part(archive, part, &entry))
        return kl_fail(error, KLYNGE_BAD_INPUT, "%s: the file is damaged: %s is missing",
                       archive->name, part);
    if (!check_allowance(archive, entry.size))
        return false;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s: %s", archive->name, part);
    kl_xml xml;
    if (kl_xml_open(&xml, handler, name, false, error))
        unpack_part(archive, &entry, &xml);
    kl_xml_close(&xml);
    return error->status == KLYNGE_OK;
}
