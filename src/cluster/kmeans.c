/* Spherical k-means as an algorithm: the matrix, the number of clusters, the groups. */
#include <math.h>

#include "cluster/centroids.h"
#include "cluster/spherical.h"

bool kl_kmeans(kl_job *job, const kl_level *top) {
    const kl_settings *settings = job->settings;
    kl_recipe recipe = {(kl_weighting)settings->kmeans.weighting, .supporting = 0.3F, .hint = 0.5F,
                        .most_terms = 64};
    kl_matrix matrix = kl_term_matrix(job->arena, job->corpus, recipe, job->threads);
    if (!kl_job_step(job, "grouping", 0))
        return false;
    uint32_t count = job->wanted ? job->wanted : (uint32_t)lround(sqrt(matrix.rows));
    kl_effort effort = {settings->kmeans.restarts ? settings->kmeans.restarts : 2,
                        (uint32_t)settings->kmeans.iterations, job->threads};
    kl_partition partition = kl_spherical(job->arena, &matrix, count, effort);
    kl_matrix sets = kl_parts_to_sets(job->arena, partition.part_of, matrix.rows, partition.parts);
    return kl_groups_from_sets(job, top, &sets, &matrix, (kl_grouping){job->wanted ? 1 : 2, true});
}
