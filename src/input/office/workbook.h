/* What the sheets of a workbook share, and the rows of one of them. */
#ifndef KL_WORKBOOK_H
#define KL_WORKBOOK_H

#include "input/office/links.h"
#include "input/office/numbers.h"
#include "input/table/layout.h"

typedef struct {
    const char *name, *part;
    bool is_hidden;
    bool is_read; /* this and the layout are set by kl_choose_sheets() */
    kl_layout layout;
} kl_sheet;

/* Zero it, and free it after a failure too. */
typedef struct {
    kl_archive *archive;
    KL_VECTOR(kl_sheet) sheets;
    size_t read_count;
    bool from_1904;
    KL_VECTOR(kl_number_format) formats; /* by a cell's style */
    kl_buffer strings;
    KL_VECTOR(size_t) string_ends;
} kl_workbook;

bool kl_open_workbook(kl_workbook *book, kl_archive *archive, const char *part,
                      const kl_links *links);
void kl_workbook_free(kl_workbook *book);

/* Turns each "_x000A_" from `start` on into the character that it stands for. */
void kl_unescape_cell(kl_buffer *text, size_t start);

/* Hands over the rows that are not empty, with `source` and their numbers as their places, until
 * `handle` returns false. Counts the formulas that were saved without their results. */
bool kl_walk_sheet(const kl_workbook *book, const kl_sheet *sheet, const char *source,
                   kl_row_handler handle, void *user, size_t *blank_formulas);

#endif
