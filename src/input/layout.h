/* How a table is laid out, as far as its first rows tell. */
#ifndef KL_LAYOUT_H
#define KL_LAYOUT_H

#include "input/csv.h"

typedef struct {
    kl_dialect dialect;
    size_t first_line; /* a title may stand above it */
    bool has_header, header_is_guessed;
    bool is_evident; /* no reader would take this for lines of prose */
} kl_layout;

/* Picks among `separators`, of which the first wins a tie. */
kl_layout kl_find_layout(klynge_text text, const char *separators);

#endif
