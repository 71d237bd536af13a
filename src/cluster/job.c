#include "cluster/job.h"

#include "base/bitset.h"

uint32_t kl_total(const kl_job *job, uint32_t count) {
    return (uint32_t)kl_team_sum(job->corpus->team, job->arena, count);
}

/* The bits of floats that are not negative are in their order. */
static float extreme(const kl_job *job, float value, int sign) {
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = (int32_t)(sign * kl_team_least(job->corpus->team, job->arena, (int64_t)sign * bits));
    memcpy(&value, &bits, sizeof bits);
    return value;
}

float kl_least(const kl_job *job, float value) {
    return extreme(job, value, 1);
}

float kl_most(const kl_job *job, float value) {
    return extreme(job, value, -1);
}

uint32_t *kl_set_sizes(const kl_job *job, const kl_matrix *sets) {
    uint32_t *sizes = KL_NEW(job->arena, uint32_t, sets->rows);
    for (uint32_t set = 0; !job->arena->failed && set < sets->rows; set++)
        sizes[set] = kl_row(sets, set).size;
    kl_combine(job->corpus->team, job->arena, KL_SUM_32, sizes, sets->rows);
    return sizes;
}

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

static const char *keep_text(kl_arena *kept, const char *text) {
    return kl_arena_string(kept, text, strlen(text));
}

bool kl_keep_children(const kl_job *job, kl_group *parent, kl_mark mark) {
    kl_arena *kept = job->kept;
    parent->children = KL_COPY(kept, kl_group, parent->children, parent->child_count);
    for (uint32_t child = 0; parent->children && child < parent->child_count; child++) {
        kl_group *group = &parent->children[child];
        group->members.cells = KL_COPY(kept, kl_cell, group->members.cells, group->members.size);
        for (kl_label *label = group->labels; label < group->labels + group->label_count; label++) {
            label->text = keep_text(kept, label->text);
            label->terms = KL_COPY(kept, uint32_t, label->terms, label->length);
        }
        for (uint32_t i = 0; i < group->word_count; i++)
            group->words[i] = keep_text(kept, group->words[i]);
    }
    kl_arena_release(job->arena, mark);
    job->arena->failed |= kept->failed;
    return kl_job_ok(job);
}

static bool step(const void *job, const char *stage, double done) {
    return kl_job_step(job, stage, done);
}

kl_pulse kl_job_pulse(const kl_job *job) {
    return (kl_pulse){step, job};
}
