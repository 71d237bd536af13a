/* Cosines let a rare word count for much and a telling one for no more than any other. Once there
 * are parts, the data show which words tell them apart. So each part becomes a distribution of
 * words, and a row goes to the one that best predicts its words, each weighted by how unevenly it
 * is spread over the parts. A row's own words are left out of its part's counts.
 */
#include <math.h>
#include <omp.h>

#include "base/sort.h"
#include "cluster/auto/auto.h"

enum { MOST_ROUNDS = 10, ROWS_FOR_ONE_MOVE = 500, LEAST_CELLS_A_THREAD = 20000 };

typedef struct {
    const kl_matrix *matrix;
    kl_partition partition;
    float *confidence; /* by row: how much it counts in its part */
    float *units;      /* by column: the mean of its cells */
    float *telling;    /* by column */
    kl_part_sums counts;
    kl_dense evidence; /* the same: the telling weight times the log of the word's likelihood */
    kl_dense by_part;  /* the rows named below */
    kl_dense scratch;  /* a row for each thread */
} mixture;

enum { SHARES, SCALES, PART_ROWS };

static const float SMOOTHING =
    0.25F; /* occurrences of each word that a part of mean size is given */
static const float IMAGINED_ROWS = 4;
static const float LEAST_CONFIDENCE = 0.3F;
static const float CONFIDENCE_A_LEAD = 3;

/* Within 1e-4, in arithmetic that vectorises and is the same on every machine. */
KL_INLINE float quick_log(float value) {
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int32_t exponent = (bits >> 23) - 127;
    bits -= exponent * (1 << 23);
    float mantissa = 0;
    memcpy(&mantissa, &bits, sizeof mantissa);
    float ratio = (mantissa - 1) / (mantissa + 1);
    float square = ratio * ratio;
    return (float)exponent * 0.693147F + ratio * (2 + square * (0.6667F + square * 0.4346F));
}

static void count_words(const kl_job *job, const mixture *model, float smoothing) {
    uint32_t parts = model->partition.parts;
    kl_add_up_parts(&model->counts, model->matrix, model->partition.part_of, model->confidence,
                    kl_crew_of(job));
    const float *masses = model->counts.masses;
    float *shares = kl_dense_row(&model->by_part, SHARES);
    double total = 1e-9;
    for (uint32_t part = 0; part < parts; part++)
        total += masses[part];
    for (uint32_t part = 0; part < model->by_part.stride; part++) {
        shares[part] = (float)(masses[part] / total) + 1e-9F;
        kl_dense_row(&model->by_part, SCALES)[part] = 1 / (shares[part] * (float)parts * smoothing);
    }
}

/* The divergence of the word's spread over the parts from that of all words. A few imagined
 * occurrences, spread evenly, keep a rare word from seeming telling by chance. */
KL_VECTORISED static void weigh_column(const mixture *model, uint32_t column) {
    const float *counts = kl_dense_row(&model->counts.by_column, column);
    const float *shares = kl_dense_row(&model->by_part, SHARES);
    const float *scales = kl_dense_row(&model->by_part, SCALES);
    float *restrict evidence = kl_dense_row(&model->evidence, column);
    size_t stride = model->evidence.stride;
    float imagined = IMAGINED_ROWS * model->units[column];
    float whole = 1 / (kl_sum_lanes(counts, stride) + imagined);
#pragma omp simd
    for (size_t part = 0; part < stride; part++) {
        float lift = (counts[part] / shares[part] + imagined) * whole;
        evidence[part] = lift * shares[part] * quick_log(lift);
    }
    float telling = fmaxf(kl_sum_lanes(evidence, stride), 0) + 0.01F;
    model->telling[column] = telling;
#pragma omp simd
    for (size_t part = 0; part < stride; part++)
        evidence[part] = telling * quick_log(1 + counts[part] * scales[part]);
}

