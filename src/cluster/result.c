#include "cluster/result.h"

#include <stdlib.h>

#include "base/bitset.h"
#include "base/forest.h"
#include "base/sort.h"

typedef struct {
    klynge_result shown;
    kl_arena arena;
} owned_result;

typedef struct {
    const kl_corpus *corpus;
    kl_arena *own, *scratch;
    uint64_t *placed; /* documents */
} builder;

static void list_members(const builder *build, kl_vector members, klynge_cluster *cluster) {
    const kl_rows *rows = &build->corpus->rows;
    kl_mark mark = kl_arena_mark(build->scratch);
    float *row_strengths = KL_NEW(build->scratch, float, members.size);
    size_t size = 0;
    for (uint32_t i = 0; row_strengths && i < members.size; i++) {
        row_strengths[i] = members.cells[i].value;
        size += kl_copies(rows, members.cells[i].index);
    }
    const uint32_t *order = kl_order_descending(build->scratch, row_strengths, members.size);
    uint32_t *documents = KL_NEW(build->own, uint32_t, size);
    float *strengths = KL_NEW(build->own, float, size);
    for (uint32_t i = 0; order && !build->own->failed && i < members.size; i++) {
        uint32_t row = members.cells[order[i]].index;
        for (uint32_t copy = rows->first_copy[row]; copy < rows->first_copy[row + 1]; copy++) {
            kl_bitset_add(build->placed, rows->documents[copy]);
            documents[cluster->size] = rows->documents[copy];
            strengths[cluster->size++] = row_strengths[order[i]];
        }
    }
    cluster->documents = documents;
    cluster->strengths = strengths;
    kl_arena_release(build->scratch, mark);
}

static const char *const *copy_texts(kl_arena *arena, const char *const *texts, uint32_t count) {
    const char **copies = KL_NEW(arena, const char *, count);
    for (uint32_t i = 0; copies && i < count; i++)
        copies[i] = kl_arena_string(arena, texts[i], strlen(texts[i]));
    return copies;
}

static const klynge_cluster *copy_children(const builder *build, const kl_group *parent) {
    klynge_cluster *clusters = KL_NEW(build->own, klynge_cluster, parent->child_count);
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
    uint32_t count = kl_documents_count(job->corpus->documents);
    owned_result *result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    builder build = {job->corpus, &result->arena, job->arena,

                     KL_ZEROS(job->arena, uint64_t, kl_bitset_words(count))};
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
