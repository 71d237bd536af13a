/* SHOC (Zhang and Dong, 2004). The matrix is one of key phrases, and each side of a singular vector
 * is a continuous cluster: its entries grade the rows, and its heaviest phrase names it. */
#include <math.h>

#include "base/sort.h"
#include "cluster/bases.h"
#include "cluster/label.h"
#include "matrix/factor.h"

enum { MOST_KEY_PHRASES = 6000, SVD_ITERATIONS = 3 };

static float length_factor(const kl_phrase *phrase) {
    return 1 + 0.3F * log2f(phrase->topical_words);
}

/* The complete, stable phrases, most significant first. */
static uint32_t pick_key_phrases(const kl_job *job, const kl_phrases *phrases, uint32_t *keys) {
    static const float LEAST_STABILITY = 0.1F;
    float *significance = KL_NEW(job->arena, float, phrases->count);
    for (uint32_t i = 0; significance && i < phrases->count; i++) {
        const kl_phrase *phrase = &phrases->items[i];
        significance[i] = kl_stability(job->corpus, phrase) < LEAST_STABILITY
                              ? 0
                              : (float)phrase->frequency * length_factor(phrase) *
                                    kl_readability(job->corpus, phrase);
    }
    const uint32_t *order = kl_order_descending(job->arena, significance, phrases->count);
    uint32_t count = 0;
    for (uint32_t i = 0; order && i < phrases->count && count < MOST_KEY_PHRASES; i++)
        if (kl_can_label(job, &phrases->items[order[i]]) && significance[order[i]] > 0)
            keys[count++] = order[i];
    return count;
}

typedef struct {
    kl_phrases phrases;
    uint32_t *keys;
    kl_matrix by_row, by_phrase;
    kl_factors svd;
    float *appeal; /* by key phrase; 0 once it names a cluster */
} concept_space;

static void weigh_phrases(const kl_job *job, concept_space *space, uint32_t count) {
    uint32_t rows = job->corpus->rows.count;
    kl_matrix counts = kl_phrase_rows(job->arena, &space->phrases, space->keys, count, rows);
    space->appeal = KL_NEW(job->arena, float, count);
    for (uint32_t key = 0; !job->arena->failed && key < count; key++) {
        const kl_phrase *phrase = &space->phrases.items[space->keys[key]];
        kl_vector holders = kl_row(&counts, key);
        space->appeal[key] = kl_readability(job->corpus, phrase) * (phrase->length > 1 ? 1.2F : 1);
        float weight = sqrtf(logf((float)(rows + 1) / (float)holders.size)) *
                       length_factor(phrase) * sqrtf(space->appeal[key] * phrase->weight);
        for (uint32_t i = 0; i < holders.size; i++)
            holders.cells[i].value = sqrtf(holders.cells[i].value) * weight;
    }
    space->by_row = kl_transpose(job->arena, &counts);
    kl_normalise_rows(&space->by_row);
    space->by_phrase = kl_transpose(job->arena, &space->by_row);
}

static kl_cell heaviest_phrase(const concept_space *space, uint32_t vector, float sign) {
    kl_cell best = {KL_NONE, 0};
    for (uint32_t key = 0; key < space->by_phrase.rows; key++) {
        float weight = sign * kl_dense_row(&space->svd.by_column, key)[vector] * space->appeal[key];
        best = weight > best.value ? (kl_cell){key, weight} : best;
    }
    return best;
}

/* A singular vector mixes topics whose singular values are close. So a row is graded by all of them
 * together: by its entry for the cluster's phrase in the matrix that they rebuild. */
static kl_dense grade_rows(const kl_job *job, const concept_space *space, const kl_cell *names,
                           uint32_t count) {
    const kl_factors *svd = &space->svd;
    kl_dense mix = kl_dense_new(job->arena, svd->rank, count);
    kl_dense grades = kl_dense_new(job->arena, space->by_row.rows, count);
    if (job->arena->failed)
        return grades;
    for (uint32_t c = 0; c < svd->rank; c++)
        for (uint32_t i = 0; i < count; i++)
            kl_dense_row(&mix, c)[i] =
                svd->weights[c] * kl_dense_row(&svd->by_column, names[i].index)[c];
    kl_dense_times_dense(&svd->by_row, &mix, &grades, job->threads);
    return grades;
}

static kl_vector members_of(const kl_job *job, const kl_dense *grades, uint32_t column,
                            kl_vector holders, kl_accumulator *members) {
    float best = 0;
    for (uint32_t i = 0; i < holders.size; i++)
        best = KL_MAX(best, kl_dense_row(grades, holders.cells[i].index)[column]);
    float least = KL_MAX((float)job->settings->shoc.membership * best, 1e-6F);
    for (uint32_t row = 0; row < grades->rows; row++)
        if (kl_dense_row(grades, row)[column] >= least)
            kl_accumulate(members, row, kl_dense_row(grades, row)[column]);
    kl_accumulate_vector(members, holders, least);
    kl_cell *cells = KL_NEW(job->arena, kl_cell, members->count);
    return cells ? kl_drain(members, cells) : (kl_vector){0};
}

static uint32_t find_bases(const kl_job *job, const concept_space *space, kl_base *bases) {
    static const float LEAST_SHARE_OF_OTHER_SIDE = 0.5F;
    kl_cell *names = KL_NEW(job->arena, kl_cell, 2 * (size_t)space->svd.rank);
    uint32_t count = 0;
    for (uint32_t c = 0; names && c < space->svd.rank; c++) {
        kl_cell sides[] = {heaviest_phrase(space, c, 1), heaviest_phrase(space, c, -1)};
        for (int side = 0; side < 2; side++) {
            if (sides[side].value <= LEAST_SHARE_OF_OTHER_SIDE * sides[!side].value)
                continue;
            space->appeal[sides[side].index] = 0;
            names[count++] = sides[side];
        }
    }
    kl_dense grades = grade_rows(job, space, names, count);
    kl_accumulator members = kl_accumulator_new(job->arena, grades.rows);
    for (uint32_t i = 0; !job->arena->failed && i < count; i++) {
        const kl_phrase *phrase = &space->phrases.items[space->keys[names[i].index]];
        bases[i] = (kl_base){
            phrase,
            members_of(job, &grades, i, kl_row(&space->by_phrase, names[i].index), &members),
            .score = (float)phrase->frequency * length_factor(phrase) *
                     kl_readability(job->corpus, phrase) * kl_insistence(phrase) *
                     sqrtf(names[i].value)};
    }
    return count;
}

bool kl_shoc(kl_job *job, const kl_level *top) {
    concept_space space;
    if (!kl_find_label_phrases(job, &space.phrases))
        return false;
    space.keys = KL_NEW(job->arena, uint32_t, KL_MIN(space.phrases.count, MOST_KEY_PHRASES));
    weigh_phrases(job, &space, space.keys ? pick_key_phrases(job, &space.phrases, space.keys) : 0);
    if (!kl_job_step(job, "factoring", 0))
        return false;
    space.svd = kl_svd(job->arena, &space.by_row, &space.by_phrase, kl_useful_count(job),
                       SVD_ITERATIONS, job->threads);
    kl_base *bases = KL_NEW(job->arena, kl_base, 2 * (size_t)space.svd.rank);
    if (!kl_job_step(job, "grading", 0))
        return false;
    uint32_t count = find_bases(job, &space, bases);
    kl_merge_rule rule = {(float)job->settings->shoc.overlap, .jaccard = true};
    return kl_job_ok(job) && kl_merge_bases(job, top, bases, count, rule);
}
