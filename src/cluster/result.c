#include "cluster/result.h"

#include <stdlib.h>

#include "base/bitset.h"
#include "base/forest.h"
#include "base/sort.h"
#include "cluster/excerpt.h"

typedef struct {
    klynge_result shown;
    kl_arena arena;
} owned_result;

typedef struct {
    const kl_job *job;
    kl_arena *own;
    kl_matrix copies; /* by the number of a row, its documents */
    uint64_t *placed; /* documents */
} builder;

/* Only the first rank gets any. */
static kl_matrix list_copies(const kl_job *job) {
    const kl_corpus *corpus = job->corpus;
    uint32_t count = kl_documents_count(corpus->documents);
    if (!corpus->team)
        return kl_parts_to_sets(job->arena, corpus->rows.number_of, count, corpus->rows.total);
    size_t size = count * sizeof(uint32_t);
    const kl_parcel *documents = kl_send_to_first(corpus->team, job->arena,
                                                  (kl_parcel){(void *)job->document_numbers, size});
    const kl_parcel *rows =
        kl_send_to_first(corpus->team, job->arena, (kl_parcel){corpus->rows.number_of, size});
    if (!documents || !rows)
        return (kl_matrix){0};
    int all = corpus->team->size;
    count = (uint32_t)(rows[all].size / sizeof(uint32_t));
    uint32_t *row_of = KL_NEW(job->arena, uint32_t, count);
    for (uint32_t i = 0; row_of && i < count; i++)
        row_of[((uint32_t *)documents[all].bytes)[i]] = ((uint32_t *)rows[all].bytes)[i];
    return kl_parts_to_sets(job->arena, row_of, count, count ? corpus->rows.total : 0);
}

static void list_members(const builder *build, kl_vector own, klynge_cluster *cluster) {
    kl_arena *scratch = build->job->arena;
    kl_mark mark = kl_arena_mark(scratch);
    kl_matrix set = kl_sets_on_first_rank(build->job, KL_ONE_ROW(own));
    if (scratch->failed)
        return;
    kl_vector members = kl_row(&set, 0);
    size_t size = 0;
    for (uint32_t i = 0; i < members.size; i++)
        size += kl_row(&build->copies, members.cells[i].index).size;
    const uint32_t *order = kl_order_cells(scratch, members);
    uint32_t *documents = KL_NEW(build->own, uint32_t, size);
    float *strengths = KL_NEW(build->own, float, size);
    scratch->failed |= build->own->failed;
    for (uint32_t i = 0; !scratch->failed && i < members.size; i++) {
        kl_cell member = members.cells[order[i]];
        kl_vector copies = kl_row(&build->copies, member.index);
        for (uint32_t j = 0; j < copies.size; j++) {
            kl_bitset_add(build->placed, copies.cells[j].index);
            documents[cluster->size] = copies.cells[j].index;
            strengths[cluster->size++] = member.value;
        }
    }
    cluster->documents = documents;
    cluster->strengths = strengths;
    kl_arena_release(scratch, mark);
}

static const char *const *copy_texts(kl_arena *arena, const char *const *texts, uint32_t count) {
    const char **copies = KL_NEW(arena, const char *, count);
    for (uint32_t i = 0; copies && i < count; i++)
        copies[i] = kl_arena_string(arena, texts[i], strlen(texts[i]));
    return copies;
}

static const klynge_cluster *copy_children(const builder *build, const kl_group *parent) {
    klynge_cluster *clusters = KL_NEW(build->own, klynge_cluster, parent->child_count);
    build->job->arena->failed |= !clusters;
    for (uint32_t i = 0; clusters && i < parent->child_count; i++) {
        const kl_group *group = &parent->children[i];
        const char *labels[KL_MOST_LABELS];
        for (uint32_t j = 0; j < group->label_count; j++)
            labels[j] = group->labels[j].text;
        clusters[i] =
            (klynge_cluster){.labels = copy_texts(build->own, labels, group->label_count),
                             .label_count = group->label_count,
                             .words = copy_texts(build->own, group->words, group->word_count),
                             .word_count = group->word_count,
                             .score = group->score,
                             .clusters = copy_children(build, group),
                             .cluster_count = group->child_count};
        list_members(build, group->members, &clusters[i]);
    }
    return clusters;
}

klynge_result *kl_result_make(const kl_job *job, const kl_group *root) {
    owned_result *result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    builder build = {job, &result->arena, .copies = list_copies(job)};
    uint32_t count = build.copies.columns;
    build.placed = KL_ZEROS(job->arena, uint64_t, kl_bitset_words(count));
    uint32_t *unassigned = KL_NEW(build.own, uint32_t, count);
    klynge_result *shown = &result->shown;
    if (unassigned && !job->arena->failed) {
        *shown = (klynge_result){copy_children(&build, root), root->child_count, unassigned,
                                 .document_count = count};
        for (uint32_t document = 0; document < count; document++)
            if (!kl_bitset_has(build.placed, document))
                unassigned[shown->unassigned_count++] = document;
    }
    if (job->merges && count) {
        shown->merge_count = count - 1;
        shown->merges = KL_COPY(build.own, klynge_merge, job->merges, count - 1);
    }
    if (!job->arena->failed && !build.own->failed)
        return shown;
    klynge_result_free(shown);
    return NULL;
}

klynge_result *kl_result_without_clusters(uint32_t document_count) {
    owned_result *result = calloc(1, sizeof *result);
    const uint32_t *all = result ? kl_sequence(&result->arena, document_count) : NULL;
    if (!all) {
        free(result);
        return NULL;
    }
    result->shown = (klynge_result){
        .unassigned = all, .unassigned_count = document_count, .document_count = document_count};
    return &result->shown;
}

void klynge_result_free(klynge_result *result) {
    if (result)
        kl_arena_free(&((owned_result *)result)->arena);
    free(result);
}
