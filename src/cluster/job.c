#include "cluster/job.h"

#include "base/bitset.h"

kl_vector kl_unplaced(const kl_job *job, const kl_group *parent) {
    uint64_t *placed = KL_ZEROS(job->arena, uint64_t, kl_bitset_words(job->corpus->rows.count));
    kl_vector left = {KL_NEW(job->arena, kl_cell, parent->members.size), 0};
    if (job->arena->failed)
        return left;
    for (uint32_t child = 0; child < parent->child_count; child++)
        kl_mark_rows(placed, parent->children[child].members);
    for (uint32_t i = 0; i < parent->members.size; i++)
        if (!kl_bitset_has(placed, parent->members.cells[i].index))
            left.cells[left.size++] = parent->members.cells[i];
    return left;
}

kl_matrix kl_member_sets(const kl_job *job, const kl_group *parent, uint32_t spare) {
    size_t cells = spare;
    for (uint32_t i = 0; i < parent->child_count; i++)
        cells += parent->children[i].members.size;
    kl_matrix sets =
        kl_matrix_new(job->arena, parent->child_count + 1, job->corpus->rows.count, cells);
    for (uint32_t i = 0; !job->arena->failed && i < parent->child_count; i++)
        kl_matrix_add_row(&sets, parent->children[i].members);
    return sets;
}

void kl_mark_rows(uint64_t *set, kl_vector members) {
    for (uint32_t i = 0; i < members.size; i++)
        kl_bitset_add(set, members.cells[i].index);
}

kl_group kl_all_rows(const kl_job *job) {
    kl_vector members = {KL_NEW(job->arena, kl_cell, job->corpus->rows.count), 0};
    for (; members.cells && members.size < job->corpus->rows.count; members.size++)
        members.cells[members.size] = (kl_cell){members.size, 1};
    return (kl_group){.members = members};
}
