/* Saved clusters. docs/models.md specifies the file. */
#ifndef KL_MODEL_H
#define KL_MODEL_H

#include "cluster/job.h"

#define KL_MODEL_MAGIC "KLYNGEMD"

/* Version 1 has the same layout, but its words were stemmed by the first rules. */
enum { KL_MODEL_VERSION = 2, KL_MODEL_MAGIC_SIZE = 8, KL_MODEL_DEPTH = 16 };

/* Part of the format: new documents must be weighed as the centroids were. */
static inline kl_recipe kl_model_recipe(void) {
    return (kl_recipe){KL_LOG_TF_ROOT_IDF, .supporting = 0.3F, .query = 0.01F, .hint = 0.5F};
}

typedef struct {
    kl_group shown;  /* its labels, words and score */
    uint32_t parent; /* an earlier node, or KL_NONE */
    float least;     /* the cosine that a new member needs */
    float core;      /* the cosine of strength 1 */
} kl_model_node;

struct klynge_model {
    kl_arena arena;
    kl_settings settings; /* of which the text options are set */
    kl_strings lexemes;
    float *weights; /* by lexeme */
    float unknown_weight;
    uint32_t node_count;
    kl_model_node *nodes;
    kl_matrix by_lexeme; /* the nodes' centroids, transposed */
    uint64_t *hashes;    /* of the texts that the model was made from, ascending */
    kl_matrix homes;     /* for each of those, its nodes and strengths */
};

/* Has the documents that are added before the next klynge_clear() read as the model's own were,
 * where that differs: format 1 took markup for words. `model` may be NULL. */
void kl_read_for_model(klynge_context *context, const klynge_model *model);

/* klynge_save_model() and klynge_load_model() for a model that is kept in memory. */
klynge_status kl_encode_model(klynge_context *context, const klynge_result *result, kl_buffer *out);
klynge_model *kl_decode_model(klynge_text bytes, const char *name, kl_error *error);

#endif
