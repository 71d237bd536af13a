/* Smoothing finds the topics but blurs their edges. Here each row is judged again by its own words,
 * against the other rows of each part. */
#include <math.h>
#include <omp.h>

#include "base/sort.h"
#include "cluster/auto/auto.h"

typedef struct {
    const kl_matrix *matrix;
    kl_partition partition;
    kl_part_sums sums;
    float *typical; /* by part: the mean dot product of two members */
} parts;

static const float LEAST_PULL = 0.1F;
static const float LEAST_SUPPORT = 0.28F; /* a member's dot products with the others, added up */
static const float ROUNDING = 1e-4F;      /* what may be left of a dot product that is 0 */
static const float SHARE_OF_FIRST = 0.6F;
static const float SHARE_OF_TYPICAL = 0.55F;

static parts add_up(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    parts all = {matrix, partition, kl_part_sums_new(job->arena, matrix->columns, partition.parts),
                 KL_NEW(job->arena, float, partition.parts)};
    kl_add_up_parts(&all.sums, matrix, partition.part_of, NULL, kl_crew_of(job));
    for (uint32_t part = 0; !job->arena->failed && part < partition.parts; part++) {
        float size = all.sums.sizes[part];
        float pairs = fmaxf(all.sums.squares[part] - all.sums.own_squares[part], 0);
        all.typical[part] = size > 1 ? pairs / (size * (size - 1)) : 0;
    }
    return all;
}

/* Fills `dots` with the row's dot product with the other members of each part, and returns its
 * squared length. */
KL_VECTORISED static float compare(const parts *all, uint32_t row, float *dots) {
    kl_vector words = kl_row(all->matrix, row);
    float length = kl_length(words);
    kl_vector_times_dense(words, &all->sums.by_column, dots);
    if (all->partition.part_of[row] != KL_NONE)
        dots[all->partition.part_of[row]] -= length * length;
    return length * length;
}

/* The least key belongs to the member that is closest to the others, and then to the first. */
static int64_t remoteness(const parts *all, uint32_t row, uint32_t number) {
    kl_vector words = kl_row(all->matrix, row);
    float dot = 0;
    for (const kl_cell *word = words.cells; word < words.cells + words.size; word++) {
        float sum = kl_dense_row(&all->sums.by_column, word->index)[all->partition.part_of[row]];
        dot += word->value * (sum - word->value);
    }
    return (int64_t)(kl_descending_key(dot + 1) << 32 | number);
}

static void pin_central_rows(const kl_job *job, const parts *all, bool *pinned) {
    const kl_rows *rows = &job->corpus->rows;
    const uint32_t *part_of = all->partition.part_of;
    int64_t *central = KL_NEW(job->arena, int64_t, all->partition.parts);
    if (job->arena->failed)
        return;
    for (uint32_t part = 0; part < all->partition.parts; part++)
        central[part] = INT64_MAX;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (part_of[row] == KL_NONE)
            continue;
        int64_t key = remoteness(all, row, kl_row_number(rows, row));
        central[part_of[row]] = KL_MIN(central[part_of[row]], key);
    }
    kl_combine(job->corpus->team, job->arena, KL_LEAST, central, all->partition.parts);
    for (uint32_t row = 0; row < rows->count; row++)
        pinned[row] =
            part_of[row] != KL_NONE && (uint32_t)central[part_of[row]] == kl_row_number(rows, row);
}

/* As kl_pin_rows(), for parts that are added up already. */
static const bool *pins_of(const kl_job *job, const parts *all) {
    bool *pinned = KL_ZEROS(job->arena, bool, all->matrix->rows);
    if (job->wanted)
        pin_central_rows(job, all, pinned);
    return pinned;
}

/* What turns a dot product with a sum into a cosine, with a bonus for size: a large topic has more
 * sides, and is likelier to begin with. */
static float pull_of(float size, float square) {
    return size > 0 ? sqrtf(sqrtf(size) / fmaxf(square, 1e-6F)) : 0;
}

void kl_move_to_closest(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    kl_mark mark = kl_arena_mark(job->arena);
    parts all = add_up(job, matrix, partition);
    const bool *pinned = pins_of(job, &all);
    float *pulls = KL_NEW(job->arena, float, partition.parts);
    float *dots = kl_dense_new(job->arena, 1, partition.parts).values;
    if (job->arena->failed)
        return;
    for (uint32_t part = 0; part < partition.parts; part++)
        pulls[part] = pull_of(all.sums.sizes[part], all.sums.squares[part]);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint32_t own = partition.part_of[row];
        float square = compare(&all, row, dots);
        kl_cell best = {KL_NONE, LEAST_PULL};
        for (uint32_t part = 0; part < partition.parts; part++) {
            float pull = part != own ? pulls[part]
                                     : pull_of(all.sums.sizes[own] - 1,
                                               all.sums.squares[own] - 2 * dots[own] - square);
            best = dots[part] * pull > best.value ? (kl_cell){part, dots[part] * pull} : best;
        }
        partition.part_of[row] = pinned[row] ? own : best.index;
    }
    kl_arena_release(job->arena, mark);
}

