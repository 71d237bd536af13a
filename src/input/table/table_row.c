#include "input/table/table_row.h"

#include <stdlib.h>

#include "input/limits.h"

bool kl_add_cell(kl_row_builder *builder, klynge_text cell, kl_error *error) {
    if (builder->cells.count == KL_MOST_FIELDS)
        return kl_fail_at(error, KLYNGE_TOO_LARGE, builder->place, "more than %d columns",
                          KL_MOST_FIELDS);
    cell = kl_trim(cell);
    kl_put(&builder->bytes, cell.bytes, cell.length);
    return (!builder->bytes.failed && KL_PUSH(&builder->cells, cell)) || kl_fail_memory(error);
}

bool kl_hand_over_row(kl_row_builder *builder, kl_row_handler handle, void *user) {
    kl_table_row row = {builder->cells.items, builder->cells.count, 0, builder->place};
    const char *bytes = builder->bytes.items;
    for (size_t i = 0; i < row.count; i++) {
        builder->cells.items[i].bytes = bytes;
        bytes += row.cells[i].length;
        row.filled += row.cells[i].length > 0;
    }
    builder->cells.count = builder->bytes.count = 0;
    return !row.filled || handle(user, &row);
}

void kl_row_builder_free(kl_row_builder *builder) {
    kl_buffer_free(&builder->bytes);
    free(builder->cells.items);
}
