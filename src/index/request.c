#include "index/request.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "cluster/context.h"
#include "cluster/parameters.h"
#include "cluster/result.h"

/* ---- Settings ---- */

typedef struct {
    int top, snippet_length, text, ranking, match;
    bool no_cluster;
} choices;

static const kl_parameter table[] = {
    {{"top", KLYNGE_INTEGER, .least = 1, .most = 1000000}, offsetof(choices, top), NULL},
    {{"snippet-length", KLYNGE_INTEGER, .most = 100000}, offsetof(choices, snippet_length), NULL},
    {{"text", KLYNGE_CHOICE, .choices = KL_HIT_TEXTS}, offsetof(choices, text), NULL},
    {{"ranking", KLYNGE_CHOICE, .choices = "bm25|cosine"}, offsetof(choices, ranking), NULL},
    {{"match", KLYNGE_CHOICE, .choices = "all|any"}, offsetof(choices, match), NULL},
    {{"no-cluster", KLYNGE_FLAG, .choices = NULL}, offsetof(choices, no_cluster), NULL},
};

static bool apply(const kl_setting *setting, choices *chosen, klynge_context *context,
                  kl_error *error) {
    const kl_parameter *own = kl_parameter_among(table, KL_COUNT(table), setting->name);
    if (!own)
        return kl_apply_setting(setting, context, error);
    kl_error fault = {0};
    return kl_set_parameter(chosen, own, setting->value, &fault) ||
           kl_fail_setting(error, setting, fault.message);
}

bool kl_apply_search_settings(const kl_setting_list *settings, kl_search_request *request,
                              klynge_context *context, kl_error *error) {
    const klynge_search_options *options = &request->options;
    choices chosen = {(int)options->top,  (int)options->snippet_length,
                      (int)request->text, (int)options->ranking,
                      options->any_word,  !request->clustered};
    for (size_t i = 0; i < settings->count; i++)
        if (!apply(&settings->items[i], &chosen, context, error))
            return false;
    *request = (kl_search_request){{(uint32_t)chosen.top, (uint32_t)chosen.snippet_length,
                                    (klynge_ranking)chosen.ranking, chosen.match},
                                   (klynge_hit_text)chosen.text,
                                   !chosen.no_cluster,
                                   request->scores_as_text};
    return true;
}

/* ---- Answering ---- */

enum { ID, URL, TITLE, SNIPPET, SCORE, FIELD_COUNT };

static bool list_hits(kl_found *found, bool scores_as_text, kl_error *error) {
    static const char *const names[] = {"id", "url", "title", "snippet", "score"};
    static const kl_role roles[] = {KL_ROLE_ID, KL_ROLE_URL, KL_ROLE_TEXT, KL_ROLE_TEXT,
                                    KL_ROLE_CARRIED};
    found->fields =
        (kl_fields){malloc(sizeof roles), ID, URL, TITLE, .has_ids = found->hits->count > 0};
    if (!found->fields.roles)
        return kl_fail_memory(error);
    memcpy(found->fields.roles, roles, sizeof roles);
    kl_place place = {"hits", 0};
    for (size_t field = 0; field < FIELD_COUNT; field++)
        kl_set_add_field(&found->set, kl_text_of(names[field]), place, error);
    while (!error->status && place.line < found->hits->count) {
        const klynge_hit *hit = &found->hits->hits[place.line++];
        char score[32] = "";
        if (scores_as_text)
            snprintf(score, sizeof score, "%.6g", hit->score);
        klynge_text values[] = {hit->id, hit->url, hit->title, hit->snippet, kl_text_of(score)};
        kl_set_add_record(&found->set, place, error);
        for (uint32_t field = 0; !error->status && field < FIELD_COUNT; field++)
            kl_set_add_cell(&found->set, field, values[field], error);
    }
    return !error->status;
}

static klynge_status find(klynge_context *context, klynge_index *index, klynge_text query,
                          const kl_search_request *request, kl_found *found) {
    klynge_status status = klynge_search(context, index, query, &request->options, &found->hits);
    if (status != KLYNGE_OK || !request->clustered)
        return status;
    status = klynge_use_hits(context, found->hits, request->text);
    return status != KLYNGE_OK ? status : klynge_run(context, &found->result);
}

bool kl_find(klynge_context *context, klynge_index *index, klynge_text query,
             const kl_search_request *request, kl_found *found, kl_error *error) {
    *found = (kl_found){0};
    double start = kl_now_ms();
    klynge_status status = find(context, index, query, request, found);
    found->ms = kl_now_ms() - start;
    if (status != KLYNGE_OK)
        return kl_fail(error, status, "%s", klynge_message(context));
    if (!found->result)
        found->result = kl_result_without_clusters((uint32_t)found->hits->count);
    return found->result ? list_hits(found, request->scores_as_text, error) : kl_fail_memory(error);
}

void kl_found_free(kl_found *found) {
    klynge_hits_free(found->hits);
    klynge_result_free(found->result);
    kl_set_free(&found->set);
    kl_fields_free(&found->fields);
}
