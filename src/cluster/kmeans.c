/* Spherical and bisecting k-means as algorithms: the matrix, the number of clusters, the groups. */
#include <math.h>

#include "cluster/bisect.h"
#include "cluster/centroids.h"
#include "cluster/sample.h"
#include "cluster/spread.h"

enum { ROWS_FOR_ELBOW = 3000, MOST_TERMS_A_ROW = 96, MOST_RESTARTS = 8, MOST_RESTARTS_A_SPLIT = 2 };

static kl_matrix weigh(const kl_job *job) {
    kl_recipe recipe = {(kl_weighting)job->settings->kmeans.weighting,
                        .supporting = 0.3F,
                        .hint = 0.5F,
                        .needs_topic = true,
                        .most_columns = kl_dense_columns(job),
                        .most_terms = MOST_TERMS_A_ROW};
    return kl_term_matrix(job->arena, job->corpus, recipe, job->threads);
}

static kl_effort effort_of(const kl_job *job, uint32_t most_restarts) {
    int restarts = job->settings->kmeans.restarts;
    return (kl_effort){
        restarts ? (uint32_t)restarts : kl_usual_restarts(job->corpus->rows.total, most_restarts),
        (uint32_t)job->settings->kmeans.iterations, job->threads, kl_job_pulse(job), NULL};
}

/* 0 for the elbow. */
static uint32_t count_of(const kl_job *job) {
    if (job->wanted || job->settings->kmeans.count == KL_COUNT_BY_ELBOW)
        return job->wanted;
    return KL_MAX(1, (uint32_t)sqrt(job->corpus->rows.total));
}

static bool make_groups(const kl_job *job, const kl_level *top, const kl_matrix *matrix,
                        kl_partition partition) {
    kl_matrix sets = kl_parts_to_sets(job->arena, partition.part_of, matrix->rows, partition.parts);
    return kl_groups_from_sets(job, top, &sets, matrix, (kl_grouping){job->wanted ? 1 : 2, true});
}

bool kl_kmeans(kl_job *job, const kl_level *top) {
    kl_matrix matrix = weigh(job);
    kl_matrix sample = kl_sample_of(job, &matrix);
    if (!kl_job_step(job, "grouping", 0))
        return false;
    uint32_t count = count_of(job);
    if (!count) {
        kl_matrix first = sample;
        first.rows = KL_MIN(sample.rows, ROWS_FOR_ELBOW);
        count = kl_bisect(job->arena, &first, 0, effort_of(job, MOST_RESTARTS_A_SPLIT)).parts;
    }
    kl_effort effort = effort_of(job, MOST_RESTARTS);
    effort.team = job->corpus->team;
    kl_partition of_sample = kl_spherical(job->arena, &sample, KL_MAX(count, 1), effort);
    kl_partition parts = kl_partition_here(job, of_sample);
    if (kl_is_sampled(job) && kl_job_ok(job))
        kl_spread(job, &matrix, parts, effort.passes);
    return kl_job_ok(job) && make_groups(job, top, &matrix, parts);
}

bool kl_bisecting(kl_job *job, const kl_level *top) {
    kl_matrix matrix = weigh(job);
    return kl_job_step(job, "grouping", 0) &&
           make_groups(job, top, &matrix,
                       kl_bisect(job->arena, &matrix, count_of(job),
                                 effort_of(job, MOST_RESTARTS_A_SPLIT)));
}
