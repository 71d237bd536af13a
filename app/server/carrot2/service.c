/* /service/cluster and /service/list. The order of the checks and their wording are Carrot2's. */
#include <stdlib.h>

#include "base/clock.h"
#include "input/names.h"
#include "output/escape.h"
#include "server/carrot2/response.h"
#include "server/routes.h"
#include "server/work.h"

typedef struct {
    kl_exchange *exchange;
    json_object *request, *documents;
    kl_setting_list settings;
    kl_carrot2_plan plan;
    kl_labeller labeller;
} job;

static bool is_on(const kl_exchange *exchange, const char *argument) {
    const char *value = kl_setting_value(&exchange->arguments, argument);
    return value && (!*value || kl_name_among(kl_text_of(value), "true|yes|on|enabled"));
}

static bool indent_if_asked(kl_exchange *exchange) {
    kl_buffer *out = &exchange->out;
    if (out->failed || !is_on(exchange, "indent"))
        return true;
    json_object *answer = json_tokener_parse(out->items);
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *pretty = answer ? json_object_to_json_string_ext(answer, style) : NULL;
    out->count = 0;
    if (pretty)
        kl_put_string(out, pretty);
    json_object_put(answer);
    return pretty || kl_fail_memory(&exchange->error);
}

static const char *name_at(json_object *request, const char *key) {
    return json_object_get_string(json_object_object_get(request, key));
}

static bool read_request(job *self) {
    kl_exchange *exchange = self->exchange;
    const char *name = kl_setting_value(&exchange->arguments, "template");
    json_object *template = name ? json_object_object_get(exchange->server->templates, name) : NULL;
    if (name && !template)
        return kl_fail(&exchange->error, KLYNGE_BAD_INPUT, "Template not available: %s", name);
    klynge_text text;
    if (kl_body_as_text(exchange, &text, &exchange->cause))
        self->request = kl_parse_carrot2_request(
            exchange->body.items + (exchange->body.count - text.length), &exchange->cause);
    if (!self->request)
        return kl_fail(&exchange->error, exchange->cause.status, "Could not parse request body.");
    self->documents = json_object_object_get(self->request, "documents");
    return kl_check_document_count(exchange, kl_item_count(self->documents)) &&
           (!template || kl_complete_request(self->request, template, &exchange->error));
}

static bool choose_algorithm(job *self) {
    kl_error *error = &self->exchange->error;
    const char *name = name_at(self->request, "algorithm");
    if (!name)
        return kl_fail(error, KLYNGE_BAD_INPUT, "Algorithm must not be empty.");
    const kl_carrot2_algorithm *algorithm = kl_carrot2_algorithm_named(name);
    if (!algorithm)
        return kl_fail(error, KLYNGE_BAD_INPUT, "Algorithm not available: %s", name);
    json_object *parameters = json_object_object_get(self->request, "parameters");
    return kl_add_parameter(&self->settings, "algorithm", kl_text_of(algorithm->ours), error) &&
           (!parameters || algorithm->kind != KL_CARROT2_NATIVE ||
            kl_take_native_parameters(parameters, &self->settings, error)) &&
           kl_check_carrot2_parameters(parameters, algorithm->kind, error) &&
           kl_make_carrot2_plan(parameters, algorithm->kind, kl_item_count(self->documents),
                                &self->plan, &self->settings, error);
}

static bool choose_language(job *self) {
    kl_error *error = &self->exchange->error;
    const char *name = name_at(self->request, "language");
    if (!name)
        return kl_fail(error, KLYNGE_BAD_INPUT, "Clustering language must not be empty.");
    const char *code = kl_carrot2_language_code(name);
    if (!code)
        return kl_fail(error, KLYNGE_BAD_INPUT, "Language not available: %s", name);
    self->labeller.language = kl_language_named(code);
    return kl_add_parameter(&self->settings, "language", kl_text_of(code), error);
}

