#include "cluster/strengths.h"

#include <math.h>

#include "base/sort.h"

static float focus_of(const kl_corpus *corpus, uint32_t row) {
    uint32_t shared = 1;
    uint32_t all = 1;
    for (uint32_t place = corpus->starts[row], end = corpus->starts[row + 1]; place < end;
         place++) {
        shared += corpus->items[place] < corpus->shared_count;
        all += corpus->items[place] < corpus->term_count;
    }
    return sqrtf((float)shared / (float)all);
}

static void finish_children(const kl_job *job, const kl_group *parent, const float *focus) {
    static const float FAINTEST = 0.001F;
    for (uint32_t child = 0; child < parent->child_count; child++) {
        kl_vector members = parent->children[child].members;
        for (uint32_t i = 0; i < members.size; i++)
            members.cells[i].value *= focus[members.cells[i].index];
        float greatest = kl_most(job, kl_greatest(members).value);
        for (uint32_t i = 0; i < members.size; i++)
            members.cells[i].value = fmaxf(members.cells[i].value / greatest, FAINTEST);
        finish_children(job, &parent->children[child], focus);
    }
}

bool kl_finish_strengths(const kl_job *job, const kl_group *root) {
    const kl_corpus *corpus = job->corpus;
    float *focus = KL_NEW(job->arena, float, corpus->rows.count);
    if (!focus)
        return false;
#pragma omp parallel for num_threads(kl_threads_for(                                               \
    job->threads, corpus->starts[corpus->rows.count], 10 * (size_t)KL_LEAST_TOKENS_A_THREAD))
    for (uint32_t row = 0; row < corpus->rows.count; row++)
        focus[row] = focus_of(corpus, row);
    finish_children(job, root, focus);
    return kl_job_ok(job);
}
