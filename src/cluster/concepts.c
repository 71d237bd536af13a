#include "cluster/concepts.h"

#include "base/sort.h"

enum { MOST_TERMS_A_ROW = 100, ROWS_FOR_ONE_MORE_OCCURRENCE = 1500 };

static void list_candidates(kl_concept_space *space, const kl_job *job, kl_phrase_fit *fit,
                            const float *term_weights) {
    size_t cells = 0;
    for (uint32_t i = 0; i < space->phrases.count; i++)
        cells += space->phrases.items[i].length;
    uint32_t terms = job->corpus->shared_count;
    space->candidates = KL_NEW(job->arena, uint32_t, space->phrases.count);
    space->labels = kl_matrix_new(job->arena, space->phrases.count, terms, cells);
    kl_accumulator words = kl_accumulator_new(job->arena, terms);
    for (uint32_t i = 0; !job->arena->failed && i < space->phrases.count; i++) {
        const kl_phrase *phrase = &space->phrases.items[i];
        if (fit(job->corpus, phrase) == 0 || !kl_can_label(job, phrase))
            continue;
        const uint32_t *items = kl_phrase_terms(job->corpus, phrase);
        for (uint32_t j = 0; j < phrase->length; j++)
            kl_accumulate(&words, items[j], term_weights[items[j]]);
        kl_vector vector = kl_drain(&words, kl_matrix_next_row(&space->labels));
        kl_normalise(vector);
        space->candidates[space->labels.rows] = i;
        kl_matrix_end_row(&space->labels, vector.size);
    }
}

bool kl_concept_space_make(kl_concept_space *space, const kl_job *job, kl_phrase_fit *fit) {
    const kl_corpus *corpus = job->corpus;
    kl_phrase_scope scope = {.least_frequency =
                                 2 + corpus->rows.count / ROWS_FOR_ONE_MORE_OCCURRENCE};
    if (!kl_job_step(job, "finding phrases", 0) ||
        !kl_phrases_find(&space->phrases, corpus, scope, job->threads, job->arena))
        return false;
    kl_recipe recipe = {(int)KL_LOG_TF_ROOT_IDF, .hint = 0.5F, .most_terms = MOST_TERMS_A_ROW};
    const float *term_weights = kl_term_weights(job->arena, corpus, recipe);
    space->matrix =
        kl_weigh(job->arena, corpus, recipe, term_weights, corpus->shared_count, job->threads);
    space->turned = kl_transpose(job->arena, &space->matrix);
    list_candidates(space, job, fit, term_weights);
    return kl_job_step(job, "factoring", 0);
}

kl_cell *kl_closest_labels(const kl_job *job, const kl_concept_space *space, kl_phrase_fit *fit,
                           const kl_dense *by_term, uint32_t rank) {
    uint32_t count = space->labels.rows;
    kl_cell *closest = KL_NEW(job->arena, kl_cell, rank);
    kl_mark mark = kl_arena_mark(job->arena);
    kl_dense cosines = kl_dense_new(job->arena, count, by_term->columns);
    float *fits = KL_NEW(job->arena, float, count);
    if (job->arena->failed)
        return NULL;
    kl_sparse_times_dense(&space->labels, by_term, &cosines, job->threads);
    for (uint32_t i = 0; i < count; i++)
        fits[i] = fit(job->corpus, &space->phrases.items[space->candidates[i]]);
    for (uint32_t c = 0; c < rank; c++) {
        kl_cell best = {KL_NONE, 0};
        for (uint32_t i = 0; i < count; i++)
            if (fits[i] * kl_dense_row(&cosines, i)[c] > best.value)
                best = (kl_cell){i, fits[i] * kl_dense_row(&cosines, i)[c]};
        if (best.index != KL_NONE)
            fits[best.index] = 0;
        closest[c] = best;
    }
    kl_arena_release(job->arena, mark);
    return closest;
}

bool kl_merge_concepts(const kl_job *job, const kl_level *top, const kl_base *bases, uint32_t count,
                       kl_merge_rule rule) {
    float *scores = KL_NEW(job->arena, float, count);
    kl_base *sorted = KL_NEW(job->arena, kl_base, count);
    for (uint32_t i = 0; scores && i < count; i++)
        scores[i] = bases[i].score;
    const uint32_t *order = kl_order_descending(job->arena, scores, count);
    if (!kl_job_ok(job))
        return false;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = bases[order[i]];
    return kl_merge_bases(job, top, sorted, count, rule);
}
