#include "cluster/leftovers.h"

#include <math.h>

#include "base/sort.h"
#include "cluster/excerpt.h"
#include "cluster/label.h"
#include "matrix/sums.h"

enum { MOST_GROUPS_OF_COPIES = 10, DOCUMENTS_FOR_ONE_MORE_COPY = 500, SPARE_TRIES = 200 };

/* The `most` unplaced rows of this rank that have the most copies, each with their number. */
static kl_vector most_copied(const kl_job *job, const kl_group *root, uint32_t most) {
    const kl_corpus *corpus = job->corpus;
    uint32_t fewest = 2 + (job->wanted ? 0 : corpus->rows.total / DOCUMENTS_FOR_ONE_MORE_COPY);
    kl_vector left = kl_unplaced(job, root);
    kl_vector copied = {left.cells, 0};
    for (uint32_t i = 0; i < left.size; i++) {
        uint32_t row = left.cells[i].index;
        if (corpus->rows.copies[row] >= fewest &&
            kl_has_topical_word(corpus, row, corpus->term_count))
            copied.cells[copied.size++] = (kl_cell){row, (float)corpus->rows.copies[row]};
    }
    float *spare = KL_NEW(job->arena, float, copied.size);
    return spare ? kl_keep_greatest(copied, most, spare) : copied;
}

bool kl_group_copies(const kl_job *job, const kl_level *top) {
    const kl_corpus *corpus = job->corpus;
    kl_group *root = top->parent;
    uint32_t most = job->wanted ? job->wanted : root->child_count + MOST_GROUPS_OF_COPIES;
    if (corpus->rows.total == kl_total(job, kl_documents_count(corpus->documents)) ||
        root->child_count >= most)
        return kl_job_ok(job);
    uint32_t tried = most - root->child_count + SPARE_TRIES;
    kl_vector own = most_copied(job, root, tried);
    const kl_matrix *set = KL_ONE_ROW(own);
    kl_excerpt copied;
    if (!kl_total(job, own.size) || !kl_excerpt_of(&copied, job, set))
        return kl_job_ok(job);
    kl_vector rows = kl_row(&copied.sets, 0);
    const uint32_t *order = kl_order_cells(job->arena, rows);
    kl_group *groups = KL_NEW(job->arena, kl_group, most);
    if (!kl_job_ok(job))
        return false;
    for (uint32_t i = 0; i < root->child_count; i++)
        groups[i] = root->children[i];
    root->children = groups;
    for (uint32_t i = 0; i < KL_MIN(rows.size, tried) && root->child_count < most; i++) {
        kl_group group = {.members = {&rows.cells[order[i]], 1}};
        if (!kl_label_from_text(&copied.job, top, &group, group.members))
            continue;
        group.members = kl_keep_own(job, &copied, group.members);
        groups[root->child_count++] = group;
    }
    return kl_job_ok(job);
}

/* A late member is weaker than any that the algorithm chose. */
static void append_members(const kl_job *job, kl_group *group, kl_vector added) {
    kl_vector old = group->members;
    kl_cell *cells = KL_NEW(job->arena, kl_cell, (size_t)old.size + added.size);
    if (!cells)
        return;
    float weakest = INFINITY;
    for (uint32_t i = 0; i < old.size; i++) {
        cells[i] = old.cells[i];
        weakest = KL_MIN(weakest, cells[i].value);
    }
    weakest = kl_least(job, weakest);
    for (uint32_t i = 0; i < added.size; i++)
        cells[old.size + i] =
            (kl_cell){added.cells[i].index, weakest * (0.25F + added.cells[i].value / 4)};
    group->members = (kl_vector){cells, old.size + added.size};
}

/* A row of length 1 for each child. */
static kl_matrix centroids_of(const kl_job *job, const kl_group *root, const kl_matrix *matrix) {
    uint64_t cells = 0;
    for (uint32_t child = 0; child < root->child_count; child++) {
        kl_vector members = root->children[child].members;
        size_t words = 0;
        for (uint32_t i = 0; i < members.size; i++)
            words += kl_row(matrix, members.cells[i].index).size;
        cells += KL_MIN(words, matrix->columns);
    }
    cells = KL_MIN(kl_team_sum(job->corpus->team, job->arena, cells),
                   (uint64_t)root->child_count * matrix->columns);
    kl_matrix centroids = kl_matrix_new(job->arena, root->child_count, matrix->columns, cells);
    kl_adder adder = kl_adder_new(matrix, kl_crew_of(job));
    for (uint32_t child = 0; !job->arena->failed && child < root->child_count; child++) {
        kl_vector sum = kl_add_rows(&adder, root->children[child].members);
        kl_normalise(sum);
        kl_matrix_add_row(&centroids, sum);
    }
    return centroids;
}

/* Returns whether any row was placed. */
static bool place_once(const kl_job *job, kl_group *root, const kl_matrix *matrix) {
    kl_arena *arena = job->arena;
    kl_vector left = kl_unplaced(job, root);
    if (!kl_total(job, left.size))
        return false;
    kl_matrix centroids = centroids_of(job, root, matrix);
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
    if (arena->failed || !kl_total(job, kl_cell_count(&added)))
        return false;
    for (uint32_t i = 0; i < kl_cell_count(&added); i++)
        added.cells[i].index = left.cells[added.cells[i].index].index;
    for (uint32_t child = 0; child < root->child_count; child++)
        append_members(job, &root->children[child], kl_row(&added, child));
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
