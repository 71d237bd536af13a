/* Smoothing finds the topics but blurs their edges. Here each row is judged again by its own words,
 * against the other rows of each part. */
#include <math.h>

#include "cluster/auto/auto.h"
#include "matrix/dense.h"

typedef struct {
    const kl_matrix *matrix;
    kl_partition partition;
    kl_dense sums; /* by column and part */
    kl_dense by_part;
} parts;

enum {
    SIZES,
    SQUARES, /* of the length of the sum */
    TYPICAL, /* the mean dot product of two members */
    DOTS,    /* of the row at hand with the sum of the other members */
    PART_ROWS
};

static const float LEAST_PULL = 0.1F;
static const float LEAST_SUPPORT = 0.28F; /* a member's dot products with the others, added up */
static const float SHARE_OF_FIRST = 0.6F;
static const float SHARE_OF_TYPICAL = 0.55F;

static float *each(const parts *all, int row) {
    return kl_dense_row(&all->by_part, (uint32_t)row);
}

static parts add_up(kl_arena *arena, const kl_matrix *matrix, kl_partition partition) {
    parts all = {matrix, partition, kl_dense_new(arena, matrix->columns, partition.parts),
                 kl_dense_new(arena, PART_ROWS, partition.parts)};
    for (uint32_t row = 0; !arena->failed && row < matrix->rows; row++) {
        uint32_t part = partition.part_of[row];
        kl_vector words = kl_row(matrix, row);
        if (part == KL_NONE)
            continue;
        float earlier = 0;
        float own = 0;
        for (uint32_t i = 0; i < words.size; i++) {
            float *sum = &kl_dense_row(&all.sums, words.cells[i].index)[part];
            earlier += words.cells[i].value * *sum;
            own += words.cells[i].value * words.cells[i].value;
            *sum += words.cells[i].value;
        }
        each(&all, SIZES)[part]++;
        each(&all, SQUARES)[part] += 2 * earlier + own;
        each(&all, TYPICAL)[part] += 2 * earlier;
    }
    for (uint32_t part = 0; !arena->failed && part < partition.parts; part++)
        each(&all, TYPICAL)[part] /=
            fmaxf(each(&all, SIZES)[part] * (each(&all, SIZES)[part] - 1), 1);
    return all;
}

/* Fills DOTS, and returns the row's squared length. */
KL_VECTORISED static float compare(const parts *all, uint32_t row) {
    kl_vector words = kl_row(all->matrix, row);
    float length = kl_length(words);
    kl_vector_times_dense(words, &all->sums, each(all, DOTS));
    if (all->partition.part_of[row] != KL_NONE)
        each(all, DOTS)[all->partition.part_of[row]] -= length * length;
    return length * length;
}

static void pin_central_rows(kl_arena *arena, const parts *all, bool *pinned) {
    kl_cell *central = KL_ZEROS(arena, kl_cell, all->partition.parts);
    for (uint32_t row = 0; !arena->failed && row < all->matrix->rows; row++) {
        uint32_t own = all->partition.part_of[row];
        compare(all, row);
        if (own != KL_NONE && each(all, DOTS)[own] + 1 > central[own].value)
            central[own] = (kl_cell){row, each(all, DOTS)[own] + 1};
    }
    for (uint32_t part = 0; !arena->failed && part < all->partition.parts; part++)
        pinned[central[part].index] |= central[part].value > 0;
}

/* As kl_pin_rows(), for parts that are added up already. */
static const bool *pins_of(const kl_job *job, const parts *all) {
    bool *pinned = KL_ZEROS(job->arena, bool, all->matrix->rows);
    if (job->wanted)
        pin_central_rows(job->arena, all, pinned);
    return pinned;
}

/* What turns a dot product with a sum into a cosine, with a bonus for size: a large topic has more
 * sides, and is likelier to begin with. */
static float pull_of(float size, float square) {
    return size > 0 ? sqrtf(sqrtf(size) / fmaxf(square, 1e-6F)) : 0;
}

