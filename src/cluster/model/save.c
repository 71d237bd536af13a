#include <math.h>
#include <xxhash.h>

#include "base/file.h"
#include "cluster/context.h"
#include "cluster/model/model.h"
#include "cluster/parameters.h"

enum { MOST_CENTROID_CELLS = 5000 };

/* The power that a centroid's weights are raised to. Without it the few commonest words decide. */
static const float FLATTENING = 0.6F;

static void put_count(kl_buffer *out, size_t count) {
    kl_put(out, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static void put_real(kl_buffer *out, float value) {
    kl_put(out, &value, sizeof value);
}

static void put_text(kl_buffer *out, klynge_text text) {
    put_count(out, text.length);
    kl_put(out, text.bytes, text.length);
}

static void put_texts(kl_buffer *out, const char *const *texts, size_t count) {
    put_count(out, count);
    for (size_t i = 0; i < count; i++)
        put_text(out, kl_text_of(texts[i]));
}

static void put_matrix(kl_buffer *out, const kl_matrix *matrix) {
    put_count(out, kl_cell_count(matrix));
    for (uint32_t row = 0; row < matrix->rows; row++) {
        put_count(out, kl_row(matrix, row).size);
        kl_put(out, kl_row(matrix, row).cells, kl_row(matrix, row).size * sizeof(kl_cell));
    }
}

static void put_setting(kl_buffer *out, const char *name, klynge_text value) {
    put_text(out, kl_text_of(name));
    put_text(out, value);
}

static void put_entries(kl_buffer *out, const char *name, const kl_entries *entries) {
    for (size_t i = 0; i < entries->count; i++)
        put_setting(out, name, kl_text_of(entries->items[i]));
}

static void put_text_options(kl_buffer *out, const kl_text_options *options, int main_language) {
    put_text(out, kl_text_of(kl_languages[main_language].code));
    put_setting(out, "language", kl_text_of(options->language ? options->language : "auto"));
    put_setting(out, "query", kl_text_of(options->query ? options->query : ""));
    put_setting(out, "stemmer",
                kl_choice_at(klynge_parameter_named("stemmer"), (int)options->stemming.stemmer));
    put_setting(out, "numbers",
                kl_choice_at(klynge_parameter_named("numbers"), (int)options->numbers));
    put_setting(out, "wordnet-synonyms",
                kl_text_of(options->stemming.wordnet_synonyms ? "true" : "false"));
    put_entries(out, "stop-words", &options->stop_words);
    put_entries(out, "synonyms", &options->synonyms);
    put_entries(out, "field-weights", &options->field_weights);
    put_count(out, 0);
}

/* The clusters of a result, each before its children. */
typedef struct {
    const klynge_cluster **clusters;
    uint32_t *parents;
    uint32_t count;
    size_t members;
} node_list;

/* Without arrays, it only counts. */
static void list_nodes(node_list *list, const klynge_cluster *clusters, size_t count,
                       uint32_t parent) {
    for (size_t i = 0; i < count; i++) {
        uint32_t node = list->count++;
        list->members += clusters[i].size;
        if (list->clusters) {
            list->clusters[node] = &clusters[i];
            list->parents[node] = parent;
        }
        list_nodes(list, clusters[i].clusters, clusters[i].cluster_count, node);
    }
}

static kl_matrix member_rows(const kl_job *job, const node_list *nodes) {
    const kl_rows *rows = &job->corpus->rows;
    kl_matrix members = kl_matrix_new(job->arena, nodes->count, rows->count, nodes->members);
    if (job->arena->failed)
        return members;
    for (uint32_t node = 0; node < nodes->count; node++) {
        const klynge_cluster *cluster = nodes->clusters[node];
        kl_vector found = {kl_matrix_next_row(&members), 0};
        for (size_t i = 0; i < cluster->size; i++) {
            uint32_t row = rows->number_of[cluster->documents[i]];
            if (rows->documents[row] == cluster->documents[i])
                found.cells[found.size++] = (kl_cell){row, cluster->strengths[i]};
        }
        kl_matrix_end_row(&members, found.size);
    }
    return members;
}

/* A newcomer is not part of the centroid, so the bar is set by what members reach without
 * themselves. `sum` is that of the members' rows. */
static void put_node(kl_buffer *out, const klynge_cluster *cluster, uint32_t parent,
                     kl_vector members, const kl_matrix *matrix, const float *sum, float length) {
    static const float SHARE_OF_TYPICAL = 0.2F;
    static const float ALONE = 0.5F;
    double total = 0;
    float best = 0;
    for (uint32_t i = 0; i < members.size; i++) {
        float dot = kl_dot(kl_row(matrix, members.cells[i].index), sum);
        float rest = sqrtf(fmaxf(length * length - 2 * dot + 1, 1e-6F));
        float cosine = members.size > 1 ? fmaxf(dot - 1, 0) / rest : ALONE;
        total += cosine;
        best = fmaxf(best, cosine);
    }
    put_count(out, parent);
    put_real(out, (float)cluster->score);
    put_real(out, SHARE_OF_TYPICAL * (float)(total / KL_MAX(members.size, 1)));
    put_real(out, fmaxf(best, 1e-3F));
    put_texts(out, cluster->labels, cluster->label_count);
    put_texts(out, cluster->words, cluster->word_count);
}

/* Returns the centroids. */
static kl_matrix put_nodes(kl_buffer *out, const kl_job *job, const node_list *nodes,
                           const kl_matrix *members, const kl_matrix *matrix) {
    kl_arena *arena = job->arena;
    size_t most = (size_t)nodes->count * KL_MIN(matrix->columns, MOST_CENTROID_CELLS);
    kl_matrix centroids =
        kl_matrix_new(arena, nodes->count, matrix->columns, most + matrix->columns);
    kl_accumulator sum = kl_accumulator_new(arena, matrix->columns);
    float *spare = KL_NEW(arena, float, matrix->columns);
    put_count(out, nodes->count);
    for (uint32_t node = 0; !arena->failed && node < nodes->count; node++) {
        kl_vector rows = kl_row(members, node);
        for (uint32_t i = 0; i < rows.size; i++)
            kl_accumulate_vector(&sum, kl_row(matrix, rows.cells[i].index), 1);
        float length = (float)sqrt(kl_accumulated_square(&sum));
        put_node(out, nodes->clusters[node], nodes->parents[node], rows, matrix, sum.sums, length);
        kl_vector centroid =
            kl_drain_greatest(&sum, MOST_CENTROID_CELLS, kl_matrix_next_row(&centroids), spare);
        for (uint32_t i = 0; i < centroid.size; i++)
            centroid.cells[i].value = powf(centroid.cells[i].value, FLATTENING);
        kl_normalise(centroid);
        kl_matrix_end_row(&centroids, centroid.size);
    }
    return centroids;
}

/* Only the terms that some centroid has, and their rows of the transpose. */
static void put_lexemes(kl_buffer *out, const kl_corpus *corpus, const float *weights,
                        kl_matrix by_term) {
    uint32_t count = 0;
    for (uint32_t term = 0; term < by_term.rows; term++)
        count += kl_row(&by_term, term).size > 0;
    put_real(out, sqrtf(logf((float)corpus->rows.count + 1)));
    put_count(out, count);
    uint32_t terms = by_term.rows;
    by_term.rows = 0;
    for (uint32_t term = 0; term < terms; term++) {
        uint32_t size = by_term.starts[term + 1] - kl_cell_count(&by_term);
        if (!size)
            continue;
        put_text(out, kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[term]));
        put_real(out, weights[term]);
        kl_matrix_end_row(&by_term, size);
    }
    put_matrix(out, &by_term);
}

static bool put_model(kl_buffer *out, const kl_job *job, const klynge_result *result) {
    const kl_corpus *corpus = job->corpus;
    kl_arena *arena = job->arena;
    node_list nodes = {0};
    list_nodes(&nodes, result->clusters, result->cluster_count, KL_NONE);
    nodes = (node_list){KL_NEW(arena, const klynge_cluster *, nodes.count),
                        KL_NEW(arena, uint32_t, nodes.count), 0, 0};
    kl_columns columns = kl_columns_for_all_terms(arena, corpus, kl_model_recipe());
    kl_matrix matrix = kl_weigh(arena, corpus, kl_model_recipe(), &columns, job->threads);
    if (arena->failed)
        return false;
    list_nodes(&nodes, result->clusters, result->cluster_count, KL_NONE);
    kl_matrix members = member_rows(job, &nodes);

    kl_put(out, KL_MODEL_MAGIC, KL_MODEL_MAGIC_SIZE);
    put_count(out, KL_MODEL_VERSION);
    put_text_options(out, &job->settings->text, corpus->rows.main_language);
    kl_matrix centroids = put_nodes(out, job, &nodes, &members, &matrix);
    kl_matrix by_term = kl_transpose(arena, &centroids);
    kl_matrix homes = kl_transpose(arena, &members);
    if (arena->failed)
        return false;
    put_lexemes(out, corpus, columns.weights, by_term);
    put_count(out, corpus->rows.count);
    kl_put(out, corpus->rows.hashes, corpus->rows.count * sizeof(uint64_t));
    put_matrix(out, &homes);
    if (!out->failed)
        kl_put(out, &(uint64_t){XXH3_64bits(out->items, out->count)}, sizeof(uint64_t));
    return !out->failed;
}

klynge_status kl_encode_model(klynge_context *context, const klynge_result *result,
                              kl_buffer *out) {
    kl_job job;
    kl_corpus corpus;
    bool encoded = kl_job_begin(&job, context, &corpus, &context->settings) &&
                   (result->document_count == kl_documents_count(corpus.documents) ||
                    kl_fail(job.error, KLYNGE_BAD_INPUT,
                            "the result is not that of the context's documents")) &&
                   put_model(out, &job, result);
    return kl_job_end(&job, encoded);
}

klynge_status klynge_save_model(klynge_context *context, const klynge_result *result,
                                const char *path) {
    kl_buffer out = {0};
    if (kl_encode_model(context, result, &out) == KLYNGE_OK)
        kl_write_file(path, (klynge_text){out.items, out.count}, &context->error);
    kl_buffer_free(&out);
    return context->error.status;
}
