#include "matrix/neighbours.h"

#include <omp.h>

#include "base/sort.h"

enum { MOST_ROWS_A_COLUMN = 200, LEAST_ROWS_A_THREAD = 400, ROWS_A_TASK = 64 };

typedef struct {
    kl_accumulator sums;
    kl_cell *cells;
    float *spare;
} workspace;

typedef struct {
    const kl_matrix *left, *right;
    uint32_t most_cells;
    bool without_diagonal;
} product;

static uint32_t multiply_row(const product *task, uint32_t row, workspace space, kl_cell *out) {
    kl_accumulate_product(&space.sums, kl_row(task->left, row), task->right);
    if (task->without_diagonal)
        space.sums.sums[row] = 0;
    kl_vector greatest = kl_drain_greatest(&space.sums, task->most_cells, space.cells, space.spare);
    memcpy(out, greatest.cells, greatest.size * sizeof *out);
    return greatest.size;
}

/* Keeps the greatest cells of each row of the product. */
static kl_matrix multiply_and_cut(kl_arena *arena, product task, int threads) {
    uint32_t rows = task.left->rows;
    uint32_t columns = task.right->columns;
    kl_matrix result = kl_matrix_new(arena, rows, columns, (size_t)rows * task.most_cells);
    kl_mark mark = kl_arena_mark(arena);
    threads = kl_threads_for(threads, rows, LEAST_ROWS_A_THREAD);
    workspace *spaces = KL_NEW(arena, workspace, (size_t)threads);
    for (int i = 0; spaces && i < threads; i++)
        spaces[i] = (workspace){kl_accumulator_new(arena, columns),
                                KL_NEW(arena, kl_cell, columns + 1), KL_NEW(arena, float, columns)};
    if (arena->failed)
        return result;
#pragma omp parallel for schedule(dynamic, ROWS_A_TASK) num_threads(threads)
    for (uint32_t row = 0; row < rows; row++)
        result.starts[row] = multiply_row(&task, row, spaces[omp_get_thread_num()],
                                          result.cells + (size_t)row * task.most_cells);
    result.rows = rows;
    kl_sizes_to_starts(result.starts, rows);
    for (uint32_t row = 1; row < rows; row++)
        memmove(result.cells + result.starts[row], result.cells + (size_t)row * task.most_cells,
                kl_row(&result, row).size * sizeof(kl_cell));
    kl_arena_release(arena, mark);
    return result;
}

kl_matrix kl_neighbours(kl_arena *arena, const kl_matrix *matrix, uint32_t count, int threads) {
    kl_matrix turned = kl_transpose(arena, matrix);
    float *spare = KL_NEW(arena, float, matrix->rows);
    if (arena->failed)
        return (kl_matrix){0};
    uint32_t columns = turned.rows;
    uint32_t start = 0;
    for (turned.rows = 0; turned.rows < columns;) {
        kl_vector column = {turned.cells + start, turned.starts[turned.rows + 1] - start};
        start += column.size;
        column = kl_keep_greatest(column, MOST_ROWS_A_COLUMN, spare);
        memmove(kl_matrix_next_row(&turned), column.cells, column.size * sizeof(kl_cell));
        kl_matrix_end_row(&turned, column.size);
    }
    return multiply_and_cut(arena, (product){matrix, &turned, count, true}, threads);
}

kl_matrix kl_undirected(kl_arena *arena, const kl_matrix *graph) {
    kl_matrix both = kl_matrix_new(arena, graph->rows, graph->rows,
                                   arena->failed ? 0 : 2 * (size_t)kl_cell_count(graph));
    kl_mark mark = kl_arena_mark(arena);
    kl_matrix turned = kl_transpose(arena, graph);
    kl_accumulator edges = kl_accumulator_new(arena, graph->rows);
    for (uint32_t row = 0; !arena->failed && row < graph->rows; row++) {
        kl_accumulate_vector(&edges, kl_row(graph, row), 1);
        kl_accumulate_vector(&edges, kl_row(&turned, row), 1);
        kl_matrix_end_row(&both, kl_drain(&edges, kl_matrix_next_row(&both)).size);
    }
    kl_arena_release(arena, mark);
    return both;
}

kl_matrix kl_smooth(kl_arena *arena, const kl_matrix *blend, const kl_matrix *matrix,
                    uint32_t most_cells, int threads) {
    kl_matrix smoothed =
        multiply_and_cut(arena, (product){blend, matrix, most_cells, false}, threads);
    kl_normalise_rows(&smoothed);
    return smoothed;
}
