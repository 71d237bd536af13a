/* Sparse matrices by rows. They also serve as lists of sets and as graphs.
 *
 * A function that takes an arena leaves it `failed` when memory runs out, and then does nothing, so
 * a chain of calls needs one check.
 */
#ifndef KL_SPARSE_H
#define KL_SPARSE_H

#include "base/arena.h"
#include "base/common.h"

typedef struct {
    uint32_t index;
    float value;
} kl_cell;

typedef struct {
    kl_cell *cells; /* in no particular order, but always the same */
    uint32_t size;
} kl_vector;

typedef struct {
    uint32_t rows, columns;
    uint32_t *starts; /* rows + 1 */
    kl_cell *cells;
} kl_matrix;

static inline kl_vector kl_row(const kl_matrix *matrix, uint32_t row) {
    return (kl_vector){matrix->cells + matrix->starts[row],
                       matrix->starts[row + 1] - matrix->starts[row]};
}

static inline uint32_t kl_cell_count(const kl_matrix *matrix) {
    return matrix->starts[matrix->rows];
}

/* A vector as a matrix, for as long as the enclosing block lasts; an `if` is a block too. */
#define KL_ONE_ROW(vector) (&(kl_matrix){1, 0, (uint32_t[]){0, (vector).size}, (vector).cells})

/* No rows yet, and room for so many rows and cells. */
kl_matrix kl_matrix_new(kl_arena *arena, uint32_t most_rows, uint32_t columns, size_t most_cells);

/* The next row is written here, then counted in by kl_matrix_end_row(). */
static inline kl_cell *kl_matrix_next_row(const kl_matrix *matrix) {
    return matrix->cells + kl_cell_count(matrix);
}

static inline void kl_matrix_end_row(kl_matrix *matrix, uint32_t size) {
    matrix->starts[matrix->rows + 1] = matrix->starts[matrix->rows] + size;
    matrix->rows++;
}

static inline void kl_matrix_add_row(kl_matrix *matrix, kl_vector row) {
    if (row.size)
        memcpy(kl_matrix_next_row(matrix), row.cells, row.size * sizeof *row.cells);
    kl_matrix_end_row(matrix, row.size);
}

/* Finishes a matrix whose rows were written `width` cells apart, with their sizes in `starts`. */
void kl_close_gaps(kl_matrix *matrix, uint32_t rows, uint32_t width);

/* The cells of each row of the result are in ascending order. */
kl_matrix kl_transpose(kl_arena *arena, const kl_matrix *matrix);

/* The named rows, with the columns that they use numbered anew. */
kl_matrix kl_select_rows(kl_arena *arena, const kl_matrix *matrix, const uint32_t *rows,
                         uint32_t count);

/* Row p lists the indices that are in part p, at value 1. An index in part KL_NONE is left out. */
kl_matrix kl_parts_to_sets(kl_arena *arena, const uint32_t *part_of, uint32_t count,
                           uint32_t parts);

float kl_dot(kl_vector vector, const float *dense);
float kl_length(kl_vector vector);
void kl_scale(kl_vector vector, float factor);
void kl_normalise(kl_vector vector);
void kl_normalise_rows(const kl_matrix *matrix);

/* The first cell of the greatest positive value; its index is KL_NONE if there is none. */
kl_cell kl_greatest(kl_vector vector);

/* The positions of the cells, by falling value and then by index. */
uint32_t *kl_order_cells(kl_arena *arena, kl_vector vector);

/* Keeps the `most` greatest cells, in their order. `spare` holds vector.size values. */
kl_vector kl_keep_greatest(kl_vector vector, uint32_t most, float *spare);

/* Adds `vector` times `matrix` to a dense row. */
void kl_add_product(float *row, kl_vector vector, const kl_matrix *matrix);

/* Sums of positive values over a few of many indices, cleared in the time that filling took. */
typedef struct {
    float *sums;
    uint32_t *touched;
    uint32_t count;
} kl_accumulator;

kl_accumulator kl_accumulator_new(kl_arena *arena, uint32_t indices);

KL_INLINE void kl_accumulate(kl_accumulator *into, uint32_t index, float value) {
    float old = into->sums[index];
    into->touched[into->count] = index;
    into->count += (old == 0) & (value > 0);
    into->sums[index] = old + value;
}

KL_INLINE void kl_accumulate_vector(kl_accumulator *into, kl_vector vector, float factor) {
    kl_accumulator own = *into;
    for (uint32_t i = 0; i < vector.size; i++)
        kl_accumulate(&own, vector.cells[i].index, factor * vector.cells[i].value);
    *into = own;
}

/* Adds `vector` times `matrix`. */
void kl_accumulate_product(kl_accumulator *into, kl_vector vector, const kl_matrix *matrix);

/* The squared length of the sums. */
double kl_accumulated_square(const kl_accumulator *sums);

/* Moves the sums to `cells`, in the order first touched. */
kl_vector kl_drain(kl_accumulator *from, kl_cell *cells);

/* The same for the `most` greatest sums above 0. `cells` and `spare` hold all that were touched. */
kl_vector kl_drain_greatest(kl_accumulator *from, uint32_t most, kl_cell *cells, float *spare);

#endif
