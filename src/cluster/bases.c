#include "cluster/bases.h"

#include <math.h>

#include "base/sort.h"
#include "cluster/choose.h"
#include "cluster/label.h"
#include "cluster/overlaps.h"

uint32_t kl_useful_count(const kl_job *job) {
    enum { FEWEST = 15, MOST = 50 };
    uint32_t count = (uint32_t)(1.5 * sqrt(job->corpus->rows.total));
    return job->wanted ? job->wanted : KL_MIN(KL_MAX(count, FEWEST), MOST);
}

uint32_t kl_least_label_frequency(const kl_job *job) {
    enum { ROWS_FOR_ONE_MORE = 1500 };
    return 2 + job->corpus->rows.total / ROWS_FOR_ONE_MORE;
}

bool kl_find_label_phrases(const kl_job *job, kl_phrases *phrases) {
    kl_phrase_scope scope = {.least_frequency = kl_least_label_frequency(job),
                             .pulse = kl_job_pulse(job)};
    return kl_job_step(job, KL_FINDING_PHRASES, 0) &&
           kl_phrases_find(phrases, job->corpus, scope, job->threads, job->arena);
}

bool kl_can_label(const kl_job *job, const kl_phrase *phrase) {
    if (kl_readability(job->corpus, phrase) == 0)
        return false;
    const char *text = job->bans ? kl_written_form(job, phrase) : NULL;
    return !text || !kl_is_banned(job->bans, text);
}

/* `novel` gets, for each of the bases, the rows that no better one of them has. */
static kl_candidate unite_bases(const kl_job *job, const kl_base *bases, kl_vector parts,
                                kl_accumulator *strengths, uint32_t *novel) {
    kl_candidate united = {.phrases = KL_NEW(job->arena, const kl_phrase *, parts.size),
                           .phrase_count = parts.size};
    for (uint32_t i = 0; united.phrases && i < parts.size; i++) {
        const kl_base *base = &bases[parts.cells[i].index];
        united.phrases[i] = base->phrase;
        uint32_t before = strengths->count;
        kl_accumulate_vector(strengths, base->members, base->score);
        novel[parts.cells[i].index] = strengths->count - before;
    }
    kl_cell *cells = KL_NEW(job->arena, kl_cell, strengths->count);
    united.members = cells ? kl_drain(strengths, cells) : (kl_vector){0};
    return united;
}

/* A row counts fully once, for the best phrase that it has. */
static void score_candidate(kl_candidate *united, const kl_base *bases, kl_vector parts,
                            const uint32_t *novel) {
    static const float COUNTED_AGAIN = 0.3F;
    for (const kl_cell *part = parts.cells; part < parts.cells + parts.size; part++) {
        float share = (float)novel[part->index] / (float)bases[part->index].size;
        united->score += bases[part->index].score * (share + COUNTED_AGAIN * (1 - share));
        united->size += novel[part->index];
    }
}

static const kl_base *best_first(const kl_job *job, const kl_base *bases, uint32_t count) {
    float *scores = KL_NEW(job->arena, float, count);
    uint32_t *sizes = KL_NEW(job->arena, uint32_t, count);
    kl_base *sorted = KL_NEW(job->arena, kl_base, count);
    for (uint32_t i = 0; !job->arena->failed && i < count; i++) {
        scores[i] = bases[i].score;
        sizes[i] = bases[i].members.size;
    }
    kl_combine(job->corpus->team, job->arena, KL_SUM_32, sizes, count);
    const uint32_t *order = kl_order_descending(job->arena, scores, count);
    for (uint32_t i = 0; order && i < count; i++) {
        sorted[i] = bases[order[i]];
        sorted[i].size = sizes[order[i]];
    }
    return order ? sorted : NULL;
}

bool kl_merge_bases(const kl_job *job, const kl_level *top, const kl_base *bases, uint32_t count,
                    kl_merge_rule rule) {
    bases = best_first(job, bases, count);
    if (!bases)
        return false;
    kl_matrix components = kl_link_bases(job, bases, count, rule, top->depth > 1);
    kl_candidate *candidates = KL_NEW(job->arena, kl_candidate, components.rows);
    kl_accumulator strengths = kl_accumulator_new(job->arena, job->corpus->rows.count);
    uint32_t *novel = KL_NEW(job->arena, uint32_t, count);
    for (uint32_t i = 0; !job->arena->failed && i < components.rows; i++)
        candidates[i] = unite_bases(job, bases, kl_row(&components, i), &strengths, novel);
    kl_combine(job->corpus->team, job->arena, KL_SUM_32, novel, count);
    for (uint32_t i = 0; !job->arena->failed && i < components.rows; i++)
        score_candidate(&candidates[i], bases, kl_row(&components, i), novel);
    return kl_job_step(job, "naming", 0) &&
           kl_choose(job, top, candidates, components.rows, kl_useful_count(job));
}
