/* /api/search */
#include <microhttpd.h>

#include "index/request.h"
#include "output/answer.h"
#include "server/api.h"
#include "server/routes.h"
#include "server/work.h"

enum { MOST_LIGHT_HITS = 2000 };

typedef struct {
    kl_setting_list given;
    kl_setting_list own, parameters; /* the same, parted between the search and the clustering */
    kl_search_request request;
} search;

static bool read_settings(kl_exchange *exchange, search *self) {
    kl_error *error = &exchange->error;
    kl_json json = {0};
    bool read = !exchange->body.count ||
                (kl_open_body(exchange, &json) && kl_json_read_query(&json, &self->given));
    kl_json_close(&json);
    read = read && kl_copy_parameters(&exchange->arguments, "timings", &self->given, error);
    for (size_t i = 0; read && i < self->given.count; i++) {
        const kl_setting *setting = &self->given.items[i];
        read = kl_add_setting(
            klynge_parameter_named(setting->name) ? &self->parameters : &self->own,
            kl_text_of(setting->name), kl_text_of(setting->value), setting->place, error);
    }
    return read && kl_apply_search_settings(&self->own, &self->request, exchange->context, error);
}

static bool weigh(kl_exchange *exchange, const kl_search_request *request) {
    size_t top = request->options.top;
    size_t most_bytes = exchange->server->limits.bytes;
    if (!kl_check_document_count(exchange, top))
        return false;
    if (top * request->options.snippet_length > most_bytes)
        return kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                       "top times snippet-length is more than %zu MiB (--max-body)",
                       most_bytes >> 20);
    return (top <= MOST_LIGHT_HITS && request->text == KLYNGE_SNIPPETS) ||
           kl_move_to_heavy_lane(exchange);
}

static bool answer_search(kl_exchange *exchange, const search *self) {
    const char *query = kl_setting_value(&self->parameters, "query");
    if (!query)
        return kl_fail(&exchange->error, KLYNGE_BAD_INPUT, "a search needs \"query\"");
    bool timed = false;
    kl_found found = {0};
    bool done = kl_read_flag(&exchange->arguments, "timings", &timed, &exchange->error) &&
                kl_find(exchange->context, exchange->server->index, kl_text_of(query),
                        &self->request, &found, &exchange->error);
    exchange->document_count = done ? found.hits->count : 0;
    if (done)
        kl_write_json(&exchange->out, &(kl_answer){found.result, &found.set, &found.fields, timed,
                                                   found.ms, .hits = found.hits});
    kl_found_free(&found);
    return done;
}

bool kl_api_search(kl_exchange *exchange) {
    if (!exchange->server->index)
        return kl_refuse(exchange, MHD_HTTP_NOT_FOUND, "this server has no index (--index)");
    search self = {.request = KL_SEARCH_REQUEST_DEFAULTS};
    uint32_t *top = &self.request.options.top;
    *top = (uint32_t)KL_MIN(*top, exchange->server->limits.documents);
    bool done = read_settings(exchange, &self) && weigh(exchange, &self.request) &&
                kl_use_settings(exchange, &self.parameters) && answer_search(exchange, &self);
    kl_setting_list_free(&self.given);
    kl_setting_list_free(&self.own);
    kl_setting_list_free(&self.parameters);
    return done;
}
