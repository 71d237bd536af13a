/* A search as the command and the server are asked for it: named settings in, and out the hits with
 * their clusters, in the shape that the writers of src/output take. */
#ifndef KL_INDEX_REQUEST_H
#define KL_INDEX_REQUEST_H

#include "input/fields.h"

/* The settings that belong to the search. All others are parameters of the context. */
#define KL_SEARCH_SETTINGS "top|snippet-length|text|ranking|match|no-cluster"

/* In the order of klynge_hit_text. */
#define KL_HIT_TEXTS "snippet|paragraphs|main|full"

typedef struct {
    klynge_search_options options;
    klynge_hit_text text;
    bool clustered;
    bool scores_as_text; /* in the records, for tables; it costs a twentieth of a search */
} kl_search_request;

#define KL_SEARCH_REQUEST_DEFAULTS                                                                 \
    ((kl_search_request){KLYNGE_SEARCH_DEFAULTS, KLYNGE_SNIPPETS, true, false})

/* Puts each of KL_SEARCH_SETTINGS into `request`, and any other setting into `context`. */
bool kl_apply_search_settings(const kl_setting_list *settings, kl_search_request *request,
                              klynge_context *context, kl_error *error);

/* The members are those of kl_answer. */
typedef struct {
    klynge_hits *hits;
    klynge_result *result; /* without clustering, every hit is unassigned */
    kl_set set;            /* the hits as records: id, url, title, snippet and score */
    kl_fields fields;
    double ms; /* from the query's text to the finished clusters */
} kl_found;

/* Free `found` after a failure too. */
bool kl_find(klynge_context *context, klynge_index *index, klynge_text query,
             const kl_search_request *request, kl_found *found, kl_error *error);
void kl_found_free(kl_found *found);

#endif
