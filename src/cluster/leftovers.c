#include "cluster/leftovers.h"

#include "base/sort.h"
#include "cluster/centroids.h"
#include "cluster/label.h"

enum { MOST_GROUPS_OF_COPIES = 10, DOCUMENTS_FOR_ONE_MORE_COPY = 500 };

bool kl_group_copies(const kl_job *job, const kl_level *top) {
    const kl_corpus *corpus = job->corpus;
    kl_group *root = top->parent;
    uint32_t most = job->wanted ? job->wanted : root->child_count + MOST_GROUPS_OF_COPIES;
    if (corpus->rows.count == kl_documents_count(corpus->documents) || root->child_count >= most)
        return true;
    kl_vector left = kl_unplaced(job, root);
    float *copies = KL_NEW(job->arena, float, left.size);
    kl_group *groups = KL_NEW(job->arena, kl_group, most);
    for (uint32_t i = 0; copies && i < left.size; i++)
        copies[i] = (float)kl_copies(&corpus->rows, left.cells[i].index);
    const uint32_t *order = kl_order_descending(job->arena, copies, left.size);
    if (!kl_job_ok(job))
        return false;
    for (uint32_t i = 0; i < root->child_count; i++)
        groups[i] = root->children[i];
    root->children = groups;
    uint32_t fewest = 2 + (job->wanted ? 0 : corpus->rows.count / DOCUMENTS_FOR_ONE_MORE_COPY);
    for (uint32_t i = 0;
         i < left.size && copies[order[i]] >= (float)fewest && root->child_count < most; i++) {
        kl_group group = {.members = {&left.cells[order[i]], 1}};
        if (kl_has_topical_word(corpus, left.cells[order[i]].index, corpus->term_count) &&
            kl_label_from_text(job, top, &group))
            groups[root->child_count++] = group;
    }
    return kl_job_ok(job);
}

/* A late member is weaker than any that the algorithm chose. */
static void append_members(kl_arena *arena, kl_group *group, kl_vector added) {
    kl_vector old = group->members;
    kl_cell *cells = KL_NEW(arena, kl_cell, (size_t)old.size + added.size);
    if (!cells)
        return;
    float weakest = old.cells[0].value;
    for (uint32_t i = 0; i < old.size; i++) {
        cells[i] = old.cells[i];
        weakest = KL_MIN(weakest, cells[i].value);
    }
    for (uint32_t i = 0; i < added.size; i++)
        cells[old.size + i] =
            (kl_cell){added.cells[i].index, weakest * (0.25F + added.cells[i].value / 4)};
    group->members = (kl_vector){cells, old.size + added.size};
}

/* Returns whether any row was placed. */
static bool place_once(const kl_job *job, kl_group *root, const kl_matrix *matrix) {
    kl_arena *arena = job->arena;
    kl_vector left = kl_unplaced(job, root);
    if (!left.size)
        return false;
    kl_matrix sets = kl_member_sets(job, root, 0);
    kl_matrix centroids = kl_centroids(arena, &sets, matrix);
    kl_matrix by_term = kl_transpose(arena, &centroids);
    kl_matrix homes = kl_matrix_new(arena, left.size, root->child_count, left.size);
    kl_accumulator cosines = kl_accumulator_new(arena, root->child_count);
    kl_cell *cells = KL_NEW(arena, kl_cell, root->child_count);
    for (uint32_t i = 0; !arena->failed && i < left.size; i++) {
        kl_accumulate_product(&cosines, kl_row(matrix, left.cells[i].index), &by_term);
        kl_cell best = kl_greatest(kl_drain(&cosines, cells));
        kl_matrix_add_row(&homes, (kl_vector){&best, best.index != KL_NONE});
    }
    kl_matrix added = kl_transpose(arena, &homes);
    if (arena->failed || !kl_cell_count(&added))
        return false;
    for (uint32_t i = 0; i < kl_cell_count(&added); i++)
        added.cells[i].index = left.cells[added.cells[i].index].index;
    for (uint32_t child = 0; child < root->child_count; child++)
        append_members(arena, &root->children[child], kl_row(&added, child));
    return true;
}

bool kl_assign_all(const kl_job *job, kl_group *root) {
    /* Filler and the query decide only for a row that shares nothing else. */
    kl_recipe recipe = {KL_LOG_TF_IDF, .supporting = 0.05F, .query = 0.01F, .hint = 0.5F};
    kl_matrix matrix = kl_term_matrix(job->arena, job->corpus, recipe, job->threads);
    /* A row placed in one round may be the only tie that another has. */
    enum { MOST_ROUNDS = 8 };
    for (int round = 0; round < MOST_ROUNDS && kl_job_ok(job) && place_once(job, root, &matrix);)
        round++;
    return kl_job_ok(job);
}
