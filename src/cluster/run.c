/* One run: the corpus, an algorithm, the leftovers, the result. */
#include "cluster/context.h"
#include "cluster/leftovers.h"
#include "cluster/result.h"

static kl_algorithm *const algorithms[] = {
    [KL_AUTO] = kl_kmeans,          [KL_STC] = kl_stc,       [KL_LINGO] = kl_lingo,
    [KL_SHOC] = kl_lingo,           [KL_KMEANS] = kl_kmeans, [KL_BISECTING] = kl_kmeans,
    [KL_AGGLOMERATIVE] = kl_kmeans,
};

static kl_group all_rows(const kl_job *job) {
    kl_vector members = {KL_NEW(job->arena, kl_cell, job->corpus->rows.count), 0};
    for (; members.cells && members.size < job->corpus->rows.count; members.size++)
        members.cells[members.size] = (kl_cell){members.size, 1};
    return (kl_group){.members = members};
}

static klynge_result *run(kl_job *job) {
    const kl_settings *settings = job->settings;
    kl_group root = all_rows(job);
    kl_level top = {&root, NULL, settings->depth};
    bool done = kl_job_ok(job) && algorithms[settings->algorithm](job, &top) &&
                kl_group_copies(job, &top) && (!settings->assign_all || kl_assign_all(job, &root));
    return done ? kl_result_make(job, &root) : NULL;
}

klynge_status klynge_run(klynge_context *context, klynge_result **result) {
    kl_job job;
    kl_corpus corpus;
    *result = NULL;
    if (kl_job_begin(&job, context, &corpus, &context->settings.text) &&
        kl_bans_open(&job.bans, &context->settings.bans, job.arena, job.error)) {
        kl_ignore_banned_words(job.bans, &corpus);
        *result = run(&job);
    }
    return kl_job_end(&job, *result);
}
