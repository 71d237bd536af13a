/* Lingo (Osiński and Weiss, 2005): labels first, documents after. Each base vector of the matrix
 * takes the closest phrase, and the rows that hold most of that phrase's words are its cluster. */
#include "base/sort.h"
#include "cluster/concepts.h"
#include "cluster/label.h"

enum { SVD_ITERATIONS = 3 };

static float label_fit(const kl_corpus *corpus, const kl_phrase *phrase) {
    return kl_readability(corpus, phrase) * (phrase->length > 1 ? 1.1F : 1);
}

static kl_factors find_base_vectors(const kl_job *job, const kl_concept_space *space) {
    uint32_t most = 2 * kl_useful_count(job);
    kl_factors factors =
        kl_svd(job->arena, &space->matrix, &space->turned, most, SVD_ITERATIONS, job->threads);
    if (!kl_job_step(job, "factoring", 0.5))
        return factors;
    uint32_t rank = kl_rank_for_share(&factors, &space->matrix, job->settings->lingo.norm_share);
    factors.rank = KL_MAX(rank, KL_MIN(factors.rank, job->wanted + job->wanted / 2));
    if (job->settings->lingo.factorization == KL_SVD)
        return factors;
    return kl_nmf(job->arena, &space->matrix, &space->turned, &factors, factors.rank,
                  (uint32_t)job->settings->lingo.iterations, job->threads);
}

static float cosine(kl_vector a, kl_vector b) {
    float sum = 0;
    for (uint32_t i = 0; i < a.size; i++)
        for (uint32_t j = 0; j < b.size; j++)
            sum += a.cells[i].index == b.cells[j].index ? a.cells[i].value * b.cells[j].value : 0;
    return sum;
}

static bool has_better_twin(const kl_job *job, const kl_concept_space *space, const kl_cell *labels,
                            uint32_t rank, uint32_t own) {
    for (uint32_t other = 0; other < rank; other++)
        if (labels[other].value > labels[own].value &&
            cosine(kl_row(&space->labels, labels[own].index),
                   kl_row(&space->labels, labels[other].index)) >
                job->settings->lingo.label_similarity)
            return true;
    return false;
}

typedef struct {
    kl_accumulator cosines;
    float *held; /* by row: the part of the label's weight; all 0 between labels */
} assigner;

static kl_vector assign_rows(const kl_job *job, const kl_concept_space *space, kl_vector label,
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
    kl_concept_space space;
    if (!kl_concept_space_make(&space, job, label_fit))
        return false;
    kl_factors factors = find_base_vectors(job, &space);
    if (!kl_job_step(job, "assigning", 0))
        return false;
    const kl_cell *labels =
        kl_closest_labels(job, &space, label_fit, &factors.by_column, factors.rank);
    uint32_t rows = job->corpus->rows.count;
    assigner with = {kl_accumulator_new(job->arena, rows), KL_ZEROS(job->arena, float, rows)};
    kl_base *bases = KL_NEW(job->arena, kl_base, factors.rank);
    uint32_t count = 0;
    for (uint32_t c = 0; kl_job_ok(job) && c < factors.rank; c++) {
        if (labels[c].index == KL_NONE || has_better_twin(job, &space, labels, factors.rank, c))
            continue;
        kl_vector members = assign_rows(job, &space, kl_row(&space.labels, labels[c].index), &with);
        bases[count] = (kl_base){&space.phrases.items[space.candidates[labels[c].index]], members,
                                 labels[c].value * (float)members.size};
        count += members.size > 1;
    }
    return kl_merge_concepts(job, top, bases, count, (kl_merge_rule){.overlap = 0.6F});
}
