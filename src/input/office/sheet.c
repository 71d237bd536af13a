/* The XML of a worksheet to rows of cells. */
#include "input/office/workbook.h"

enum { LETTERS = 26, MOST_COLUMN_LETTERS = 3, BYTES_OF_CELL = 16 };

typedef enum { NUMBER, SHARED_STRING, TRUTH, STRING } cell_type;

typedef struct {
    const kl_workbook *book;
    kl_row_handler handle;
    void *user;
    size_t blank_formulas;
    kl_row_builder row;

    /* The cell at hand: */
    size_t column; /* from 1 */
    cell_type type;
    size_t style;
    bool is_formula;
    kl_buffer stored, shown;
} walker;

/* "C7" is in column 3. A cell that does not say follows the one before. */
static size_t column_of(klynge_text reference, size_t before) {
    size_t column = 0;
    for (size_t i = 0; i < KL_MIN(reference.length, MOST_COLUMN_LETTERS) &&
                       kl_is_ascii_letter(reference.bytes[i]);
         i++)
        column = column * LETTERS + (size_t)((reference.bytes[i] | 0x20) - 'a' + 1);
    return column ? column : before + 1;
}

static cell_type type_of(klynge_text name) {
    if (!name.length || kl_text_equal(name, kl_text_of("n")))
        return NUMBER;
    if (kl_text_equal(name, kl_text_of("s")))
        return SHARED_STRING;
    return kl_text_equal(name, kl_text_of("b")) ? TRUTH : STRING;
}

static void begin_cell(walker *self, const kl_xml *xml) {
    self->column = column_of(kl_xml_attribute(xml, "r"), self->column);
    self->type = type_of(kl_xml_attribute(xml, "t"));
    if (self->type != NUMBER || !kl_parse_size(kl_xml_attribute(xml, "s"), 10, &self->style))
        self->style = 0;
    self->is_formula = false;
    self->stored.count = 0;
}

static void begin_row(walker *self, const kl_xml *xml) {
    size_t number = 0;
    bool is_numbered = kl_parse_size(kl_xml_attribute(xml, "r"), 10, &number);
    size_t *line = &self->row.place.line;
    *line = is_numbered && number > *line && number <= UINT32_MAX ? number : *line + 1;
    self->column = 0;
}

static bool on_open(void *user, kl_xml *xml, const char *name) {
    walker *self = user;
    if (kl_is_named(name, "c"))
        begin_cell(self, xml);
    else if (kl_is_named(name, "v") || kl_is_named(name, "t"))
        xml->text = &self->stored;
    else if (kl_is_named(name, "row"))
        begin_row(self, xml);
    else if (kl_is_named(name, "f"))
        self->is_formula = true;
    else if (kl_is_named(name, "rPh") || (xml->depth == 2 && !kl_is_named(name, "sheetData")))
        xml->ignored = xml->depth;
    return true;
}

static bool find_string(const kl_workbook *book, klynge_text number, klynge_text *string) {
    size_t index = 0;
    if (!kl_parse_size(kl_trim(number), 10, &index) || index >= book->string_ends.count)
        return false;
    size_t start = index ? book->string_ends.items[index - 1] : 0;
    *string = (klynge_text){book->strings.items + start, book->string_ends.items[index] - start};
    return true;
}

static bool find_value(walker *self, kl_error *error, klynge_text *value) {
    const kl_workbook *book = self->book;
    if (self->type == STRING)
        kl_unescape_cell(&self->stored, 0);
    *value = (klynge_text){self->stored.items, self->stored.count};
    if (self->type == SHARED_STRING)
        return find_string(book, *value, value) ||
               kl_fail_at(error, KLYNGE_BAD_INPUT, self->row.place,
                          "the file is damaged: the text of a cell is missing");
    if (self->type == TRUTH)
        *value = kl_text_of(kl_name_among(*value, "0|false") ? "FALSE" : "TRUE");
    if (self->type != NUMBER)
        return true;
    kl_number_format format = {0};
    if (self->style < book->formats.count)
        format = book->formats.items[self->style];
    self->shown.count = 0;
    kl_put_cell_number(&self->shown, *value, format, book->from_1904);
    *value = (klynge_text){self->shown.items, self->shown.count};
    return !self->shown.failed || kl_fail_memory(error);
}

static bool end_cell(walker *self, kl_error *error) {
    klynge_text value;
    self->blank_formulas += self->is_formula && self->type == NUMBER && !self->stored.count;
    if (!self->stored.count)
        return true;
    if (!find_value(self, error, &value) || !kl_archive_expand(self->book->archive, value.length))
        return false;
    self->stored.count = 0;
    if (!kl_trim(value).length)
        return true;
    while (self->row.cells.count + 1 < self->column)
        if (!kl_archive_expand(self->book->archive, BYTES_OF_CELL) ||
            !kl_add_cell(&self->row, kl_text_of(""), error))
            return false;
    return kl_add_cell(&self->row, value, error);
}

static bool on_close(void *user, kl_xml *xml, const char *name) {
    walker *self = user;
    xml->text = NULL;
    if (kl_is_named(name, "c"))
        return end_cell(self, xml->error);
    return !kl_is_named(name, "row") || kl_hand_over_row(&self->row, self->handle, self->user);
}

bool kl_walk_sheet(const kl_workbook *book, const kl_sheet *sheet, const char *source,
                   kl_row_handler handle, void *user, size_t *blank_formulas) {
    walker self = {.book = book, .handle = handle, .user = user, .row.place.source = source};
    bool read =
        kl_archive_parse(book->archive, sheet->part, (kl_xml_handler){on_open, on_close, &self});
    *blank_formulas = self.blank_formulas;
    kl_row_builder_free(&self.row);
    kl_buffer_free(&self.stored);
    kl_buffer_free(&self.shown);
    return read;
}
