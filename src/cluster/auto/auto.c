/* Group first, name afterwards. Rough topics are found in one of three ways, then every row is
 * judged again against them. */
#include "cluster/auto/auto.h"

#include <math.h>

#include "base/sort.h"
#include "cluster/centroids.h"
#include "cluster/excerpt.h"
#include "cluster/sample.h"
#include "cluster/spread.h"
#include "matrix/neighbours.h"

enum {
    FEW_ROWS = 500, /* up to here all pairs of rows are compared */
    MOST_TOPICS = 256,
    MOST_TERMS_A_ROW = 128,
    MOST_PASSES = 30,
    MOST_RESTARTS = 4,
    ROUNDS_OF_MOVES = 2,
};

/* Few rows say little about their words, so they take every further clue. */
static kl_matrix weigh(const kl_job *job, bool few) {
    kl_recipe recipe = {KL_LOG_TF_ROOT_IDF,
                        .supporting = 0.2F,
                        .hint = 0.6F,
                        .needs_topic = true,
                        .most_columns = kl_dense_columns(job),
                        .most_terms = MOST_TERMS_A_ROW};
    if (!few || !job->settings->automatic.clues)
        return kl_term_matrix(job->arena, job->corpus, recipe, job->threads);
    recipe.subwords = 0.6F;
    recipe.beside_query = 0.8F;
    recipe.unshared = 0.15F;
    kl_matrix matrix = kl_term_matrix(job->arena, job->corpus, recipe, job->threads);
    return kl_add_query_spellings(job, &matrix);
}

/* Keeps the `most` largest parts of two rows or more. Returns their share of all such parts' rows.
 */
static float keep_largest(kl_arena *arena, kl_partition *partition, uint32_t rows, uint32_t most) {
    float *sizes = KL_ZEROS(arena, float, partition->parts);
    uint32_t *renumbered = KL_NEW(arena, uint32_t, partition->parts);
    for (uint32_t row = 0; !arena->failed && row < rows; row++)
        sizes[partition->part_of[row]]++;
    const uint32_t *order = kl_order_descending(arena, sizes, partition->parts);
    if (arena->failed)
        return 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < partition->parts; i++)
        renumbered[order[i]] = sizes[order[i]] > 1 && kept < most ? kept++ : KL_NONE;
    uint32_t grouped = 0;
    uint32_t still_grouped = 0;
    for (uint32_t row = 0; row < rows; row++) {
        grouped += sizes[partition->part_of[row]] > 1;
        partition->part_of[row] = renumbered[partition->part_of[row]];
        still_grouped += partition->part_of[row] != KL_NONE;
    }
    partition->parts = kept;
    return (float)still_grouped / (float)KL_MAX(grouped, 1);
}

static kl_partition topics_by_communities(const kl_job *job, const kl_matrix *matrix) {
    kl_matrix graph =
        kl_neighbours(matrix, 2 * (uint32_t)job->settings->automatic.neighbours, kl_crew_of(job));
    /* A row of a small topic has few true neighbours, which must outweigh the many chance ones. */
    for (uint32_t i = 0; !job->arena->failed && i < kl_cell_count(&graph); i++)
        graph.cells[i].value *= sqrtf(graph.cells[i].value);
    kl_matrix edges = kl_undirected(job->arena, &graph);
    kl_partition found =
        kl_communities(job->arena, &edges, (float)job->settings->automatic.resolution);
    keep_largest(job->arena, &found, matrix->rows, MOST_TOPICS);
    return found;
}

static kl_partition topics_by_count(const kl_job *job, const kl_matrix *matrix, bool unit_rows) {
    kl_matrix units = *matrix;
    if (!unit_rows &&
        (units.cells = KL_COPY(job->arena, kl_cell, matrix->cells, kl_cell_count(matrix))))
        kl_normalise_rows(&units);
    kl_effort effort = {kl_usual_restarts(matrix->rows, MOST_RESTARTS), MOST_PASSES, job->threads,
                        kl_job_pulse(job), job->corpus->team};
    return kl_spherical(job->arena, &units, job->wanted, effort);
}

/* False if the user asks for more topics than linking finds, or for far broader ones. */
static bool link_topics(const kl_job *job, const kl_matrix *matrix, kl_partition *found) {
    static const float LEAST_SHARE_KEPT = 0.7F;
    *found = kl_topics_by_linking(job, matrix);
    float kept =
        keep_largest(job->arena, found, matrix->rows, job->wanted ? job->wanted : MOST_TOPICS);
    if (job->wanted && (found->parts < job->wanted || kept < LEAST_SHARE_KEPT))
        return false;
    for (int i = 0; job->settings->automatic.refine && i < ROUNDS_OF_MOVES && kl_job_ok(job); i++)
        kl_move_to_closest(job, matrix, *found);
    return true;
}

static kl_partition topics_of_sample(const kl_job *job, const kl_matrix *matrix, bool few) {
    kl_matrix sample = kl_sample_of(job, matrix);
    kl_partition topics = kl_partition_here(job, job->wanted ? topics_by_count(job, &sample, !few)
                                                             : topics_by_communities(job, &sample));
    if (kl_job_ok(job) && job->settings->automatic.refine)
        kl_sharpen(job, matrix, topics);
    else if (kl_job_ok(job) && kl_is_sampled(job))
        kl_spread(job, matrix, topics, 1);
    return topics;
}

bool kl_auto(kl_job *job, const kl_level *top) {
    bool few = job->corpus->rows.total <= FEW_ROWS;
    if (few && job->corpus->team)
        return kl_run_alone(job, top, kl_auto);
    kl_matrix matrix = weigh(job, few);
    if (!kl_job_step(job, "grouping", 0))
        return false;
    kl_partition topics;
    if (!few || !link_topics(job, &matrix, &topics))
        topics = topics_of_sample(job, &matrix, few);
    if (!kl_job_ok(job))
        return false;
    kl_matrix sets = kl_final_members(job, &matrix, topics);
    return kl_groups_from_sets(job, top, &sets, &matrix,
                               (kl_grouping){.least_size = job->wanted ? 1 : 2});
}
