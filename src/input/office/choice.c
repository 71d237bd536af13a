#include "input/office/choice.h"

#include <stdlib.h>

#include "input/names.h"

enum { ROWS_WEIGHED = 200, WORDS_OF_TEXT = 3 };

/* What the first rows of a sheet tell. */
typedef struct {
    const kl_workbook *book;
    const kl_sheet *sheet;
    kl_strings names; /* of its columns */
    size_t width;     /* of its first row */
    bool names_text;  /* it has a column such as "comment" */
    size_t rows, words;
} survey;

static void walk(void *user, kl_row_handler handle, void *handler_user) {
    const survey *self = user;
    kl_walk_sheet(self->book, self->sheet, self->book->archive->name, handle, handler_user,
                  &(size_t){0});
}

static bool weigh_header(survey *self, const kl_table_row *row) {
    for (size_t i = 0; i < row->count; i++) {
        self->names_text |= kl_role_of_name(row->cells[i]) == KL_ROLE_TEXT;
        if (row->cells[i].length && kl_strings_add(&self->names, row->cells[i]) == KL_NONE)
            return kl_fail_memory(self->book->archive->source->error);
    }
    return true;
}

static bool weigh_row(void *user, const kl_table_row *row) {
    survey *self = user;
    const kl_layout *layout = &self->sheet->layout;
    if (row->place.line == layout->first_line)
        self->width = row->count;
    if (row->place.line == layout->first_line && layout->has_header)
        return weigh_header(self, row);
    for (size_t i = 0, words = 0; i < row->count; i++)
        if (kl_look_of(row->cells[i], &words) == KL_LOOK_WORDS)
            self->words += words < WORDS_OF_TEXT ? 1 : WORDS_OF_TEXT * words;
    return ++self->rows < ROWS_WEIGHED;
}

/* As the sheets of several months do. */
static bool has_same_columns(const survey *one, const survey *chief) {
    size_t count = kl_strings_count(&chief->names);
    size_t shared = 0;
    for (uint32_t i = 0; i < kl_strings_count(&one->names); i++)
        shared += kl_strings_find(&chief->names, kl_strings_get(&one->names, i)) != KL_NONE;
    return count ? 2 * shared > count : one->width == chief->width && one->rows > chief->rows / 4;
}

static bool is_read(const survey *one, const survey *chief) {
    const kl_archive *archive = one->book->archive;
    if (one->sheet->is_hidden)
        kl_note(archive->source->reader, "skipped %s[%s]: the sheet is hidden", archive->name,
                one->sheet->name);
    if (one->sheet->is_hidden || !one->sheet->layout.first_line)
        return false;
    if (one == chief || one->names_text || has_same_columns(one, chief))
        return true;
    kl_note(archive->source->reader,
            "skipped %s[%s]: its columns are not those of the sheet \"%s\"; to have it read, call "
            "a column \"text\"",
            archive->name, one->sheet->name, chief->sheet->name);
    return false;
}

/* Returns the sheet with the most text. */
static const survey *survey_all(kl_workbook *book, survey *surveys) {
    const kl_error *error = book->archive->source->error;
    const survey *chief = surveys;
    for (size_t i = 0; error->status == KLYNGE_OK && i < book->sheets.count; i++) {
        kl_sheet *sheet = &book->sheets.items[i];
        survey *one = &surveys[i];
        *one = (survey){.book = book, .sheet = sheet};
        if (!sheet->is_hidden)
            sheet->layout = kl_find_sheet_layout(walk, one);
        if (sheet->layout.first_line && book->sheets.count > 1)
            walk(one, weigh_row, one);
        if (one->words > chief->words || !chief->width)
            chief = one;
    }
    return chief;
}

bool kl_choose_sheets(kl_workbook *book) {
    kl_error *error = book->archive->source->error;
    survey *surveys = calloc(book->sheets.count + 1, sizeof *surveys);
    if (!surveys)
        return kl_fail_memory(error);
    const survey *chief = survey_all(book, surveys);
    for (size_t i = 0; error->status == KLYNGE_OK && i < book->sheets.count; i++) {
        book->sheets.items[i].is_read = is_read(&surveys[i], chief);
        book->read_count += book->sheets.items[i].is_read;
    }
    for (size_t i = 0; i < book->sheets.count; i++)
        kl_strings_free(&surveys[i].names);
    free(surveys);
    return error->status == KLYNGE_OK;
}