void kl_move_to_closest(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    kl_mark mark = kl_arena_mark(job->arena);
    parts all = add_up(job->arena, matrix, partition);
    const bool *pinned = pins_of(job, &all);
    float *pulls = KL_NEW(job->arena, float, partition.parts);
    if (job->arena->failed)
        return;
    for (uint32_t part = 0; part < partition.parts; part++)
        pulls[part] = pull_of(each(&all, SIZES)[part], each(&all, SQUARES)[part]);
    const float *dots = each(&all, DOTS);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint32_t own = partition.part_of[row];
        float square = compare(&all, row);
        kl_cell best = {KL_NONE, LEAST_PULL};
        for (uint32_t part = 0; part < partition.parts; part++) {
            float pull = part != own ? pulls[part]
                                     : pull_of(each(&all, SIZES)[own] - 1,
                                               each(&all, SQUARES)[own] - 2 * dots[own] - square);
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
        const float *sums = kl_dense_row(&all->sums, words.cells[i].index);
        float there = sums[part] / each(all, SIZES)[part];
        float here = (sums[own] - words.cells[i].value) / each(all, SIZES)[own];
        dot += words.cells[i].value * fmaxf(there - here, 0);
    }
    return dot;
}

/* A few rows with a word in common are chance; it takes more rows or more words to be a topic. */
static bool is_topic(const parts *all, uint32_t part) {
    return each(all, TYPICAL)[part] * (each(all, SIZES)[part] - 1) >= LEAST_SUPPORT;
}

/* A second part must fit the row well by its own standard, and nearly as well as the first. */
static uint32_t second_home(const parts *all, uint32_t row) {
    uint32_t own = all->partition.part_of[row];
    const float *sizes = each(all, SIZES);
    const float *dots = each(all, DOTS);
    float at_home = dots[own] / fmaxf(sizes[own] - 1, 1);
    kl_cell best = {KL_NONE, SHARE_OF_FIRST * at_home};
    for (uint32_t part = 0; part < all->partition.parts; part++) {
        float least = fmaxf(best.value, SHARE_OF_TYPICAL * each(all, TYPICAL)[part]);
        if (part == own || sizes[part] < 2 || !is_topic(all, part) ||
            dots[part] <= least * sizes[part])
            continue;
        float dot = dot_apart(all, row, part);
        best = dot > least ? (kl_cell){part, dot} : best;
    }
    return best.index;
}

kl_matrix kl_final_members(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    kl_matrix homes =
        kl_matrix_new(job->arena, matrix->rows, partition.parts, 2 * (size_t)matrix->rows);
    kl_mark mark = kl_arena_mark(job->arena);
    parts all = add_up(job->arena, matrix, partition);
    const bool *pinned = pins_of(job, &all);
    for (uint32_t row = 0; !job->arena->failed && row < matrix->rows; row++) {
        uint32_t own = partition.part_of[row];
        kl_cell *cells = kl_matrix_next_row(&homes);
        compare(&all, row);
        bool belongs =
            own != KL_NONE && (job->wanted || is_topic(&all, own)) &&
            (pinned[row] ||
             each(&all, DOTS)[own] >
                 (float)(job->settings->assign_all ? 0 : job->settings->automatic.fringe) *
                     each(&all, TYPICAL)[own] * (each(&all, SIZES)[own] - 1));
        cells[0] = (kl_cell){own, 1};
        cells[belongs] = (kl_cell){belongs ? second_home(&all, row) : KL_NONE, 1};
        kl_matrix_end_row(&homes, belongs + (cells[belongs].index != KL_NONE));
    }
    kl_arena_release(job->arena, mark);
    return kl_transpose(job->arena, &homes);
}

const bool *kl_pin_rows(const kl_job *job, const kl_matrix *matrix, kl_partition partition) {
    bool *pinned = KL_ZEROS(job->arena, bool, matrix->rows);
    if (!job->wanted)
        return pinned;
    kl_mark mark = kl_arena_mark(job->arena);
    parts all = add_up(job->arena, matrix, partition);
    pin_central_rows(job->arena, &all, pinned);
    kl_arena_release(job->arena, mark);
    return pinned;
}
