/* Lingo (Osiński and Weiss, 2005): labels first, documents after. Each base vector of the matrix
 * takes the closest phrase, and the rows that hold most of that phrase's words are its cluster. */
#include <math.h>

#include "cluster/bases.h"
#include "cluster/label.h"
#include "cluster/sample.h"
#include "matrix/factor.h"

enum { SVD_ITERATIONS = 2, MOST_TERMS_A_ROW = 100 };

static const float MERGING_OVERLAP = 0.6F;

typedef struct {
    kl_phrases phrases;
    uint32_t *candidates; /* the phrases that may be labels */
    kl_matrix labels;     /* a row of length 1 for each candidate, over the terms */
    kl_matrix matrix;
    kl_matrix sample, turned; /* the rows that are factored, and their transpose */
} concept_space;

static float label_fit(const kl_corpus *corpus, const kl_phrase *phrase) {
    static const float SEVERAL_WORDS = 1.3F;
    return kl_readability(corpus, phrase) *
           (phrase->length > 1 ? SEVERAL_WORDS * sqrtf(sqrtf(kl_stability(corpus, phrase))) : 1);
}

static void list_candidates(concept_space *space, const kl_job *job, const float *term_weights) {
    size_t cells = 0;
    for (uint32_t i = 0; i < space->phrases.count; i++)
        cells += space->phrases.items[i].length;
    uint32_t terms = space->matrix.columns;
    space->candidates = KL_NEW(job->arena, uint32_t, space->phrases.count);
    space->labels = kl_matrix_new(job->arena, space->phrases.count, terms, cells);
    kl_accumulator words = kl_accumulator_new(job->arena, terms);
    for (uint32_t i = 0; !job->arena->failed && i < space->phrases.count; i++) {
        const kl_phrase *phrase = &space->phrases.items[i];
        if (!kl_can_label(job, phrase))
            continue;
        const uint32_t *items = phrase->terms;
        for (uint32_t j = 0; j < phrase->length; j++)
            kl_accumulate(&words, items[j], term_weights[items[j]]);
        kl_vector vector = kl_drain(&words, kl_matrix_next_row(&space->labels));
        kl_normalise(vector);
        space->candidates[space->labels.rows] = i;
        kl_matrix_end_row(&space->labels, vector.size);
    }
}

static bool make_space(concept_space *space, const kl_job *job) {
    const kl_corpus *corpus = job->corpus;
    if (!kl_find_label_phrases(job, &space->phrases))
        return false;
    kl_recipe recipe = {KL_LOG_TF_ROOT_IDF, .supporting = 0.3F, .hint = 0.5F,
                        .most_terms = MOST_TERMS_A_ROW};
    if (kl_is_sampled(job))
        recipe.most_columns = KL_MAX(kl_dense_columns(job),
                                     kl_terms_as_frequent(corpus, kl_least_label_frequency(job)));
    kl_columns columns = kl_find_columns(job->arena, corpus, recipe);
    space->matrix = kl_weigh(job->arena, corpus, recipe, &columns, job->threads);
    space->sample = kl_sample_of(job, &space->matrix);
    space->turned = kl_transpose(job->arena, &space->sample);
    list_candidates(space, job, columns.weights);
    return kl_job_step(job, "factoring", 0);
}

/* Each base vector in turn takes the closest candidate that is left, KL_NONE if there is none. They
 * go round twice: a word that two vectors share is the closest to neither, and may name them both.
 */
static void find_closest_labels(const kl_job *job, const concept_space *space,
                                const kl_factors *factors, kl_cell *closest, uint32_t wanted) {
    const kl_dense *by_term = &factors->by_column;
    uint32_t count = space->labels.rows;
    kl_dense cosines = kl_dense_new(job->arena, count, by_term->columns);
    float *fits = KL_NEW(job->arena, float, count);
    if (job->arena->failed)
        return;
    kl_sparse_times_dense(&space->labels, by_term, &cosines, job->threads);
    for (uint32_t i = 0; i < count; i++)
        fits[i] = label_fit(job->corpus, &space->phrases.items[space->candidates[i]]);
    for (uint32_t turn = 0; turn < wanted; turn++) {
        uint32_t c = turn % factors->rank;
        kl_cell best = {KL_NONE, 0};
        for (uint32_t i = 0; i < count; i++)
            if (fits[i] * kl_dense_row(&cosines, i)[c] > best.value)
                best = (kl_cell){i, fits[i] * kl_dense_row(&cosines, i)[c]};
        if (best.index != KL_NONE)
            fits[best.index] = 0;
        closest[turn] = best;
    }
}

static uint32_t most_base_vectors(const kl_job *job) {
    return 2 * kl_useful_count(job);
}

