#include "matrix/neighbours.h"

#include <omp.h>

#include "base/sort.h"

enum {
    MOST_ROWS_A_COLUMN = 200,
    MOST_COLUMNS_A_ROW = 48,
    LEAST_ROWS_A_THREAD = 400,
    ROWS_A_TASK = 64
};

typedef struct {
    kl_accumulator dots;
    kl_cell *words, *cells;
    float *spare;
} workspace;

static kl_matrix heaviest_by_column(kl_arena *arena, const kl_matrix *matrix) {
    kl_matrix turned = kl_transpose(arena, matrix);
    float *spare = KL_NEW(arena, float, matrix->rows);
    uint32_t start = 0;
    for (turned.rows = 0; !arena->failed && turned.rows < matrix->columns;) {
        kl_vector column = {turned.cells + start, turned.starts[turned.rows + 1] - start};
        start += column.size;
        column = kl_keep_greatest(column, MOST_ROWS_A_COLUMN, spare);
        memmove(kl_matrix_next_row(&turned), column.cells, column.size * sizeof(kl_cell));
        kl_matrix_end_row(&turned, column.size);
    }
    return turned;
}

static kl_vector nearest(kl_vector words, uint32_t row, const kl_matrix *by_column, uint32_t count,
                         workspace space) {
    words.cells = memcpy(space.words, words.cells, words.size * sizeof(kl_cell));
    kl_accumulate_product(&space.dots, kl_keep_greatest(words, MOST_COLUMNS_A_ROW, space.spare),
                          by_column);
    space.dots.sums[row] = 0;
    return kl_drain_greatest(&space.dots, count, space.cells, space.spare);
}

kl_matrix kl_neighbours(const kl_matrix *matrix, uint32_t count, kl_crew crew) {
    kl_arena *arena = crew.arena;
    uint32_t rows = matrix->rows;
    kl_matrix graph = kl_matrix_new(arena, rows, rows, (size_t)rows * count);
    kl_mark mark = kl_arena_mark(arena);
    kl_matrix by_column = heaviest_by_column(arena, matrix);
    int threads = kl_threads_for(crew.threads, rows, LEAST_ROWS_A_THREAD);
    workspace *spaces = KL_NEW(arena, workspace, (size_t)threads);
    for (int i = 0; spaces && i < threads; i++)
        spaces[i] = (workspace){
            kl_accumulator_new(arena, rows), KL_NEW(arena, kl_cell, matrix->columns),
            KL_NEW(arena, kl_cell, rows), KL_NEW(arena, float, KL_MAX(rows, matrix->columns))};
    if (arena->failed)
        return graph;
    size_t bytes = (size_t)rows * count * sizeof(kl_cell);
    if (crew.team)
        memset(graph.cells, 0, bytes);
#pragma omp parallel for schedule(dynamic, ROWS_A_TASK) num_threads(threads)
    for (uint32_t row = (uint32_t)kl_own_rank(crew.team); row < rows;
         row += (uint32_t)kl_ranks(crew.team)) {
        kl_vector found =
            nearest(kl_row(matrix, row), row, &by_column, count, spaces[omp_get_thread_num()]);
        memcpy(graph.cells + (size_t)row * count, found.cells, found.size * sizeof(kl_cell));
        graph.starts[row] = found.size;
    }
    kl_combine(crew.team, arena, KL_OR, graph.cells, bytes);
    kl_combine(crew.team, arena, KL_SUM_32, graph.starts, rows);
    if (!arena->failed)
        kl_close_gaps(&graph, rows, count);
    kl_arena_release(arena, mark);
    return graph;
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
