/* The sheets of a workbook as tables. */
#include <stdio.h>

#include "input/office/choice.h"
#include "input/office/office.h"
#include "input/table/table.h"

typedef struct {
    const kl_sheet *sheet;
    bool is_one_of_several;
    kl_table_part rows;
} sheet_reader;

static bool add_row(void *user, const kl_table_row *row) {
    sheet_reader *self = user;
    kl_source *source = self->rows.source;
    const kl_layout *layout = &self->rows.table->layout;
    if (!kl_add_table_row(&self->rows, row))
        return false;
    if (!self->is_one_of_several || row->place.line < layout->first_line + layout->has_header ||
        row->place.line <= layout->second_header_end)
        return true;
    uint32_t field =
        kl_set_add_field(source->set, kl_text_of("worksheet"), row->place, source->error);
    return field != KL_NONE &&
           kl_set_add_cell(source->set, field, kl_text_of(self->sheet->name), source->error);
}

static bool read_sheet(const kl_workbook *book, const kl_sheet *sheet, const char *name) {
    kl_source *source = book->archive->source;
    kl_table table = {.layout = sheet->layout};
    sheet_reader self = {sheet, book->read_count > 1, {.table = &table, .source = source}};
    size_t blank_formulas = 0;
    kl_settle_header(&table.layout, source->reader, name);
    kl_walk_sheet(book, sheet, name, add_row, &self, &blank_formulas);
    kl_end_table_part(&self.rows, true);
    kl_table_free(&table);
    if (blank_formulas)
        kl_note(source->reader,
                "%s: formulas that were saved without results are read as empty: %zu", name,
                blank_formulas);
    return source->error->status == KLYNGE_OK;
}

/* Rows of several sheets are told apart as "book.xlsx[March]:7". */
static const char *name_sheet(kl_arena *arena, const char *file, const kl_sheet *sheet) {
    size_t size = strlen(file) + strlen(sheet->name) + sizeof "[]";
    char *name = KL_NEW(arena, char, size);
    if (name)
        snprintf(name, size, "%s[%s]", file, sheet->name);
    return name;
}

bool kl_read_xlsx(kl_archive *archive, const char *part, const kl_links *links) {
    kl_source *source = archive->source;
    kl_workbook book = {0};
    kl_set names = {0}; /* its text must outlast the emptying of the set */
    bool read = kl_open_workbook(&book, archive, part, links) && kl_choose_sheets(&book);
    for (size_t i = 0; read && i < book.sheets.count; i++) {
        const kl_sheet *sheet = &book.sheets.items[i];
        if (!sheet->is_read)
            continue;
        const char *name =
            book.read_count > 1 ? name_sheet(&names.text, archive->name, sheet) : archive->name;
        read = name ? read_sheet(&book, sheet, name) : kl_fail_memory(source->error);
    }
    kl_workbook_free(&book);
    return kl_set_adopt(source->set, &names, source->error) && read;
}
