#include "matrix/sums.h"

#include "base/bitset.h"
#include "base/sort.h"

enum { LEAST_CELLS_A_THREAD = 100000, PREFETCH_DISTANCE = 4 };

/* While they are added, the sums hold integers in the place of their floats. */
typedef int32_t counter __attribute__((may_alias));

kl_part_sums kl_part_sums_new(kl_arena *arena, uint32_t columns, uint32_t parts) {
    kl_part_sums sums = {.by_column = kl_dense_new(arena, columns, parts)};
    sums.sizes = kl_dense_new(arena, 1, parts).values;
    sums.masses = kl_dense_new(arena, 1, parts).values;
    sums.squares = kl_dense_new(arena, 1, parts).values;
    sums.own_squares = kl_dense_new(arena, 1, parts).values;
    return sums;
}

typedef struct {
    const kl_part_sums *sums;
    const kl_matrix *matrix;
    const uint32_t *part_of;
    const float *weights;
    float *scales; /* by part: the units of 1, as many as its sums have room for */
    uint64_t *own_squares;
} addition;

/* Threads take runs of parts, so that no two write to one counter. */
static void add_rows_of(const addition *adding, uint32_t first_part, uint32_t end_part) {
    const kl_dense sums = adding->sums->by_column;
    for (uint32_t row = 0; row < adding->matrix->rows; row++) {
        uint32_t part = adding->part_of[row];
        if (part < first_part || part >= end_part)
            continue;
        kl_vector words = kl_row(adding->matrix, row);
        float scale = adding->scales[part] * (adding->weights ? adding->weights[row] : 1);
        float square = 0;
        for (uint32_t i = 0; i < words.size; i++) {
            kl_cell word = words.cells[i];
            ((counter *)kl_dense_row(&sums, word.index))[part] +=
                (int32_t)(word.value * scale + 0.5F);
            square += word.value * word.value;
        }
        adding->own_squares[part] += kl_in_units(square);
    }
}

KL_VECTORISED static void turn_into_floats(const kl_part_sums *sums, const float *restrict steps) {
    float *restrict masses = memset(sums->masses, 0, sums->by_column.stride * sizeof(float));
    float *restrict squares = memset(sums->squares, 0, sums->by_column.stride * sizeof(float));
    for (uint32_t column = 0; column < sums->by_column.rows; column++) {
        float *row = kl_dense_row(&sums->by_column, column);
        for (size_t first = 0; first < sums->by_column.stride; first += KL_LANES) {
#pragma omp simd
            for (size_t part = first; part < first + KL_LANES; part++) {
                row[part] = (float)((counter *)row)[part] * steps[part];
                masses[part] += row[part];
                squares[part] += row[part] * row[part];
            }
        }
    }
}

/* Where the run of parts begins that holds a thread's share of the rows. */
static uint32_t first_part_of(const uint32_t *starts, uint32_t parts, int thread, int threads) {
    return thread ? kl_part_start(starts, parts, thread, threads) : 0;
}

void kl_add_up_parts(const kl_part_sums *sums, const kl_matrix *matrix, const uint32_t *part_of,
                     const float *weights, kl_crew crew) {
    kl_arena *arena = crew.arena;
    kl_mark mark = kl_arena_mark(arena);
    uint32_t parts = sums->by_column.columns;
    addition adding = {sums,
                       matrix,
                       part_of,
                       weights,
                       kl_dense_new(arena, 1, parts).values,
                       KL_ZEROS(arena, uint64_t, parts)};
    uint32_t *sizes = KL_ZEROS(arena, uint32_t, parts + 1);
    for (uint32_t row = 0; !arena->failed && row < matrix->rows; row++)
        sizes[KL_MIN(part_of[row], parts)]++;
    kl_combine(crew.team, arena, KL_SUM_32, sizes, parts);
    if (arena->failed)
        return;
    for (uint32_t part = 0; part < parts; part++) {
        sums->sizes[part] = (float)sizes[part];
        adding.scales[part] = KL_UNIT / (sums->sizes[part] + 1);
    }
    kl_sizes_to_starts(sizes, parts);
    size_t cells = (size_t)sums->by_column.rows * sums->by_column.stride;
    memset(sums->by_column.values, 0, cells * sizeof(counter));
    int threads = kl_threads_for(crew.threads, kl_cell_count(matrix), LEAST_CELLS_A_THREAD);
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < threads; i++)
        add_rows_of(&adding, first_part_of(sizes, parts, i, threads),
                    first_part_of(sizes, parts, i + 1, threads));
    kl_combine(crew.team, arena, KL_SUM_32, sums->by_column.values, cells);
    kl_combine(crew.team, arena, KL_SUM_64, adding.own_squares, parts);
    for (uint32_t part = 0; part < parts; part++) {
        sums->own_squares[part] = kl_of_units(adding.own_squares[part]);
        adding.scales[part] = 1 / adding.scales[part];
    }
    turn_into_floats(sums, adding.scales);
    kl_arena_release(arena, mark);
}

kl_adder kl_adder_new(const kl_matrix *matrix, kl_crew crew) {
    return (kl_adder){matrix,
                      crew,
                      KL_ZEROS(crew.arena, uint64_t, matrix->columns),
                      KL_ZEROS(crew.arena, uint64_t, kl_bitset_words(matrix->columns)),
                      {KL_NEW(crew.arena, kl_cell, matrix->columns), 0}};
}

/* Lists the columns that any rank touched, with the units of all ranks. */
static void drain(kl_adder *adder) {
    kl_crew crew = adder->crew;
    size_t words = kl_bitset_words(adder->matrix->columns);
    kl_combine(crew.team, crew.arena, KL_OR, adder->touched, words * sizeof *adder->touched);
    kl_vector sum = {adder->sum.cells, 0};
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = adder->touched[word]; bits; bits &= bits - 1) {
            uint32_t column = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(bits);
            uint64_t units = adder->units[column];
            adder->units[column] = 0;
            adder->units[sum.size] = units; /* packed at the front, which is drained already */
            sum.cells[sum.size++].index = column;
        }
        adder->touched[word] = 0;
    }
    kl_combine(crew.team, crew.arena, KL_SUM_64, adder->units, sum.size);
    for (uint32_t i = 0; i < sum.size; i++) {
        sum.cells[i].value = kl_of_units(adder->units[i]);
        adder->units[i] = 0;
    }
    adder->sum = sum;
}

kl_vector kl_add_rows(kl_adder *adder, kl_vector rows) {
    for (uint32_t i = 0; i < rows.size; i++) {
        uint32_t soon = rows.cells[KL_MIN(i + PREFETCH_DISTANCE, rows.size - 1)].index;
        __builtin_prefetch(kl_row(adder->matrix, soon).cells);
        kl_vector words = kl_row(adder->matrix, rows.cells[i].index);
        for (const kl_cell *word = words.cells; word < words.cells + words.size; word++) {
            adder->units[word->index] += kl_in_units(word->value);
            kl_bitset_add(adder->touched, word->index);
        }
    }
    drain(adder);
    return adder->sum;
}
