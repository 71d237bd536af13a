#include "cluster/deepen.h"

#include "base/sort.h"

enum { FEWEST_ROWS_TO_DIVIDE = 4 };

static void renumber(kl_group *groups, uint32_t count, const uint32_t *rows) {
    for (uint32_t g = 0; g < count; g++) {
        for (uint32_t i = 0; i < groups[g].members.size; i++)
            groups[g].members.cells[i].index = rows[groups[g].members.cells[i].index];
        renumber(groups[g].children, groups[g].child_count, rows);
    }
}

/* A child with all of its parent's rows divides nothing. */
static void adopt(const kl_job *job, kl_group *parent, const kl_group *from) {
    parent->children = from->children;
    for (uint32_t i = 0; i < from->child_count; i++)
        if (kl_total(job, parent->members.size - from->children[i].members.size))
            parent->children[parent->child_count++] = from->children[i];
}

static bool divide(const kl_job *job, kl_group *group, int depth, kl_algorithm *algorithm) {
    kl_mark mark = kl_arena_mark(job->arena);
    uint32_t count = group->members.size;
    uint64_t *keys = KL_NEW(job->arena, uint64_t, count);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = group->members.cells[i].index;
    uint32_t *rows = kl_order(job->arena, keys, count);
    for (uint32_t i = 0; rows && i < count; i++)
        rows[i] = (uint32_t)keys[rows[i]];
    kl_corpus part;
    if (!rows || !kl_corpus_select(&part, job->corpus, rows, count, group->labels[0].terms,
                                   group->labels[0].length, job->arena))
        return false;
    kl_job inner = *job;
    inner.corpus = &part;
    inner.wanted = 0;
    inner.progress = NULL;
    kl_group root = kl_all_rows(&inner);
    if (!kl_job_ok(job) || !kl_run_by_levels(&inner, &(kl_level){&root, NULL, depth}, algorithm))
        return false;
    renumber(root.children, root.child_count, rows);
    adopt(job, group, &root);
    return kl_keep_children(job, group, mark);
}

bool kl_run_by_levels(kl_job *job, const kl_level *level, kl_algorithm *algorithm) {
    kl_group *parent = level->parent;
    kl_mark mark = kl_arena_mark(job->arena);
    if (!algorithm(job, &(kl_level){parent, NULL, 1}) || !kl_keep_children(job, parent, mark))
        return false;
    for (uint32_t i = 0; level->depth > 1 && i < parent->child_count; i++)
        if (!kl_job_step(job, "dividing", (double)i / parent->child_count) ||
            (kl_total(job, parent->children[i].members.size) >= FEWEST_ROWS_TO_DIVIDE &&
             !divide(job, &parent->children[i], level->depth - 1, algorithm)))
            return false;
    return true;
}
