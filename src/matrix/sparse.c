#include "matrix/sparse.h"

#include <float.h>
#include <math.h>

#include "base/sort.h"

kl_matrix kl_matrix_new(kl_arena *arena, uint32_t most_rows, uint32_t columns, size_t most_cells) {
    arena->failed |= most_cells > UINT32_MAX;
    if (arena->failed)
        return (kl_matrix){0};
    return (kl_matrix){0, columns, KL_ZEROS(arena, uint32_t, (size_t)most_rows + 2),
                       KL_NEW(arena, kl_cell, most_cells + 1)};
}

void kl_close_gaps(kl_matrix *matrix, uint32_t rows, uint32_t width) {
    matrix->rows = rows;
    kl_sizes_to_starts(matrix->starts, rows);
    for (uint32_t row = 1; row < rows; row++)
        memmove(kl_row(matrix, row).cells, matrix->cells + (size_t)row * width,
                kl_row(matrix, row).size * sizeof(kl_cell));
}

kl_matrix kl_transpose(kl_arena *arena, const kl_matrix *matrix) {
    uint32_t cells = arena->failed ? 0 : kl_cell_count(matrix);
    kl_matrix turned = kl_matrix_new(arena, matrix->columns, matrix->rows, cells);
    if (arena->failed)
        return turned;
    turned.rows = matrix->columns;
    uint32_t *next = turned.starts + 1; /* each ends up at the start of the row after */
    for (uint32_t i = 0; i < cells; i++)
        next[matrix->cells[i].index]++;
    kl_sizes_to_starts(next, turned.rows);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        kl_vector vector = kl_row(matrix, row);
        for (uint32_t i = 0; i < vector.size; i++)
            turned.cells[next[vector.cells[i].index]++] = (kl_cell){row, vector.cells[i].value};
    }
    return turned;
}

kl_matrix kl_select_rows(kl_arena *arena, const kl_matrix *matrix, const uint32_t *rows,
                         uint32_t count) {
    size_t cells = 0;
    for (uint32_t i = 0; !arena->failed && i < count; i++)
        cells += kl_row(matrix, rows[i]).size;
    kl_matrix part = kl_matrix_new(arena, count, 0, cells);
    kl_mark mark = kl_arena_mark(arena);
    uint32_t *renumbered = KL_ZEROS(arena, uint32_t, matrix->columns);
    if (!part.starts || arena->failed)
        return part;
    for (uint32_t i = 0; i < count; i++)
        kl_matrix_add_row(&part, kl_row(matrix, rows[i]));
    for (size_t i = 0; i < cells; i++)
        renumbered[part.cells[i].index] = 1;
    for (uint32_t column = 0; column < matrix->columns; column++) {
        uint32_t used = renumbered[column];
        renumbered[column] = part.columns;
        part.columns += used;
    }
    for (size_t i = 0; i < cells; i++)
        part.cells[i].index = renumbered[part.cells[i].index];
    kl_arena_release(arena, mark);
    return part;
}

kl_matrix kl_parts_to_sets(kl_arena *arena, const uint32_t *part_of, uint32_t count,
                           uint32_t parts) {
    kl_matrix homes = kl_matrix_new(arena, count, parts, count);
    for (uint32_t i = 0; !arena->failed && i < count; i++) {
        *kl_matrix_next_row(&homes) = (kl_cell){part_of[i], 1};
        kl_matrix_end_row(&homes, part_of[i] != KL_NONE);
    }
    return kl_transpose(arena, &homes);
}

float kl_dot(kl_vector vector, const float *dense) {
    float dot = 0;
    for (uint32_t i = 0; i < vector.size; i++)
        dot += vector.cells[i].value * dense[vector.cells[i].index];
    return dot;
}

float kl_length(kl_vector vector) {
    float square = 0;
    for (uint32_t i = 0; i < vector.size; i++)
        square += vector.cells[i].value * vector.cells[i].value;
    return sqrtf(square);
}

void kl_scale(kl_vector vector, float factor) {
    for (uint32_t i = 0; i < vector.size; i++)
        vector.cells[i].value *= factor;
}

void kl_normalise(kl_vector vector) {
    float length = kl_length(vector);
    if (length > 0)
        kl_scale(vector, 1 / length);
}

