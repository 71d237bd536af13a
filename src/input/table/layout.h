/* How a table is laid out, as far as its first rows tell. */
#ifndef KL_LAYOUT_H
#define KL_LAYOUT_H

#include "input/table/csv.h"

enum { KL_BYTES_JUDGED = 1 << 20 };

typedef struct {
    kl_dialect dialect;
    size_t first_line;        /* a title may stand above it */
    size_t second_header_end; /* its last line, if further rows describe the columns; else 0 */
    bool has_header, header_is_guessed;
    bool is_evident; /* no reader would take this for lines of prose */
    bool is_sheet;   /* whose rows end at their last filled cell */
    uint64_t wholes; /* a bit for each of the first columns */
} kl_layout;

/* Picks among `separators`, of which the first wins a tie. Only a lack of memory sets `error`. */
kl_layout kl_find_layout(klynge_text text, const char *separators, kl_error *error);

/* Hands the rows of `sheet` to `handle` until it returns false. */
typedef void (*kl_row_walk)(void *sheet, kl_row_handler handle, void *user);
kl_layout kl_find_sheet_layout(kl_row_walk walk, void *sheet);

/* Are all its values whole numbers written as 1.0, as pandas does once one is missing? */
static inline bool kl_is_column_of_wholes(const kl_layout *layout, size_t column) {
    return column < 64 && layout->wholes >> column & 1;
}

#endif
