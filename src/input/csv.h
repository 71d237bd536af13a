/* Delimited text to rows of cells, by libcsv. */
#ifndef KL_CSV_H
#define KL_CSV_H

#include "input/scan.h"

typedef struct {
    char separator;
    bool quoted; /* false takes quotation marks as ordinary text */
} kl_dialect;

/* Valid during the handler's call only. Cells are trimmed. */
typedef struct {
    const klynge_text *cells;
    size_t count;
    size_t filled; /* cells that are not empty; at least one */
    kl_place place;
} kl_table_row;

/* Returning false ends the parse. */
typedef bool (*kl_row_handler)(void *user, const kl_table_row *row);

/* True if all of `text` was parsed and handled. Empty rows are passed over. */
bool kl_parse_csv(klynge_text text, kl_dialect dialect, kl_place place, kl_row_handler handle,
                  void *user, kl_error *error);

/* Finds the length of the whole rows at the start of `text`, many times faster than by parsing
 * them. False if a quoted cell is malformed, or is left open where the text `is_last`. */
bool kl_measure_rows(klynge_text text, kl_dialect dialect, bool is_last, size_t *length);

#endif
