#include "cluster/sample.h"

#include "base/sort.h"

uint32_t kl_sample_size(const kl_job *job) {
    enum { ROWS_A_CLUSTER = 20 };
    uint32_t size = KL_MAX((uint32_t)job->settings->sample, ROWS_A_CLUSTER * job->wanted);
    return KL_MIN(size, job->corpus->rows.total);
}

/* Many rows pass over the sums again and again, so there they should fit the processor's cache. */
uint32_t kl_dense_columns(const kl_job *job) {
    enum { MOST_SUMS = 1 << 25, USUAL_PARTS = 128, CACHED_SUMS = 1 << 23, MOST_PARTS = 256 };
    uint32_t columns = MOST_SUMS / KL_MAX(job->wanted, USUAL_PARTS);
    uint32_t cached = CACHED_SUMS / (job->wanted ? KL_MIN(job->wanted, MOST_PARTS) : MOST_PARTS);
    return kl_is_sampled(job) ? KL_MIN(columns, cached) : columns;
}

kl_matrix kl_first_rows(const kl_job *job, const kl_matrix *matrix, uint32_t size) {
    const kl_corpus *corpus = job->corpus;
    kl_arena *arena = job->arena;
    kl_matrix own = *matrix;
    own.rows = kl_rows_below(&corpus->rows, size);
    if (!corpus->team || arena->failed)
        return own;
    uint32_t *starts = KL_ZEROS(arena, uint32_t, size + 1);
    for (uint32_t row = 0; starts && row < own.rows; row++)
        starts[corpus->rows.numbers[row]] = kl_row(&own, row).size;
    kl_combine(corpus->team, arena, KL_SUM_32, starts, size);
    uint32_t cells = arena->failed ? 0 : kl_sizes_to_starts(starts, size);
    kl_matrix all = {size, own.columns, starts, KL_ZEROS(arena, kl_cell, cells + 1)};
    for (uint32_t row = 0; starts && !arena->failed && row < own.rows; row++)
        memcpy(kl_row(&all, corpus->rows.numbers[row]).cells, kl_row(&own, row).cells,
               kl_row(&own, row).size * sizeof(kl_cell));
    kl_combine(corpus->team, arena, KL_OR, all.cells, cells * sizeof(kl_cell));
    return all;
}

kl_partition kl_partition_here(const kl_job *job, kl_partition of_sample) {
    const kl_rows *rows = &job->corpus->rows;
    kl_partition here = {KL_NEW(job->arena, uint32_t, rows->count), of_sample.parts, 0};
    uint32_t sampled = kl_rows_below(rows, kl_sample_size(job));
    for (uint32_t row = 0; !job->arena->failed && row < rows->count; row++)
        here.part_of[row] = row < sampled ? of_sample.part_of[kl_row_number(rows, row)] : KL_NONE;
    return here;
}
