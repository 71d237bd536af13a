/* Group first, name afterwards. Rough topics are found in one of three ways, then every row is
 * judged again against them. */
#include "cluster/auto/auto.h"

#include <math.h>

#include "base/sort.h"
#include "cluster/centroids.h"
#include "matrix/neighbours.h"

enum {
    FEW_ROWS = 600, /* up to here all pairs of rows are compared */
    MOST_TOPICS = 256,
    MOST_TERMS_A_ROW = 128,
    MOST_PASSES = 30,
    MOST_RESTARTS = 4,
};

/* Few rows say little about their words, so they take every further clue. */
static kl_matrix weigh(const kl_job *job, bool few) {
    kl_recipe recipe = {KL_LOG_TF_ROOT_IDF, .supporting = 0.3F, .hint = 0.6F,
                        .most_columns = kl_columns_for_parts(job->wanted),
                        .most_terms = MOST_TERMS_A_ROW};
    if (few && job->settings->automatic.clues) {
        recipe.subwords = 0.6F;
        recipe.beside_query = 0.5F;
        recipe.unshared = 0.15F;
    }
    if (!few && 0)
        recipe.weighting = KL_LOG_TF_IDF;
    return kl_term_matrix(job->arena, job->corpus, recipe, job->threads);
}

/* Keeps the `most` largest parts of two rows or more. */
static void keep_largest(kl_arena *arena, kl_partition *partition, uint32_t rows, uint32_t most) {
    float *sizes = KL_ZEROS(arena, float, partition->parts);
    uint32_t *renumbered = KL_NEW(arena, uint32_t, partition->parts);
    for (uint32_t row = 0; !arena->failed && row < rows; row++)
        sizes[partition->part_of[row]]++;
    const uint32_t *order = kl_order_descending(arena, sizes, partition->parts);
    if (arena->failed)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < partition->parts; i++)
        renumbered[order[i]] = sizes[order[i]] > 1 && kept < most ? kept++ : KL_NONE;
    for (uint32_t row = 0; row < rows; row++)
        partition->part_of[row] = renumbered[partition->part_of[row]];
    partition->parts = kept;
}

static kl_partition topics_by_communities(const kl_job *job, const kl_matrix *matrix) {
    kl_matrix graph = kl_neighbours(
        job->arena, matrix, 2 * (uint32_t)job->settings->automatic.neighbours, job->threads);
    for (uint32_t i = 0; !job->arena->failed && i < kl_cell_count(&graph); i++)
        graph.cells[i].value = powf(graph.cells[i].value, 1);
    kl_matrix edges = kl_undirected(job->arena, &graph);
    return kl_communities(job->arena, &edges, (float)job->settings->automatic.resolution);
}

static kl_partition topics_by_count(const kl_job *job, const kl_matrix *matrix) {
    kl_matrix units = *matrix;
    units.cells = KL_COPY(job->arena, kl_cell, matrix->cells, kl_cell_count(matrix));
    if (units.cells)
        kl_normalise_rows(&units);
    kl_effort effort = {kl_usual_restarts(matrix->rows, MOST_RESTARTS), MOST_PASSES, job->threads};
    return kl_spherical(job->arena, &units, job->wanted, effort);
}

static kl_partition rough_topics(const kl_job *job, const kl_matrix *matrix, bool few) {
    if (!few && job->wanted)
        return topics_by_count(job, matrix);
    kl_partition found =
        few ? kl_topics_by_linking(job, matrix) : topics_by_communities(job, matrix);
    keep_largest(job->arena, &found, matrix->rows, job->wanted ? job->wanted : MOST_TOPICS);
    return found.parts < job->wanted ? topics_by_count(job, matrix) : found;
}

bool kl_auto(kl_job *job, const kl_level *top) {
    bool few = job->corpus->rows.count <= FEW_ROWS;
    kl_matrix matrix = weigh(job, few);
    if (!kl_job_step(job, "grouping", 0))
        return false;
    kl_partition partition = rough_topics(job, &matrix, few);
    for (int i = 0; few && job->settings->automatic.refine && i < 2 && kl_job_ok(job); i++)
        kl_move_to_closest(job, &matrix, partition);
    if (!few && job->settings->automatic.refine && kl_job_ok(job))
        kl_sharpen(job, &matrix, partition);
    if (!kl_job_ok(job))
        return false;
    kl_matrix sets = kl_final_members(job, &matrix, partition);
    return kl_groups_from_sets(job, top, &sets, &matrix,
                               (kl_grouping){.least_size = job->wanted ? 1 : 2});
}
