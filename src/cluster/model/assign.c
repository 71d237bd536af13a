/* A text that the model was made from goes where it was. Any other goes to the closest centroid on
 * each level, as far down as it is close enough. */
#include <math.h>
#include <stdlib.h>

#include "cluster/context.h"
#include "cluster/model/model.h"
#include "cluster/result.h"

/* Rows of length 1, of which only the words that the model knows are kept, under its numbers. */
static kl_matrix weigh_as_model(const kl_job *job, const klynge_model *model) {
    const kl_corpus *corpus = job->corpus;
    kl_recipe by_kind = kl_model_recipe();
    by_kind.weighting = KL_TF;
    kl_columns columns = kl_columns_for_all_terms(job->arena, corpus, by_kind);
    uint32_t *known = KL_NEW(job->arena, uint32_t, corpus->term_count);
    for (uint32_t term = 0; !job->arena->failed && term < corpus->term_count; term++) {
        known[term] = kl_strings_find(
            &model->lexemes, kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[term]));
        columns.weights[term] = known[term] == KL_NONE
                                    ? columns.weights[term] * model->unknown_weight
                                    : model->weights[known[term]];
    }
    kl_matrix matrix = kl_weigh(job->arena, corpus, kl_model_recipe(), &columns, job->threads);
    for (uint32_t i = 0; !job->arena->failed && i < kl_cell_count(&matrix); i++)
        matrix.cells[i].index = known[matrix.cells[i].index];
    return matrix;
}

static int compare_hashes(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The nodes on the way down, with their strengths, written to `path`. */
static kl_vector descend(const klynge_model *model, kl_vector cosines, bool assign_all,
                         kl_cell *path) {
    static const float FAINTEST = 0.001F;
    kl_vector found = {path, 0};
    for (uint32_t parent = KL_NONE;; parent = path[found.size++].index) {
        kl_cell best = {KL_NONE, 0};
        for (uint32_t i = 0; i < cosines.size; i++) {
            kl_cell cell = cosines.cells[i];
            const kl_model_node *node = &model->nodes[cell.index];
            bool close = cell.value >= node->least || (assign_all && parent == KL_NONE);
            best = node->parent == parent && close && cell.value > best.value ? cell : best;
        }
        if (best.index == KL_NONE)
            return found;
        path[found.size] = (kl_cell){
            best.index, fminf(fmaxf(best.value / model->nodes[best.index].core, FAINTEST), 1)};
    }
}

typedef struct {
    const klynge_model *model;
    kl_matrix matrix;
    kl_accumulator cosines;
    kl_cell *cells, *path;
} placer;

static kl_vector place(const kl_job *job, placer *with, uint32_t row) {
    const klynge_model *model = with->model;
    const uint64_t *own = bsearch(&job->corpus->rows.hashes[row], model->hashes, model->homes.rows,
                                  sizeof *own, compare_hashes);
    kl_vector homes = own ? kl_row(&model->homes, (uint32_t)(own - model->hashes)) : (kl_vector){0};
    if (homes.size || (own && !job->settings->assign_all))
        return homes;
    kl_vector words = kl_row(&with->matrix, row);
    for (uint32_t i = 0; i < words.size; i++)
        if (words.cells[i].index != KL_NONE)
            kl_accumulate_vector(&with->cosines, kl_row(&model->by_lexeme, words.cells[i].index),
                                 words.cells[i].value);
    return descend(model, kl_drain(&with->cosines, with->cells), job->settings->assign_all,
                   with->path);
}

/* A row for each node. */
static kl_matrix place_rows(const kl_job *job, const klynge_model *model) {
    kl_arena *arena = job->arena;
    uint32_t rows = job->corpus->rows.count;
    placer with = {model, weigh_as_model(job, model), kl_accumulator_new(arena, model->node_count),
                   KL_NEW(arena, kl_cell, model->node_count),
                   KL_NEW(arena, kl_cell, model->node_count)};
    kl_matrix homes = kl_matrix_new(arena, rows, model->node_count,
                                    (size_t)rows * KL_MIN(model->node_count, KL_MODEL_DEPTH) +
                                        kl_cell_count(&model->homes));
    for (uint32_t row = 0; !arena->failed && row < rows; row++)
        kl_matrix_add_row(&homes, place(job, &with, row));
    return kl_transpose(arena, &homes);
}

/* `children` has a row for each node, and a last one for the root. */
static void grow(const kl_job *job, const klynge_model *model, const kl_matrix *members,
                 const kl_matrix *children, uint32_t node, kl_group *group) {
    kl_vector below = kl_row(children, node);
    group->children = KL_NEW(job->arena, kl_group, below.size);
    for (uint32_t i = 0; group->children && i < below.size; i++) {
        uint32_t child = below.cells[i].index;
        if (!kl_row(members, child).size)
            continue;
        kl_group *added = &group->children[group->child_count++];
        *added = model->nodes[child].shown;
        added->members = kl_row(members, child);
        grow(job, model, members, children, child, added);
    }
}

static klynge_result *assign(const kl_job *job, const klynge_model *model) {
    uint32_t count = model->node_count;
    kl_matrix members = place_rows(job, model);
    uint32_t *parents = KL_NEW(job->arena, uint32_t, count);
    for (uint32_t node = 0; parents && node < count; node++)
        parents[node] = KL_MIN(model->nodes[node].parent, count);
    kl_matrix children = kl_parts_to_sets(job->arena, parents, count, count + 1);
    kl_group root = {0};
    if (kl_job_ok(job))
        grow(job, model, &members, &children, count, &root);
    return kl_job_ok(job) ? kl_result_make(job, &root) : NULL;
}

void kl_read_for_model(klynge_context *context, const klynge_model *model) {
    context->documents.keeps_markup = model && model->settings.text.stemming.first_rules;
}

klynge_status klynge_assign(klynge_context *context, const klynge_model *model,
                            klynge_result **result) {
    kl_job job;
    kl_corpus corpus;
    *result = kl_job_begin(&job, context, &corpus, &model->settings) ? assign(&job, model) : NULL;
    return kl_job_end(&job, *result);
}
