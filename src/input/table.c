#include "input/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "input/layout.h"

enum { ROWS_BETWEEN_REPORTS = 4096 };

typedef struct {
    kl_source *source;
    kl_layout layout;
    KL_VECTOR(uint32_t) fields; /* of each column; KL_NONE until a nameless one shows a value */
    size_t line_count;
} table;

bool kl_has_columns(klynge_text sample) {
    return kl_find_layout(sample, "\t,;").is_evident;
}

static bool read_header(table *self, const kl_csv_row *row) {
    kl_source *source = self->source;
    for (size_t i = 0; i < row->count; i++) {
        uint32_t field = KL_NONE;
        if (self->layout.has_header && row->cells[i].length)
            field = kl_set_add_field(source->set, row->cells[i], row->place, source->error);
        if (!KL_PUSH(&self->fields, field))
            return kl_fail_memory(source->error);
    }
    return source->error->status == KLYNGE_OK;
}

/* A nameless column goes by its number, from 1. */
static uint32_t name_column(table *self, size_t column, kl_place place) {
    char name[24];
    snprintf(name, sizeof name, "%zu", column + 1);
    return kl_set_add_field(self->source->set, kl_text_of(name), place, self->source->error);
}

/* Empty cells past the last column, and missing ones in nameless columns, are no fault. */
static bool fits(const table *self, const kl_csv_row *row) {
    for (size_t i = self->fields.count; i < row->count; i++)
        if (row->cells[i].length)
            return false;
    for (size_t i = row->count; i < self->fields.count; i++)
        if (self->fields.items[i] != KL_NONE)
            return false;
    return true;
}

static bool read_record(table *self, const kl_csv_row *row) {
    kl_source *source = self->source;
    if (!fits(self, row))
        return kl_fail_at(source->error, KLYNGE_BAD_INPUT, row->place,
                          "expected %zu cells as on line %zu, but found %zu", self->fields.count,
                          self->layout.first_line, row->count);
    if (!kl_set_add_record(source->set, row->place, source->error))
        return false;
    for (size_t i = 0; i < KL_MIN(row->count, self->fields.count); i++) {
        uint32_t *field = &self->fields.items[i];
        if (*field == KL_NONE && row->cells[i].length)
            *field = name_column(self, i, row->place);
        if (*field != KL_NONE)
            kl_set_add_cell(source->set, *field, row->cells[i], source->error);
    }
    if (source->set->records.count % ROWS_BETWEEN_REPORTS == 0)
        kl_report_reading(source->reader, (double)row->place.line / (double)self->line_count);
    return source->error->status == KLYNGE_OK && kl_hand_on_if_full(source);
}

static bool read_row(void *user, const kl_csv_row *row) {
    table *self = user;
    if (row->place.line < self->layout.first_line) {
        kl_note(self->source->reader, "%s:%zu: passed over as a title above the table",
                row->place.source, row->place.line);
        return true;
    }
    if (self->fields.count)
        return read_record(self, row);
    return read_header(self, row) && (self->layout.has_header || read_record(self, row));
}

static bool accept_row(void *user, const kl_csv_row *row) {
    (void)user;
    (void)row;
    return true;
}

/* Spreadsheets quote the cells of TSV, and most other programs do not. */
static bool quotes_are_sound(klynge_text text) {
    kl_error error;
    kl_error_clear(&error);
    return kl_parse_csv(text, (kl_dialect){'\t', true}, (kl_place){"", 1}, accept_row, NULL,
                        &error);
}

static kl_layout layout_of(const kl_source *source, klynge_text text, char usual) {
    const kl_reader *reader = source->reader;
    const char given[] = {reader->separator, '\0'};
    const char *candidates = usual == '\t' ? "\t,;" : ",\t;";
    kl_layout layout = kl_find_layout(text, reader->separator ? given : candidates);
    if (layout.dialect.separator == '\t')
        layout.dialect.quoted = memchr(text.bytes, '"', text.length) && quotes_are_sound(text);
    if (reader->header != KL_HEADER_FOUND)
        layout.has_header = reader->header == KL_HEADER_PRESENT;
    else if (layout.header_is_guessed)
        kl_note(reader, "%s:%zu: read as %s", source->stream.place.source, layout.first_line,
                layout.has_header ? "the names of the columns; if it is a document, use --header no"
                                  : "a document; if it names the columns, use --header yes");
    return layout;
}

bool kl_read_table(kl_source *source, char usual) {
    klynge_text text;
    if (!kl_stream_peek(&source->stream, KL_WHOLE_STREAM, &text))
        return false;
    table self = {.source = source,
                  .layout = layout_of(source, text, usual),
                  .line_count = kl_count_line_feeds(text) + 1};
    bool read = kl_parse_csv(text, self.layout.dialect, source->stream.place, read_row, &self,
                             source->error);
    free(self.fields.items);
    return read;
}
