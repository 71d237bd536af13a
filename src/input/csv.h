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
} kl_csv_row;

/* Returning false ends the parse. */
typedef bool (*kl_csv_handler)(void *user, const kl_csv_row *row);

/* True if all of `text` was parsed and handled. Empty rows are passed over. */
bool kl_parse_csv(klynge_text text, kl_dialect dialect, kl_place place, kl_csv_handler handle,
                  void *user, kl_error *error);

#endif
