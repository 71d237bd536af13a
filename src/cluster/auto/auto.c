/* Group first, name afterwards. A short text shares few words with others on its topic, so each row
 * borrows words from its nearest neighbours before rows are compared. */
#include "cluster/auto/auto.h"

#include <math.h>

#include "base/sort.h"
#include "cluster/centroids.h"
#include "matrix/neighbours.h"

enum { SMOOTHED_CELLS = 64, MOST_PASSES = 30 };

static bool has_few_rows(const kl_job *job) {
    return job->corpus->rows.count <= KL_FEW_ROWS;
}

static kl_recipe recipe_of(const kl_job *job) {
    bool few = has_few_rows(job);
    return (kl_recipe){few ? KL_LOG_TF_ROOT_IDF : (int)KL_LOG_TF_ROOT_IDF,
                       .supporting = 0.3F,
                       .subwords = few ? 0.6F : 0,
                       .hint = 0.6F,
                       .beside_query = few ? 0.5F : 0,
                       .unshared = few ? 0.15F : 0,
                       .most_terms = 128};
}

static bool lists(kl_vector neighbours, uint32_t row) {
    bool found = false;
    for (uint32_t i = 0; i < neighbours.size; i++)
        found |= neighbours.cells[i].index == row;
    return found;
}

/* A neighbour that does not list the row in return is a hub or a last resort, and gives less. */
static kl_matrix blend_of(const kl_job *job, const kl_matrix *graph) {
    kl_matrix blend =
        kl_matrix_new(job->arena, graph->rows, graph->rows,
                      job->arena->failed ? 0 : (size_t)kl_cell_count(graph) + graph->rows);
    for (uint32_t row = 0; !job->arena->failed && row < graph->rows; row++) {
        kl_vector near = kl_row(graph, row);
        kl_cell *cells = kl_matrix_next_row(&blend);
        for (uint32_t i = 0; i < near.size; i++) {
            bool mutual = lists(kl_row(graph, near.cells[i].index), row);
            cells[i] = (kl_cell){near.cells[i].index, near.cells[i].value *
                                                          (has_few_rows(job) ? 1.5F : 4) *
                                                          (mutual ? 1 : 0.6F)};
        }
        cells[near.size] = (kl_cell){row, 1};
        kl_matrix_end_row(&blend, near.size + 1);
    }
    return blend;
}

static kl_partition topics_by_centroids(const kl_job *job, const kl_space *space) {
    kl_matrix smoothed = SMOOTHED_CELLS ? kl_smooth(job->arena, &space->blend, &space->matrix,
                                                    SMOOTHED_CELLS, job->threads)
                                        : space->matrix;
    if (!kl_job_step(job, "grouping", 0))
        return (kl_partition){0};
    if (job->wanted && !0)
        return kl_spherical(
            job->arena, &smoothed, job->wanted,
            (kl_effort){kl_usual_restarts(smoothed.rows, 8), MOST_PASSES, job->threads});
    kl_matrix edges = kl_undirected(job->arena, &space->graph);
    kl_partition partition =
        kl_communities(job->arena, &edges, job->wanted ? 0 * job->wanted / 10 + 1 : 1);
    if (job->wanted && partition.parts > job->wanted)
        kl_spherical_merge(job->arena, &smoothed, &partition, job->wanted);
    kl_spherical_improve(job->arena, &smoothed, &partition, MOST_PASSES);
    return partition;
}

bool kl_auto(kl_job *job, const kl_level *top) {
    kl_space space = {.matrix =
                          kl_term_matrix(job->arena, job->corpus, recipe_of(job), job->threads)};
    if (!kl_job_step(job, "finding neighbours", 0))
        return false;
    bool few = has_few_rows(job);
    space.graph = kl_neighbours(job->arena, &space.matrix, few ? 10 : 20, job->threads);
    space.blend = blend_of(job, &space.graph);
    if (!kl_job_ok(job))
        return false;
    kl_partition partition = few ? kl_topics_by_linking(job, &space) : (kl_partition){0};
    if (!few || partition.parts < job->wanted)
        partition = topics_by_centroids(job, &space);
    if (!kl_job_ok(job))
        return false;
    for (int i = 0; few && i < 2; i++)
        kl_move_to_closest(job, &space.matrix, partition);
    if (!few || 0)
        kl_sharpen(job, &space.matrix, partition);
    kl_matrix sets = kl_final_members(job, &space.matrix, partition);
    return kl_groups_from_sets(job, top, &sets, &space.matrix,
                               (kl_grouping){.least_size = job->wanted ? 1 : 2});
}
