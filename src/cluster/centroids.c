#include "cluster/centroids.h"

#include <math.h>

#include "base/sort.h"
#include "cluster/naming.h"
#include "matrix/sums.h"

/* More than are shown, for some are banned or stand in URLs only. */
enum { HEAVIEST_TERMS = 2 * KL_MOST_WORDS };

/* `dense` is all 0 before and after. Returns the score. */
static float grade(const kl_job *job, kl_vector members, const kl_matrix *matrix, kl_vector sum,
                   float *dense) {
    static const float FAINTEST = 1e-3F;
    double square = 0;
    for (uint32_t i = 0; i < sum.size; i++) {
        dense[sum.cells[i].index] = sum.cells[i].value;
        square += (double)sum.cells[i].value * sum.cells[i].value;
    }
    uint64_t own_squares = 0;
    for (uint32_t i = 0; i < members.size; i++) {
        kl_vector words = kl_row(matrix, members.cells[i].index);
        float dot = kl_dot(words, dense);
        float length = kl_length(words);
        members.cells[i].value = KL_MAX(dot, FAINTEST);
        own_squares += kl_in_units(length * length);
    }
    for (uint32_t i = 0; i < sum.size; i++)
        dense[sum.cells[i].index] = 0;
    own_squares = kl_team_sum(job->corpus->team, job->arena, own_squares);
    return (float)sqrt(fmax(square - kl_of_units(own_squares), FAINTEST));
}

/* Makes a group of each set that is large enough, with a row of `heaviest` for each. */
static uint32_t make_groups(const kl_job *job, const kl_matrix *sets, const kl_matrix *matrix,
                            kl_grouping grouping, kl_group *groups, kl_matrix *heaviest) {
    kl_arena *arena = job->arena;
    kl_mark mark = kl_arena_mark(arena);
    const uint32_t *sizes = kl_set_sizes(job, sets);
    kl_adder adder = kl_adder_new(matrix, kl_crew_of(job));
    float *dense = KL_ZEROS(arena, float, matrix->columns);
    float *spare = KL_NEW(arena, float, matrix->columns);
    uint32_t count = 0;
    for (uint32_t set = 0; kl_job_ok(job) && set < sets->rows; set++) {
        if (sizes[set] < KL_MAX(grouping.least_size, 1))
            continue;
        kl_vector members = kl_row(sets, set);
        kl_vector sum = kl_add_rows(&adder, members);
        groups[count++] = (kl_group){members, .score = grade(job, members, matrix, sum, dense)};
        sum.size *= grouping.with_words;
        kl_matrix_add_row(heaviest, kl_keep_greatest(sum, HEAVIEST_TERMS, spare));
    }
    kl_arena_release(arena, mark);
    return count;
}

bool kl_groups_from_sets(const kl_job *job, const kl_level *level, const kl_matrix *sets,
                         const kl_matrix *matrix, kl_grouping grouping) {
    kl_arena *arena = job->arena;
    kl_group *groups = KL_NEW(arena, kl_group, sets->rows);
    kl_matrix heaviest =
        kl_matrix_new(arena, sets->rows, matrix->columns, (size_t)sets->rows * HEAVIEST_TERMS);
    uint32_t count = make_groups(job, sets, matrix, grouping, groups, &heaviest);
    float *scores = KL_NEW(arena, float, count);
    for (uint32_t i = 0; scores && i < count; i++)
        scores[i] = groups[i].score;
    const uint32_t *order = kl_order_descending(arena, scores, count);
    kl_group *ranked = KL_NEW(arena, kl_group, count);
    kl_vector *terms = KL_NEW(arena, kl_vector, count);
    if (!kl_job_ok(job))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        ranked[i] = groups[order[i]];
        terms[i] = kl_row(&heaviest, order[i]);
    }
    level->parent->children = ranked;
    level->parent->child_count = count;
    return (level->above || kl_job_step(job, "naming", 0)) && kl_name_level(job, level, terms);
}
