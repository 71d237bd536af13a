/* A row of a table, and how one is put together. */
#ifndef KL_TABLE_ROW_H
#define KL_TABLE_ROW_H

#include "base/buffer.h"
#include "input/scan.h"

/* Valid during the handler's call only. Cells are trimmed. */
typedef struct {
    const klynge_text *cells;
    size_t count;
    size_t filled; /* cells that are not empty; at least one */
    kl_place place;
} kl_table_row;

/* Returning false ends the reading. */
typedef bool (*kl_row_handler)(void *user, const kl_table_row *row);

/* Zero it, and set `place` for each row. */
typedef struct {
    kl_place place;
    KL_VECTOR(klynge_text) cells;
    kl_buffer bytes; /* of the cells, one after another */
} kl_row_builder;

/* Copies the cell. */
bool kl_add_cell(kl_row_builder *builder, klynge_text cell, kl_error *error);

/* Begins the next row. An empty one is passed over. False if `handle` says so. */
bool kl_hand_over_row(kl_row_builder *builder, kl_row_handler handle, void *user);

void kl_row_builder_free(kl_row_builder *builder);

#endif