void kl_normalise_rows(const kl_matrix *matrix) {
    for (uint32_t row = 0; row < matrix->rows; row++)
        kl_normalise(kl_row(matrix, row));
}

kl_cell kl_greatest(kl_vector vector) {
    kl_cell best = {KL_NONE, 0};
    for (uint32_t i = 0; i < vector.size; i++)
        best = vector.cells[i].value > best.value ? vector.cells[i] : best;
    return best;
}

uint32_t *kl_order_cells(kl_arena *arena, kl_vector vector) {
    uint64_t *keys = KL_NEW(arena, uint64_t, vector.size);
    for (uint32_t i = 0; keys && i < vector.size; i++)
        keys[i] = kl_descending_key(vector.cells[i].value) << 32 | vector.cells[i].index;
    return kl_order(arena, keys, vector.size);
}

kl_vector kl_keep_greatest(kl_vector vector, uint32_t most, float *spare) {
    if (vector.size <= most)
        return vector;
    for (uint32_t i = 0; i < vector.size; i++)
        spare[i] = vector.cells[i].value;
    float least = kl_select(spare, vector.size, most - 1);
    uint32_t ties_wanted = most;
    for (uint32_t i = 0; i < vector.size; i++)
        ties_wanted -= spare[i] > least;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < vector.size; i++) {
        kl_cell cell = vector.cells[i];
        uint32_t wanted_tie = (cell.value == least) & (ties_wanted > 0);
        vector.cells[kept] = cell;
        kept += (cell.value > least) | wanted_tie;
        ties_wanted -= wanted_tie;
    }
    return (kl_vector){vector.cells, kept};
}

void kl_add_product(float *row, kl_vector vector, const kl_matrix *matrix) {
    for (uint32_t i = 0; i < vector.size; i++) {
        kl_vector added = kl_row(matrix, vector.cells[i].index);
        float factor = vector.cells[i].value;
        for (uint32_t j = 0; j < added.size; j++)
            row[added.cells[j].index] += factor * added.cells[j].value;
    }
}

kl_accumulator kl_accumulator_new(kl_arena *arena, uint32_t indices) {
    return (kl_accumulator){KL_ZEROS(arena, float, indices),
                            KL_NEW(arena, uint32_t, (size_t)indices + 1), 0};
}

void kl_accumulate_product(kl_accumulator *into, kl_vector vector, const kl_matrix *matrix) {
    for (uint32_t i = 0; i < vector.size; i++)
        kl_accumulate_vector(into, kl_row(matrix, vector.cells[i].index), vector.cells[i].value);
}

double kl_accumulated_square(const kl_accumulator *sums) {
    double square = 0;
    for (uint32_t i = 0; i < sums->count; i++)
        square += (double)sums->sums[sums->touched[i]] * sums->sums[sums->touched[i]];
    return square;
}

kl_vector kl_drain(kl_accumulator *from, kl_cell *cells) {
    kl_vector drained = {cells, from->count};
    for (uint32_t i = 0; i < drained.size; i++) {
        uint32_t index = from->touched[i];
        cells[i] = (kl_cell){index, from->sums[index]};
        from->sums[index] = 0;
    }
    from->count = 0;
    return drained;
}

/* Most cells can be dropped as they are drained: deal the sums into runs, and `most` of them reach
 * the value that `most` of the runs' maxima reach. */
kl_vector kl_drain_greatest(kl_accumulator *from, uint32_t most, kl_cell *cells, float *spare) {
    enum { WORTHWHILE_RUN = 4 };
    kl_vector all = kl_drain(from, cells);
    float least = 0;
    if (all.size >= WORTHWHILE_RUN * most) {
        uint32_t runs = 2 * most;
        memset(spare, 0, runs * sizeof *spare);
        for (uint32_t first = 0; first + runs <= all.size; first += runs)
            for (uint32_t run = 0; run < runs; run++)
                spare[run] = KL_MAX(spare[run], cells[first + run].value);
        least = kl_select(spare, runs, most - 1);
    }
    least = KL_MAX(least, FLT_MIN);
    kl_vector kept = {cells, 0};
    for (uint32_t i = 0; i < all.size; i++) {
        cells[kept.size] = cells[i];
        kept.size += cells[i].value >= least;
    }
    return kl_keep_greatest(kept, most, spare);
}
