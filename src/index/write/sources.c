#include "index/write/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "cluster/context.h"
#include "index/write/writer.h"
#include "input/feed.h"
#include "input/page/prose.h"

enum { MOST_REPEATS_NAMED = 10 };

typedef struct {
    klynge_writer *writer;
    const kl_reader *reader;
    klynge_changes *counts;
    kl_dictionary *dictionary;
    kl_buffer source; /* the last one that was looked at */
    bool is_pipe;

    /* The document at hand: */
    kl_buffer text, rest, prose;
    KL_VECTOR(klynge_span) links;
    char id[32];
} importer;

static klynge_text text_in(const kl_buffer *buffer) {
    return (klynge_text){buffer->items, buffer->count};
}

/* ---- Text ---- */

static void put_piece(importer *self, klynge_text piece, bool searched, bool is_link) {
    klynge_span link = {(uint32_t)self->text.count, (uint32_t)(self->text.count + piece.length)};
    kl_put(searched ? &self->text : &self->rest, piece.bytes, piece.length);
    self->text.failed |= searched && is_link && piece.length && !KL_PUSH(&self->links, link);
}

/* Sets `*end` past the block at `start` and its empty line. */
static bool is_prose(importer *self, klynge_text text, size_t start, size_t *end) {
    const char *gap = memmem(text.bytes + start, text.length - start, "\n\n", 2);
    *end = gap ? (size_t)(gap + 2 - text.bytes) : text.length;
    self->prose.count = 0;
    kl_put_prose(&self->prose, self->dictionary, (klynge_text){text.bytes + start, *end - start});
    return self->prose.count;
}

static void put_page(importer *self, kl_marked_text page) {
    klynge_page_text choice = self->reader->text;
    bool searched = true;
    for (size_t run = 0, at = 0, block_end = 0; run < page.run_count;) {
        uint32_t marks = page.runs[run].marks;
        size_t end = page.runs[run].end;
        if (choice == KLYNGE_PAGE_MAIN)
            searched = marks & KL_MARK_MAIN;
        if (choice == KLYNGE_PAGE_PARAGRAPHS) {
            searched = at == block_end ? is_prose(self, page.text, at, &block_end) : searched;
            end = KL_MIN(end, block_end);
        }
        put_piece(self, (klynge_text){page.text.bytes + at, end - at}, searched,
                  marks & KL_MARK_LINK);
        at = end;
        run += at == page.runs[run].end;
    }
}

static void gather_text(importer *self, const kl_fed_document *document) {
    self->text.count = self->rest.count = self->links.count = 0;
    for (size_t i = 0; i < document->field_count; i++) {
        kl_marked_text value = document->fields[i].value;
        if (document->fields[i].role != KL_ROLE_TEXT || value.text.bytes == document->title.bytes)
            continue;
        kl_put_string(&self->text, self->text.count ? "\n\n" : "");
        if (value.run_count)
            put_page(self, value);
        else
            put_piece(self, value.text, true, false);
    }
}

/* ---- Ids ---- */

static bool comes_from_pipe(importer *self, const char *source) {
    if (!kl_text_equal(text_in(&self->source), kl_text_of(source))) {
        struct stat status;
        self->is_pipe =
            stat(source, &status) || !S_ISREG(status.st_mode) || !strncmp(source, "/dev/", 5);
        self->source.count = 0;
        kl_put_string(&self->source, source);
    }
    return self->is_pipe;
}

/* Row 1 of today's standard input is not row 1 of yesterday's, and must not replace it. */
static klynge_text id_of(importer *self, const kl_fed_document *document) {
    klynge_text id = document->id;
    size_t length = strlen(document->place.source);
    bool is_place = id.length >= length && !memcmp(id.bytes, document->place.source, length) &&
                    (id.length == length || id.bytes[length] == ':');
    if (!is_place || !comes_from_pipe(self, document->place.source))
        return id;
    uint64_t title = XXH3_64bits(document->title.bytes, document->title.length);
    snprintf(self->id, sizeof self->id, "text-%016llx",
             (unsigned long long)XXH3_64bits_withSeed(self->text.items, self->text.count, title));
    return kl_text_of(self->id);
}

/* ---- Documents ---- */

static void note_repeat(const importer *self, klynge_text id, kl_place place) {
    kl_error note = {0};
    kl_fail_at(&note, KLYNGE_BAD_INPUT, place,
               "the id \"%.*s\" came before with different text; both are kept", (int)id.length,
               id.bytes);
    kl_note(self->reader, "%s", note.message);
}

static bool put_document(importer *self, const kl_fed_document *fed, kl_error *error) {
    gather_text(self, fed);
    if (self->text.failed || self->rest.failed || self->prose.failed)
        return kl_fail_memory(error);
    klynge_document document = {id_of(self, fed),     fed->url,          fed->title,
                                text_in(&self->text), self->links.items, self->links.count,
                                text_in(&self->rest)};
    klynge_change change = KLYNGE_UNCHANGED;
    klynge_status status = klynge_put(self->writer, &document, &change);
    const char *message = klynge_message(self->writer->context);
    if (status != KLYNGE_OK)
        return self->writer->error.status ? kl_fail(error, status, "%s", message)
                                          : kl_fail_at(error, status, fed->place, "%s", message);
    if (self->counts->of[change]++ < MOST_REPEATS_NAMED && change == KLYNGE_ID_REPEATED)
        note_repeat(self, document.id, fed->place);
    return true;
}

static bool put_batch(void *user, const kl_fed_document *documents, size_t count, kl_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!put_document(user, &documents[i], error))
            return false;
    return true;
}

static void free_importer(importer *self) {
    kl_dictionary_free(self->dictionary);
    kl_buffer_free(&self->source);
    kl_buffer_free(&self->text);
    kl_buffer_free(&self->rest);
    kl_buffer_free(&self->prose);
    free(self->links.items);
}

bool kl_put_sources(klynge_writer *writer, const kl_reader *reader, char *const *paths,
                    size_t count, const kl_setting *named, klynge_changes *counts,
                    kl_error *error) {
    importer self = {.writer = writer, .reader = reader, .counts = counts};
    if (reader->text == KLYNGE_PAGE_PARAGRAPHS)
        self.dictionary = kl_dictionary_load(error);
    bool done =
        !error->status && kl_feed_documents(reader, paths, count, named, put_batch, &self, error);
    free_importer(&self);
    return done;
}

bool kl_put_set(klynge_writer *writer, const kl_reader *reader, const kl_set *set,
                const kl_setting *named, klynge_changes *counts, kl_error *error) {
    importer self = {.writer = writer, .reader = reader, .counts = counts, .is_pipe = true};
    kl_put_string(&self.source, set->records.count ? set->records.items[0].place.source : "");
    bool done = kl_feed_set(set, named, put_batch, &self, error);
    free_importer(&self);
    return done;
}

klynge_status klynge_put_all(klynge_writer *writer, const char *path, klynge_page_text searched,
                             klynge_changes *counts) {
    kl_reader reader = {.text = searched, .threads = writer->context->settings.threads};
    klynge_changes made = {{0}};
    kl_error error = {0};
    kl_put_sources(writer, &reader, (char *const *)&path, 1, NULL, &made, &error);
    if (counts)
        *counts = made;
    writer->context->error = error;
    return error.status;
}
