/* Delimited text to rows of cells, by libcsv. */
#ifndef KL_CSV_H
#define KL_CSV_H

#include "input/table/table_row.h"

typedef struct {
    char separator;
    bool quoted; /* false takes quotation marks as ordinary text */
} kl_dialect;

/* True if all of `text` was parsed and handled. Empty rows are passed over. */
bool kl_parse_csv(klynge_text text, kl_dialect dialect, kl_place place, kl_row_handler handle,
                  void *user, kl_error *error);

/* Finds the length of the whole rows at the start of `text`, many times faster than by parsing
 * them. False if a quoted cell is malformed, or is left open where the text `is_last`. */
bool kl_measure_rows(klynge_text text, kl_dialect dialect, bool is_last, size_t *length);

#endif
