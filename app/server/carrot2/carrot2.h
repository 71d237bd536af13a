/* What the parts of Carrot2's protocol share. docs/carrot2.md lists where we differ from it. */
#ifndef KL_CARROT2_H
#define KL_CARROT2_H

#include <json-c/json.h>

#include "server/exchange.h"

/* One bit each, so that a parameter can belong to several. */
typedef enum {
    KL_CARROT2_LINGO = 1,
    KL_CARROT2_STC = 2,
    KL_CARROT2_KMEANS = 4,
    KL_CARROT2_NATIVE = 8, /* one that only klynge has */
} kl_carrot2_kind;

typedef struct {
    const char *name, *ours;
    kl_carrot2_kind kind;
} kl_carrot2_algorithm;

/* ---- names.c ---- */

/* These two are NULL for a name that is not offered. */
const kl_carrot2_algorithm *kl_carrot2_algorithm_named(const char *name);
const char *kl_carrot2_language_code(const char *name);

/* An object of every algorithm's languages. */
void kl_put_carrot2_algorithms(kl_buffer *out);

/* ---- request.c ---- */

/* An object of the right shape, or NULL. The comments in `text` are overwritten. */
json_object *kl_parse_carrot2_request(char *text, kl_error *error);

/* Adds what the request lacks from a copy of the template. */
bool kl_complete_request(json_object *request, json_object *template, kl_error *error);

/* ---- schema.c ---- */

/* Judges "parameters", which may be NULL, in Carrot2's order and words. */
bool kl_check_carrot2_parameters(json_object *parameters, kl_carrot2_kind algorithm,
                                 kl_error *error);

/* ---- plan.c ---- */

/* What a request asks of its clusters beyond klynge's parameters. */
typedef struct {
    kl_carrot2_kind kind;
    size_t most_clusters, most_labels, least_size;
    size_t most_label_words, least_label_length;
    double score_weight;
    json_object *word_filters, *label_filters; /* arrays of dictionaries, or NULL */
} kl_carrot2_plan;

/* Moves klynge's own parameters from `parameters` to `settings`. */
bool kl_take_native_parameters(json_object *parameters, kl_setting_list *settings, kl_error *error);

/* The parameters have been checked. Those that klynge has an equal of are added to `settings`. */
bool kl_make_carrot2_plan(json_object *parameters, kl_carrot2_kind kind, size_t document_count,
                          kl_carrot2_plan *plan, kl_setting_list *settings, kl_error *error);

/* ---- Small things ---- */

/* 0 for anything but an array. */
static inline size_t kl_item_count(json_object *list) {
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

static inline klynge_text kl_string_text(json_object *string) {
    return (klynge_text){json_object_get_string(string), json_object_get_string_len(string)};
}

static inline bool kl_add_parameter(kl_setting_list *settings, const char *name, klynge_text value,
                                    kl_error *error) {
    return kl_add_setting(settings, kl_text_of(name), value, (kl_place){0}, error);
}

#endif
