/* One row among many barely changes a sum. So all are judged against the sums of the pass before,
 * which lets threads and ranks share them in any way. */
#include "cluster/spread.h"

#include <omp.h>

#include "base/sort.h"
#include "cluster/hartigan.h"

enum { LEAST_ROWS_A_THREAD = 1000, ROWS_A_TASK = 256 };

/* By part, the number of its first row, which stays where it is. */
static const int64_t *first_members(const kl_job *job, kl_partition partition) {
    const kl_rows *rows = &job->corpus->rows;
    int64_t *firsts = KL_NEW(job->arena, int64_t, partition.parts + 1);
    for (uint32_t part = 0; firsts && part < partition.parts; part++)
        firsts[part] = KL_NONE;
    for (uint32_t row = rows->count; firsts && row--;)
        firsts[KL_MIN(partition.part_of[row], partition.parts)] = kl_row_number(rows, row);
    kl_combine(job->corpus->team, job->arena, KL_LEAST, firsts, partition.parts);
    return firsts;
}

KL_VECTORISED static uint32_t judge_row(kl_vector words, uint32_t own, const kl_part_sums *sums,
                                        const kl_dense *lanes) {
    kl_vector_times_dense(words, &sums->by_column, kl_dense_row(lanes, KL_DOTS));
    return kl_best_part(lanes, own);
}

static uint32_t move_rows(const kl_job *job, const kl_matrix *matrix, kl_partition partition,
                          const kl_part_sums *sums, const int64_t *firsts) {
    kl_mark mark = kl_arena_mark(job->arena);
    int threads = kl_threads_for(job->threads, matrix->rows, LEAST_ROWS_A_THREAD);
    kl_dense lanes[KL_MOST_THREADS];
    for (int i = 0; i < threads; i++) {
        lanes[i] = kl_dense_new(job->arena, KL_LANE_ROWS, partition.parts);
        for (uint32_t part = 0; !job->arena->failed && part < partition.parts; part++)
            kl_dense_row(&lanes[i], KL_LENGTHS)[part] = sqrtf(sums->squares[part]);
    }
    if (job->arena->failed)
        return 0;
    uint32_t moves = 0;
#pragma omp parallel for schedule(dynamic, ROWS_A_TASK) num_threads(threads) reduction(+ : moves)
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint32_t own = partition.part_of[row];
        kl_vector words = kl_row(matrix, row);
        if (!words.size ||
            (own != KL_NONE && firsts[own] == kl_row_number(&job->corpus->rows, row)))
            continue;
        partition.part_of[row] = judge_row(words, own, sums, &lanes[omp_get_thread_num()]);
        moves += partition.part_of[row] != own;
    }
    kl_arena_release(job->arena, mark);
    return kl_total(job, moves);
}

void kl_spread(const kl_job *job, const kl_matrix *matrix, kl_partition partition,
               uint32_t passes) {
    kl_mark mark = kl_arena_mark(job->arena);
    const int64_t *firsts = first_members(job, partition);
    kl_part_sums sums = kl_part_sums_new(job->arena, matrix->columns, partition.parts);
    uint32_t few = job->corpus->rows.total / KL_ROWS_FOR_ONE_MOVE;
    for (uint32_t pass = 0, moves = KL_NONE;
         pass < passes && moves > few && kl_job_step(job, "placing", kl_settling(pass)); pass++) {
        kl_add_up_parts(&sums, matrix, partition.part_of, NULL, kl_crew_of(job));
        moves = move_rows(job, matrix, partition, &sums, firsts);
    }
    kl_arena_release(job->arena, mark);
}
