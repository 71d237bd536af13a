#include "input/table/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "input/names.h"

void kl_settle_header(kl_layout *layout, const kl_reader *reader, const char *source) {
    if (reader->header != KL_HEADER_FOUND) {
        layout->has_header = reader->header == KL_HEADER_PRESENT;
        layout->second_header_end = 0;
    } else if (layout->header_is_guessed) {
        kl_note(reader, "%s:%zu: read as %s", source, layout->first_line,
                layout->has_header
                    ? "the names of the columns; if it is a document, use --header no"
                    : "a document; if it names the columns, use --header yes");
    }
}

/* ---- Columns ---- */

/* A repeated name gets its column's number, so that the output has the columns of the input. */
static klynge_text keep_name(kl_table *table, kl_strings *taken, klynge_text name, size_t column) {
    char number[24] = "";
    if (name.length && kl_strings_find(taken, name) != KL_NONE)
        snprintf(number, sizeof number, " (%zu)", column + 1);
    size_t length = name.length + strlen(number);
    char *copy = KL_NEW(&table->arena, char, length + 1);
    table->arena.failed |= kl_strings_add(taken, name) == KL_NONE;
    if (copy)
        memcpy(mempcpy(copy, name.bytes, name.length), number, strlen(number) + 1);
    return (klynge_text){copy, length};
}

static bool read_columns(kl_table *table, const kl_table_row *row) {
    kl_strings taken = {0};
    table->whole_ids = KL_NONE;
    for (size_t i = 0; i < row->count; i++) {
        klynge_text name = table->layout.has_header ? row->cells[i] : kl_text_of("");
        table->arena.failed |= !KL_PUSH(&table->names, keep_name(table, &taken, name, i));
        if (row->cells[i].length)
            table->least_width = i + 1;
        if (kl_is_column_of_wholes(&table->layout, i) && kl_role_of_name(name) == KL_ROLE_ID)
            table->whole_ids = (uint32_t)i;
    }
    kl_strings_free(&taken);
    return !table->arena.failed;
}

/* A nameless column goes by its number, from 1. */
static uint32_t add_field(const kl_table_part *self, size_t column, const kl_table_row *row) {
    char number[24];
    klynge_text name = {number, 0};
    if (column < self->table->names.count)
        name = self->table->names.items[column];
    if (!name.length && (column >= row->count || !row->cells[column].length))
        return KL_NONE;
    if (!name.length)
        name = (klynge_text){number, (size_t)snprintf(number, sizeof number, "%zu", column + 1)};
    return kl_set_add_field(self->source->set, name, row->place, self->source->error);
}

static bool add_fields(kl_table_part *self, const kl_table_row *row) {
    while (self->fields.count < KL_MAX(row->count, self->table->names.count)) {
        uint32_t field = add_field(self, self->fields.count, row);
        if (!KL_PUSH(&self->fields, field))
            return kl_fail_memory(self->source->error);
    }
    return self->source->error->status == KLYNGE_OK;
}

/* ---- Rows ---- */

/* Empty cells past the last column, and missing ones in nameless columns, are no fault. */
static bool fits(const kl_table *table, const kl_table_row *row) {
    for (size_t i = table->names.count; i < row->count; i++)
        if (row->cells[i].length)
            return false;
    return row->count >= table->least_width;
}

static const char *likely_cause(const kl_table *table, const kl_table_row *row) {
    if (row->count > table->names.count)
        return "; a cell that holds the separator needs quotation marks, or --separator names "
               "another";
    return row->count == 1 ? "; is it a note below the table, or the rest of an unquoted cell?"
                           : "";
}

/* A word such as "Total", and after it numbers only. */
static bool is_totals(const kl_table *table, const kl_table_row *row) {
    size_t first = 0;
    while (!row->cells[first].length)
        first++;
    if (table->names.count < 2 || !kl_is_totals_label(row->cells[first]))
        return false;
    size_t words = 0;
    for (size_t i = first + 1; i < row->count; i++)
        if (kl_look_of(row->cells[i], &words) > KL_LOOK_CODE || words > 1)
            return false;
    return true;
}

static bool read_record(kl_table_part *self, const kl_table_row *row) {
    const kl_table *table = self->table;
    kl_source *source = self->source;
    if (!table->layout.is_sheet && !fits(table, row))
        return kl_fail_at(source->error, KLYNGE_BAD_INPUT, row->place,
                          "expected %zu cells as on line %zu, but found %zu%s", table->names.count,
                          table->layout.first_line, row->count, likely_cause(table, row));
    if (!kl_hand_on_if_full(source) || !add_fields(self, row) ||
        !kl_set_add_record(source->set, row->place, source->error))
        return false;
    for (size_t i = 0; i < KL_MIN(row->count, self->fields.count); i++) {
        klynge_text cell = row->cells[i];
        uint32_t *field = &self->fields.items[i];
        if (*field == KL_NONE && cell.length)
            *field = add_field(self, i, row);
        if (*field != KL_NONE)
            kl_set_add_cell(source->set, *field,
                            i == table->whole_ids ? kl_without_zero_fraction(cell) : cell,
                            source->error);
    }
    self->totals = is_totals(table, row) ? row->place : (kl_place){0};
    return source->error->status == KLYNGE_OK;
}

bool kl_add_table_row(void *part, const kl_table_row *row) {
    kl_table_part *self = part;
    kl_table *table = self->table;
    if (table->names.count && row->place.line <= table->layout.second_header_end) {
        kl_note(
            self->source->reader,
            "%s:%zu: passed over as a part of the header; if it is a document, use --header yes",
            row->place.source, row->place.line);
        return true;
    }
    if (table->names.count)
        return read_record(self, row);
    if (row->place.line < table->layout.first_line) {
        kl_note(self->source->reader, "%s:%zu: passed over as a title above the table",
                row->place.source, row->place.line);
        return true;
    }
    if (!read_columns(table, row))
        return kl_fail_memory(self->source->error);
    return table->layout.has_header || read_record(self, row);
}

void kl_end_table_part(kl_table_part *part, bool ends_table) {
    kl_source *source = part->source;
    if (ends_table && source->error->status == KLYNGE_OK) {
        /* A table without rows still has its columns. */
        add_fields(part, &(kl_table_row){.place = source->stream.place});
        if (part->totals.source) {
            kl_set_truncate(source->set, source->set->records.count - 1);
            kl_note(source->reader, "%s:%zu: passed over as a row of totals", part->totals.source,
                    part->totals.line);
        }
    }
    free(part->fields.items);
}

void kl_table_free(kl_table *table) {
    free(table->names.items);
    kl_arena_free(&table->arena);
}
