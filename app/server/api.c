/* /api/cluster and /api/assign */
#include "server/api.h"

#include <microhttpd.h>

#include "base/clock.h"
#include "cluster/model/model.h"
#include "input/options.h"
#include "input/paragraphs.h"
#include "output/answer.h"
#include "output/escape.h"
#include "server/routes.h"
#include "server/work.h"

enum { RECORDS_OVER_BODY = 4, MOST_NOTE_BYTES = 16 << 10 };

bool kl_read_flag(const kl_setting_list *settings, const char *name, bool *flag, kl_error *error) {
    const kl_setting *setting = kl_last_setting(settings, name);
    *flag = setting && (!*setting->value || kl_name_among(kl_text_of(setting->value), "true"));
    return !setting || *flag || kl_name_among(kl_text_of(setting->value), "false") ||
           kl_fail(error, KLYNGE_BAD_PARAMETER, "%s: '%s' is neither true nor false", name,
                   setting->value);
}

bool kl_copy_parameters(const kl_setting_list *from, const char *except, kl_setting_list *to,
                        kl_error *error) {
    for (size_t i = 0; i < from->count; i++) {
        const kl_setting *setting = &from->items[i];
        const klynge_parameter *parameter = klynge_parameter_named(setting->name);
        bool flag =
            parameter ? parameter->type == KLYNGE_FLAG : !strcmp(setting->name, "no-cluster");
        if (!kl_name_among(kl_text_of(setting->name), except) &&
            !kl_add_setting(to, kl_text_of(setting->name),
                            kl_text_of(flag && !*setting->value ? "true" : setting->value),
                            setting->place, error))
            return false;
    }
    return true;
}

/* A dropped file's faults that do not stop its reading, such as a page that is skipped. */
static void keep_note(void *user, const char *message) {
    kl_buffer *notes = &((kl_exchange *)user)->notes;
    if (notes->count > MOST_NOTE_BYTES)
        return;
    kl_put(notes, ",", notes->count > 0);
    kl_put_json_string(notes, kl_text_of(message));
    if (notes->count > MOST_NOTE_BYTES)
        kl_put_string(notes, ",\"further notes are left out; the command prints them all\"");
}

/* Reopens the answer's object for them. */
static void add_notes(kl_buffer *out, const kl_buffer *notes) {
    out->failed |= notes->failed;
    if (!notes->count || out->failed)
        return;
    out->count -= strlen("}\n");
    kl_put_format(out, ",\"notes\":[%s]}\n", notes->items);
}

static bool read_file(kl_exchange *exchange, const char *name, bool assigns, kl_set *set) {
    kl_reader reader = {.threads = kl_granted_threads(exchange),
                        .most_size = RECORDS_OVER_BODY * exchange->server->limits.bytes,
                        .note = keep_note,
                        .progress = kl_watch_work,
                        .user = exchange};
    klynge_text bytes = {exchange->body.items, exchange->body.count};
    if (!kl_set_up_reader(&exchange->arguments, &reader, &exchange->error))
        return false;
    if (!assigns)
        kl_split_lone_document(&reader, name);
    return kl_read_bytes(&reader, *name ? name : "request", bytes, set, &exchange->error) &&
           kl_may_go_on(exchange);
}

bool kl_open_body(kl_exchange *exchange, kl_json *json) {
    klynge_text text;
    if (!kl_body_as_text(exchange, &text, &exchange->error) ||
        !kl_json_open(json, &exchange->error))
        return false;
    kl_json_start(json, text, (kl_place){"request", 1});
    return true;
}

static bool read_request(kl_exchange *exchange, kl_set *set) {
    kl_json json = {0};
    bool read = kl_open_body(exchange, &json) && kl_json_read_request(&json, set);
    if (read && kl_json_warning(&json))
        keep_note(exchange, kl_json_warning(&json));
    kl_json_close(&json);
    return read;
}

/* The query string's parameters follow the body's, and so outrank them. */
static bool read_set(kl_exchange *exchange, bool assigns, kl_set *set) {
    const char *name = kl_setting_value(&exchange->arguments, "name");
    return (name ? read_file(exchange, name, assigns, set) : read_request(exchange, set)) &&
           kl_check_document_count(exchange, set->records.count) &&
           kl_copy_parameters(&exchange->arguments, "name|documents|timings|" KL_READER_SETTINGS,
                              &set->settings, &exchange->error) &&
           kl_use_settings(exchange, &set->settings);
}

static bool answer_set(kl_exchange *exchange, const kl_set *set, const klynge_model *model) {
    kl_error *error = &exchange->error;
    klynge_context *context = exchange->context;
    kl_fields fields = {0};
    klynge_result *result = NULL;
    kl_answer answer = {
        .set = set, .fields = &fields, .query = kl_setting_value(&set->settings, "query")};
    double start = kl_now_ms();
    kl_read_for_model(context, model);
    bool done =
        kl_read_flag(&exchange->arguments, "timings", &answer.timed, error) &&
        kl_read_flag(&exchange->arguments, "documents", &answer.with_documents, error) &&
        kl_choose_fields(set, kl_last_setting(&set->settings, "fields"), NULL, &fields, error) &&
        kl_add_records(context, set, &fields, error) &&
        kl_check_status(exchange, model ? klynge_assign(context, model, &result)
                                        : klynge_run(context, &result));
    answer.ms = kl_now_ms() - start;
    answer.result = result;
    if (done)
        kl_write_json(&exchange->out, &answer);
    klynge_result_free(result);
    kl_fields_free(&fields);
    return done;
}

static bool answer_body(kl_exchange *exchange, const klynge_model *model) {
    kl_set set = {0};
    bool done = read_set(exchange, model != NULL, &set) && answer_set(exchange, &set, model);
    if (done)
        add_notes(&exchange->out, &exchange->notes);
    kl_buffer_free(&exchange->notes);
    kl_set_free(&set);
    return done;
}

bool kl_api_cluster(kl_exchange *exchange) {
    return answer_body(exchange, NULL);
}

bool kl_api_assign(kl_exchange *exchange) {
    const klynge_model *model = exchange->server->model;
    return model ? answer_body(exchange, model)
                 : kl_refuse(exchange, MHD_HTTP_NOT_FOUND, "this server has no model (--model)");
}