/* The row's mean dot product with the members of `part`, over the words that are more at home there
 * than in the row's own part. Two parts that share the row's words are not two topics of it. */
static float dot_apart(const parts *all, uint32_t row, uint32_t part) {
    uint32_t own = all->partition.part_of[row];
    kl_vector words = kl_row(all->matrix, row);
    float dot = 0;
    for (uint32_t i = 0; i < words.size; i++) {
        const float *sums = kl_dense_row(&all->sums.by_column, words.cells[i].index);
        float there = sums[part] / all->sums.sizes[part];
        float here = (sums[own] - words.cells[i].value) / all->sums.sizes[own];
        dot += words.cells[i].value * fmaxf(there - here, 0);
    }
    return dot;
}

/* A few rows with a word in common are chance; it takes more rows or more words to be a topic. */
static bool is_topic(const parts *all, uint32_t part) {
    return all->typical[part] * (all->sums.sizes[part] - 1) >= LEAST_SUPPORT;
}

/* A second part must fit the row well by its own standard, and nearly as well as the first. */
static uint32_t second_home(const parts *all, uint32_t row, const float *dots) {
    uint32_t own = all->partition.part_of[row];
    const float *sizes = all->sums.sizes;
    float at_home = dots[own] / fmaxf(sizes[own] - 1, 1);
    kl_cell best = {KL_NONE, SHARE_OF_FIRST * at_home};
    for (uint32_t part = 0; part < all->partition.parts; part++) {
        float least = KL_MAX(best.value, SHARE_OF_TYPICAL * all->typical[part]);
        if (dots[part] <= least * sizes[part] || part == own || !is_topic(all, part))
            continue;
        float dot = dot_apart(all, row, part);
        best = dot > least ? (kl_cell){part, dot} : best;
    }
    return best.index;
}

/* Writes up to two parts, and returns how many. */
static uint32_t find_homes(const kl_job *job, const parts *all, uint32_t row, bool pinned,
                           float *dots, kl_cell *homes) {
    uint32_t own = all->partition.part_of[row];
    if (own == KL_NONE || (!job->wanted && !is_topic(all, own)))
        return 0;
    compare(all, row, dots);
    float fringe = job->settings->assign_all ? 0 : (float)job->settings->automatic.fringe;
    float least = fringe * all->typical[own] * (all->sums.sizes[own] - 1);
    if (!pinned && dots[own] <= fmaxf(least, ROUNDING))
        return 0;
    homes[0] = (kl_cell){own, 1};
    homes[1] = (kl_cell){second_home(all, row, dots), 1};
    return 1 + (homes[1].index != KL_NONE);
}

kl_matrix kl_final_members(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    enum { MOST_HOMES = 2, LEAST_ROWS_A_THREAD = 1000, ROWS_A_TASK = 256 };
    kl_matrix homes =
        kl_matrix_new(job->arena, matrix->rows, partition.parts, MOST_HOMES * (size_t)matrix->rows);
    kl_mark mark = kl_arena_mark(job->arena);
    parts all = add_up(job, matrix, partition);
    const bool *pinned = pins_of(job, &all);
    int threads = kl_threads_for(job->threads, matrix->rows, LEAST_ROWS_A_THREAD);
    kl_dense dots = kl_dense_new(job->arena, (uint32_t)threads, partition.parts);
    if (job->arena->failed)
        return (kl_matrix){0};
#pragma omp parallel for schedule(dynamic, ROWS_A_TASK) num_threads(threads)
    for (uint32_t row = 0; row < matrix->rows; row++)
        homes.starts[row] = find_homes(job, &all, row, pinned[row],
                                       kl_dense_row(&dots, (uint32_t)omp_get_thread_num()),
                                       homes.cells + (size_t)row * MOST_HOMES);
    kl_close_gaps(&homes, matrix->rows, MOST_HOMES);
    kl_arena_release(job->arena, mark);
    return kl_transpose(job->arena, &homes);
}

const bool *kl_pin_rows(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    bool *pinned = KL_ZEROS(job->arena, bool, matrix->rows);
    if (!job->wanted)
        return pinned;
    kl_mark mark = kl_arena_mark(job->arena);
    parts all = add_up(job, matrix, partition);
    pin_central_rows(job, &all, pinned);
    kl_arena_release(job->arena, mark);
    return pinned;
}
