/* The rows of a table to records, whether they come from delimited text or from a sheet. */
#ifndef KL_TABLE_H
#define KL_TABLE_H

#include "input/source.h"
#include "input/table/layout.h"

/* Zero it and set `layout`. Once it has its columns it is only read, by any number of threads. */
typedef struct {
    kl_layout layout;
    KL_VECTOR(klynge_text) names; /* of the columns; empty for a nameless one */
    size_t least_width;           /* of a row */
    uint32_t whole_ids;           /* the column of ids written as 1.0, 2.0, or KL_NONE */
    kl_arena arena;
} kl_table;

/* Some rows on their way into one set. Zero all but the first two. */
typedef struct {
    kl_table *table;
    kl_source *source;
    KL_VECTOR(uint32_t) fields; /* of each column; KL_NONE until a nameless one shows a value */
    kl_place totals;            /* of the last row, if it looks like one of totals */
} kl_table_part;

/* Lets the reader's option overrule the header that was found, or else reports a guess. */
void kl_settle_header(kl_layout *layout, const kl_reader *reader, const char *source);

/* A kl_row_handler, for a kl_table_part. */
bool kl_add_table_row(void *part, const kl_table_row *row);

void kl_end_table_part(kl_table_part *part, bool ends_table);
void kl_table_free(kl_table *table);

#endif
