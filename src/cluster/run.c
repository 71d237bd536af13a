/* One run: the corpus, an algorithm, the leftovers, the result. */
#include "cluster/background.h"
#include "cluster/context.h"
#include "cluster/deepen.h"
#include "cluster/leftovers.h"
#include "cluster/result.h"
#include "cluster/strengths.h"

static const struct {
    kl_algorithm *run;
    bool makes_trees, works_in_teams;
} algorithms[] = {
    [KL_AUTO] = {kl_auto, .works_in_teams = true},
    [KL_STC] = {kl_stc, .makes_trees = true, .works_in_teams = true},
    [KL_LINGO] = {kl_lingo, .makes_trees = false},
    [KL_SHOC] = {kl_shoc, .makes_trees = true},
    [KL_KMEANS] = {kl_kmeans, .works_in_teams = true},
    [KL_BISECTING] = {kl_bisecting, .makes_trees = false},
    [KL_AGGLOMERATIVE] = {kl_agglomerative, .makes_trees = true},
};

bool kl_works_in_teams(const klynge_context *context) {
    return algorithms[context->settings.algorithm].works_in_teams;
}

static klynge_result *run(kl_job *job) {
    const kl_settings *settings = job->settings;
    kl_algorithm *algorithm = algorithms[settings->algorithm].run;
    kl_group root = kl_all_rows(job);
    kl_level top = {&root, NULL, settings->depth};
    bool done =
        kl_job_ok(job) &&
        (algorithms[settings->algorithm].makes_trees ? algorithm(job, &top)
                                                     : kl_run_by_levels(job, &top, algorithm)) &&
        kl_group_copies(job, &top) && (!settings->assign_all || kl_assign_all(job, &root)) &&
        kl_finish_strengths(job, &root);
    return done ? kl_result_make(job, &root) : NULL;
}

klynge_status klynge_run(klynge_context *context, klynge_result **result) {
    kl_job job;
    kl_corpus corpus;
    bool ready = kl_job_begin(&job, context, &corpus, &context->settings) &&
                 kl_stop_background_words(&job, &corpus);
    *result = ready ? run(&job) : NULL;
    return kl_job_end(&job, *result);
}