typedef KL_VECTOR(klynge_field) field_list;

static bool add_values(field_list *fields, const char *name, json_object *value) {
    if (json_object_is_type(value, json_type_string)) {
        klynge_text text = kl_string_text(value);
        return KL_PUSH(fields, (klynge_field){kl_text_of(name), text, kl_is_url(text)});
    }
    for (size_t i = 0; i < kl_item_count(value); i++)
        if (!add_values(fields, name, json_object_array_get_idx(value, i)))
            return false;
    return true;
}

/* Every field is text, whatever its name. */
static bool add_documents(const job *self) {
    kl_exchange *exchange = self->exchange;
    field_list fields = {0};
    bool added = true;
    for (size_t i = 0; added && i < kl_item_count(self->documents); i++) {
        fields.count = 0;
        json_object_object_foreach(json_object_array_get_idx(self->documents, i), name, value) {
            added = added && (add_values(&fields, name, value) || kl_fail_memory(&exchange->error));
        }
        added = added && kl_check_status(exchange,
                                         klynge_add(exchange->context, fields.items, fields.count));
    }
    free(fields.items);
    return added;
}

static bool answer(job *self) {
    kl_exchange *exchange = self->exchange;
    klynge_result *result = NULL;
    double start = kl_now_ms();
    klynge_on_label(exchange->context, kl_label_filter_of(&self->labeller), &self->labeller);
    bool found = add_documents(self) &&
                 kl_check_status(exchange, klynge_run(exchange->context, &result)) &&
                 exchange->error.status == KLYNGE_OK;
    klynge_on_label(exchange->context, NULL, NULL);
    double end = kl_now_ms();
    if (found) {
        kl_buffer *out = &exchange->out;
        kl_put_string(out, "{\"clusters\":");
        kl_put_carrot2_clusters(out, &self->labeller, result->clusters, result->cluster_count);
        if (is_on(exchange, "serviceInfo"))
            kl_put_format(out,
                          ",\"serviceInfo\":{\"clusteringTimeMillis\":%.0f,"
                          "\"requestHandlingTimeMillis\":%.0f}",
                          end - start, kl_now_ms() - exchange->work_start_ms);
        kl_put_string(out, "}");
    }
    klynge_result_free(result);
    return found && indent_if_asked(exchange);
}

bool kl_carrot2_cluster(kl_exchange *exchange) {
    job self = {.exchange = exchange, .labeller = {.exchange = exchange, .plan = &self.plan}};
    bool done = read_request(&self) && choose_algorithm(&self) && choose_language(&self) &&
                kl_read_dictionaries(&self.labeller, &self.settings) &&
                kl_use_settings(exchange, &self.settings) &&
                kl_stop_matching_words(&self.labeller, self.documents) && answer(&self);
    kl_labeller_free(&self.labeller);
    kl_setting_list_free(&self.settings);
    json_object_put(self.request);
    return done;
}

static void put_name(kl_buffer *out, json_object *template, const char *key) {
    const char *name = name_at(template, key);
    kl_put_format(out, "\"%s\":%s", key, name ? "" : "null");
    if (name)
        kl_put_json_string(out, kl_text_of(name));
}

bool kl_carrot2_list(kl_exchange *exchange) {
    kl_buffer *out = &exchange->out;
    kl_put_string(out, "{\"algorithms\":");
    kl_put_carrot2_algorithms(out);
    kl_put_string(out, ",\"templates\":{");
    size_t count = 0;
    json_object_object_foreach(exchange->server->templates, name, template) {
        kl_put(out, ",", count++ > 0);
        kl_put_json_string(out, kl_text_of(name));
        kl_put_string(out, ":{");
        put_name(out, template, "language");
        kl_put_string(out, ",");
        put_name(out, template, "algorithm");
        kl_put_string(out, "}");
    }
    kl_put_string(out, "}}");
    return indent_if_asked(exchange);
}