/* Returns the best part, with a confidence that grows with its lead. */
KL_VECTORISED static kl_cell judge_row(const mixture *model, uint32_t row, float *scores) {
    kl_vector words = kl_row(model->matrix, row);
    uint32_t own = model->partition.part_of[row];
    for (uint32_t i = 0; own != KL_NONE && i < words.size; i++)
        __builtin_prefetch(kl_dense_row(&model->counts.by_column, words.cells[i].index) + own);
    kl_vector_times_dense(words, &model->evidence, scores);
    float weight = 0;
    float without_itself = 0;
    for (uint32_t i = 0; i < words.size; i++) {
        kl_cell word = words.cells[i];
        float telling = word.value * model->telling[word.index];
        weight += telling;
        if (own == KL_NONE)
            continue;
        float others = kl_dense_row(&model->counts.by_column, word.index)[own] -
                       model->confidence[row] * word.value;
        without_itself +=
            telling * quick_log(1 + KL_MAX(others, 0) * kl_dense_row(&model->by_part, SCALES)[own]);
    }
    if (own != KL_NONE)
        scores[own] = without_itself;
    kl_cell best = {own, -INFINITY};
    float second = -INFINITY;
    for (uint32_t part = 0; part < model->partition.parts; part++) {
        float score = scores[part];
        second = KL_MAX(second, KL_MIN(score, best.value));
        best = score > best.value ? (kl_cell){part, score} : best;
    }
    float lead = fminf((best.value - second) / weight * CONFIDENCE_A_LEAD, 100);
    return (kl_cell){best.index, (LEAST_CONFIDENCE + lead) / (1 + lead)};
}

static uint32_t move_rows(const mixture *model, const bool *pinned, int threads) {
    uint32_t moves = 0;
#pragma omp parallel num_threads(threads) reduction(+ : moves)
    {
#pragma omp for
        for (uint32_t column = 0; column < model->evidence.rows; column++)
            weigh_column(model, column);
#pragma omp for schedule(dynamic, 256)
        for (uint32_t row = 0; row < model->matrix->rows; row++) {
            if (pinned[row] || !kl_row(model->matrix, row).size)
                continue;
            kl_cell best = judge_row(model, row,
                                     kl_dense_row(&model->scratch, (uint32_t)omp_get_thread_num()));
            moves += best.index != model->partition.part_of[row];
            model->partition.part_of[row] = best.index;
            model->confidence[row] = best.value;
        }
    }
    return moves;
}

/* Returns the mean of all cells. */
static float find_units(const kl_job *job, const mixture *model) {
    const kl_matrix *matrix = model->matrix;
    struct {
        uint64_t sum, size;
    } *columns = kl_arena_zeros(job->arena, matrix->columns, sizeof *columns), all = {0};
    for (uint32_t i = 0; columns && i < kl_cell_count(matrix); i++) {
        columns[matrix->cells[i].index].sum += kl_in_units(matrix->cells[i].value);
        columns[matrix->cells[i].index].size++;
    }
    kl_combine(job->corpus->team, job->arena, KL_SUM_64, columns, 2 * (size_t)matrix->columns);
    for (uint32_t column = 0; columns && column < matrix->columns; column++) {
        uint64_t size = columns[column].size;
        model->units[column] = size ? kl_of_units(columns[column].sum) / (float)size : 1;
        all.sum += columns[column].sum;
        all.size += size;
    }
    return kl_of_units(all.sum) / (float)KL_MAX(all.size, 1);
}

void kl_sharpen(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    kl_arena *arena = job->arena;
    kl_mark mark = kl_arena_mark(arena);
    int threads = kl_threads_for(job->threads, kl_cell_count(matrix), LEAST_CELLS_A_THREAD);
    mixture model = {matrix,
                     partition,
                     KL_NEW(arena, float, matrix->rows),
                     KL_ZEROS(arena, float, matrix->columns),
                     KL_NEW(arena, float, matrix->columns),
                     kl_part_sums_new(arena, matrix->columns, partition.parts),
                     kl_dense_new(arena, matrix->columns, partition.parts),
                     kl_dense_new(arena, PART_ROWS, partition.parts),
                     kl_dense_new(arena, (uint32_t)threads, partition.parts)};
    const bool *pinned = kl_pin_rows(job, matrix, partition);
    if (arena->failed || !partition.parts)
        return;
    float smoothing = SMOOTHING * find_units(job, &model);
    for (uint32_t row = 0; row < matrix->rows; row++)
        model.confidence[row] = 1;
    uint32_t few = job->corpus->rows.total / ROWS_FOR_ONE_MOVE;
    for (uint32_t round = 0, moves = KL_NONE;
         round < MOST_ROUNDS && moves > few && kl_job_step(job, "sharpening", kl_settling(round));
         round++) {
        count_words(job, &model, smoothing);
        moves = kl_total(job, move_rows(&model, pinned, threads));
    }
    kl_arena_release(arena, mark);
}