static kl_factors find_base_vectors(const kl_job *job, const concept_space *space) {
    uint32_t most = most_base_vectors(job);
    kl_factors factors =
        kl_svd(job->arena, &space->sample, &space->turned, most, SVD_ITERATIONS, job->threads);
    if (!kl_job_step(job, "factoring", 0.5))
        return factors;
    uint32_t rank = kl_rank_for_share(&factors, &space->sample, job->settings->lingo.norm_share);
    factors.rank = KL_MAX(rank, KL_MIN(factors.rank, job->wanted + job->wanted / 2));
    if (job->settings->lingo.factorization == KL_SVD)
        return factors;
    return kl_nmf(job->arena, &space->sample, &space->turned, &factors, factors.rank,
                  (uint32_t)job->settings->lingo.iterations, job->threads, kl_job_pulse(job));
}

static float cosine(kl_vector a, kl_vector b) {
    float sum = 0;
    for (uint32_t i = 0; i < a.size; i++)
        for (uint32_t j = 0; j < b.size; j++)
            sum += a.cells[i].index == b.cells[j].index ? a.cells[i].value * b.cells[j].value : 0;
    return sum;
}

static bool has_better_twin(const kl_job *job, const concept_space *space, const kl_cell *labels,
                            uint32_t count, uint32_t own) {
    for (uint32_t other = 0; other < count; other++)
        if (labels[other].value > labels[own].value &&
            cosine(kl_row(&space->labels, labels[own].index),
                   kl_row(&space->labels, labels[other].index)) >
                job->settings->lingo.label_similarity)
            return true;
    return false;
}

/* Makes `turned` that of all rows, for the labels' terms alone. The matrix is used up. */
static void turn_label_terms(const kl_job *job, concept_space *space, const kl_cell *labels,
                             uint32_t count) {
    kl_matrix *matrix = &space->matrix;
    bool *is_needed = KL_ZEROS(job->arena, bool, matrix->columns);
    if (job->arena->failed)
        return;
    for (const kl_cell *label = labels; label < labels + count; label++) {
        kl_vector words =
            label->index == KL_NONE ? (kl_vector){0} : kl_row(&space->labels, label->index);
        for (uint32_t i = 0; i < words.size; i++)
            is_needed[words.cells[i].index] = true;
    }
    for (uint32_t row = 0, i = 0, kept = 0; row < matrix->rows; matrix->starts[++row] = kept) {
        for (; i < matrix->starts[row + 1]; i++) {
            matrix->cells[kept] = matrix->cells[i];
            kept += is_needed[matrix->cells[i].index];
        }
    }
    space->turned = kl_transpose(job->arena, matrix);
}

typedef struct {
    kl_accumulator cosines;
    float *held; /* by row: the part of the label's weight; all 0 between labels */
} assigner;

static kl_vector assign_rows(const kl_job *job, const concept_space *space, kl_vector label,
                             assigner *with) {
    kl_accumulate_product(&with->cosines, label, &space->turned);
    kl_cell *cells = KL_NEW(job->arena, kl_cell, with->cosines.count);
    if (!cells)
        return (kl_vector){0};
    for (uint32_t i = 0; i < label.size; i++) {
        kl_vector rows = kl_row(&space->turned, label.cells[i].index);
        for (uint32_t j = 0; j < rows.size; j++)
            with->held[rows.cells[j].index] += label.cells[i].value * label.cells[i].value;
    }
    kl_vector touched = kl_drain(&with->cosines, cells);
    kl_vector members = {cells, 0};
    for (uint32_t i = 0; i < touched.size; i++) {
        kl_cell cell = cells[i];
        if (with->held[cell.index] > job->settings->lingo.assignment - 1e-4)
            cells[members.size++] = cell;
        with->held[cell.index] = 0;
    }
    return members;
}

bool kl_lingo(kl_job *job, const kl_level *top) {
    concept_space space;
    if (!make_space(&space, job))
        return false;
    kl_cell *labels = KL_NEW(job->arena, kl_cell, 2 * (size_t)most_base_vectors(job));
    kl_mark mark = kl_arena_mark(job->arena);
    kl_factors factors = find_base_vectors(job, &space);
    if (!kl_job_step(job, "assigning", 0))
        return false;
    uint32_t label_count = 2 * factors.rank;
    find_closest_labels(job, &space, &factors, labels, label_count);
    kl_arena_release(job->arena, mark);
    if (kl_is_sampled(job))
        turn_label_terms(job, &space, labels, label_count);
    uint32_t rows = job->corpus->rows.count;
    assigner with = {kl_accumulator_new(job->arena, rows), KL_ZEROS(job->arena, float, rows)};
    kl_base *bases = KL_NEW(job->arena, kl_base, label_count);
    uint32_t count = 0;
    for (uint32_t c = 0; kl_job_ok(job) && c < label_count; c++) {
        if (labels[c].index == KL_NONE || has_better_twin(job, &space, labels, label_count, c))
            continue;
        kl_vector members = assign_rows(job, &space, kl_row(&space.labels, labels[c].index), &with);
        const kl_phrase *phrase = &space.phrases.items[space.candidates[labels[c].index]];
        bases[count] = (kl_base){phrase, members,
                                 .score = labels[c].value * sqrtf(kl_insistence(phrase)) *
                                          (float)members.size};
        count += members.size > 1;
    }
    return kl_merge_bases(job, top, bases, count, (kl_merge_rule){.overlap = MERGING_OVERLAP});
}
