/* klynge search */
#include <json-c/json.h>
#include <malloc.h>

#include "answering.h"
#include "index/request.h"
#include "input/stream.h"

enum { KEPT_MEMORY = 32 << 20 };

typedef struct {
    const kl_call *call;
    klynge_index *index;
    kl_setting_list settings; /* of the command line */
    kl_buffer out;
} job;

/* With `own`, only the settings that belong to the search. */
static bool copy_settings(job *self, const kl_setting_list *from, bool own, kl_error *error) {
    for (size_t i = 0; i < from->count; i++) {
        const kl_setting *setting = &from->items[i];
        klynge_text name = kl_text_of(setting->name);
        klynge_text value = kl_text_of(kl_name_among(name, "no-cluster") ? "true" : setting->value);
        if ((!own || kl_name_among(name, KL_SEARCH_SETTINGS)) &&
            !kl_add_setting(&self->settings, name, value, setting->place, error))
            return false;
    }
    return true;
}

/* Applies them once, so that wrong usage shows before the index is opened. */
static bool gather_settings(job *self, kl_error *error) {
    const kl_call *call = self->call;
    return copy_settings(self, &call->parameters, false, error) &&
           copy_settings(self, &call->options, true, error) &&
           kl_apply_search_settings(&self->settings, &KL_SEARCH_REQUEST_DEFAULTS, call->context,
                                    error);
}

static bool save_model(const kl_call *call, const klynge_result *result, kl_error *error) {
    const char *path = kl_option_value(call, "save-model");
    return !path || kl_check_call(call, klynge_save_model(call->context, result, path), error);
}

/* `own` holds the settings of one request, which have the last word. */
static bool answer(job *self, const char *query, const kl_setting_list *own, kl_error *error) {
    const kl_call *call = self->call;
    kl_search_request request = KL_SEARCH_REQUEST_DEFAULTS;
    request.scores_as_text =
        kl_option_is(call, "format", "csv") || kl_option_is(call, "format", "html");
    kl_found found = {0};
    klynge_reset(call->context);
    bool answered =
        kl_apply_search_settings(&self->settings, &request, call->context, error) &&
        kl_apply_search_settings(own, &request, call->context, error) &&
        kl_find(call->context, self->index, kl_text_of(query), &request, &found, error) &&
        save_model(call, found.result, error) &&
        kl_write_answer(call, &self->out,
                        &(kl_answer){.result = found.result,
                                     .set = &found.set,
                                     .fields = &found.fields,
                                     .timed = kl_option_value(call, "timings") != NULL,
                                     .ms = found.ms,
                                     .query = query,
                                     .hits = found.hits},
                        error);
    kl_found_free(&found);
    return answered;
}

/* The shell may have cut the query into words. */
static bool answer_arguments(job *self, kl_error *error) {
    kl_buffer query = {0};
    kl_put_string(&query, self->call->arguments[1]);
    for (size_t i = 2; i < self->call->argument_count; i++)
        kl_put_format(&query, " %s", self->call->arguments[i]);
    bool answered = query.failed ? kl_fail_memory(error)
                                 : answer(self, query.items, &(kl_setting_list){0}, error);
    kl_buffer_free(&query);
    return answered;
}

/* A line that is a JSON object is a request, and any other is a query. */
static bool read_request(klynge_text line, kl_place place, kl_setting_list *own, kl_error *error) {
    if (!kl_add_setting(own, kl_text_of("query"), line, place, error))
        return false;
    json_object *request = *line.bytes == '{' ? json_tokener_parse(own->items[0].value) : NULL;
    if (request)
        kl_setting_list_free(own);
    bool read = !request || kl_add_request_settings(own, request, place, error);
    json_object_put(request);
    return read && (kl_last_setting(own, "query") ||
                    kl_fail_at(error, KLYNGE_BAD_INPUT, place, "a request needs \"query\""));
}

static bool answer_line(job *self, klynge_text line, kl_place place, kl_error *error) {
    kl_setting_list own = {0};
    bool answered = read_request(line, place, &own, error) &&
                    answer(self, kl_setting_value(&own, "query"), &own, error) &&
                    kl_deliver_early(self->call, &self->out, error);
    kl_setting_list_free(&own);
    return answered;
}

static bool answer_batch(job *self, const char *path, kl_error *error) {
    /* Otherwise each answer's memory goes back to the system, and the next one waits for pages. */
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY);
    kl_stream stream;
    bool going = kl_stream_open(&stream, path, NULL, error);
    stream.interactive = true;
    for (klynge_text line; going && kl_stream_peek(&stream, 0, &line) && line.length;) {
        going = !kl_trim(line).length || answer_line(self, kl_trim(line), stream.place, error);
        kl_stream_skip(&stream, line);
    }
    kl_stream_close(&stream);
    return error->status == KLYNGE_OK;
}

static bool check_usage(const kl_call *call, bool batch, kl_error *error) {
    if (batch && (!call->argument_count || call->argument_count > 2))
        return kl_fail(error, KLYNGE_BAD_PARAMETER,
                       "search --batch needs DIR, and at most one file");
    if (!batch && call->argument_count < 2)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "search needs DIR QUERY");
    if (kl_option_value(call, "save-model") && kl_option_value(call, "no-cluster"))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--save-model does not go with --no-cluster");
    return kl_check_batch_format(call, error) && kl_check_target(call, "output", error) &&
           kl_check_file_option(call, "save-model", error);
}

static bool run_search(const kl_call *call, kl_error *error) {
    job self = {.call = call};
    bool batch = kl_option_value(call, "batch");
    bool done =
        check_usage(call, batch, error) && gather_settings(&self, error) &&
        kl_check_call(call, klynge_open_index(call->context, call->arguments[0], &self.index),
                      error) &&
        (batch ? answer_batch(&self, call->argument_count > 1 ? call->arguments[1] : "-", error)
               : answer_arguments(&self, error)) &&
        kl_deliver(kl_option_value(call, "output"), &self.out, error);
    klynge_index_free(self.index);
    kl_setting_list_free(&self.settings);
    kl_buffer_free(&self.out);
    return done;
}

static const kl_option options[] = {
    {"top", "N", "the most hits (default 500)"},
    {"match", "all|any", "how many of the words a hit must hold (default all)"},
    {"ranking", "bm25|cosine", "how hits are ordered (default bm25)"},
    {"snippet-length", "N", "in characters; 0 for no snippets (default 320)"},
    {"text", KL_HIT_TEXTS, "what is clustered of each hit (default snippet)"},
    {"no-cluster", NULL, "only list the hits"},
    {"save-model", "FILE", "save the clusters for `klynge assign`"},
    {"format", "text|json|csv|html", "how the answer is written (default text)"},
    {"batch", NULL, "read one query or request a line, and print its JSON answer at once"},
    {"timings", NULL, "show the time from the query to finished clusters"},
    {0},
};

const kl_command kl_search_command = {
    .name = "search",
    .usage = "DIR QUERY",
    .summary = "Searches an index and sorts the hits into named topics.",
    .options = options,
    .takes_parameters = true,
    .run = run_search,
};
