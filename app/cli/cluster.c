/* klynge cluster, and klynge assign, which differs only in where the clusters come from. */
#include "answering.h"
#include "cluster/model/model.h"
#include "input/paragraphs.h"

typedef struct {
    const kl_call *call;
    const klynge_model *model; /* NULL to cluster */
    bool batch;
    kl_buffer out;
} job;

/* In a batch the options are defaults for each request. Otherwise they have the last word. */
static bool set_parameters(const job *self, const kl_set *set, const kl_setting **fields,
                           kl_error *error) {
    const kl_call *call = self->call;
    const kl_setting_list *weaker = self->batch ? &call->parameters : &set->settings;
    const kl_setting_list *stronger = self->batch ? &set->settings : &call->parameters;
    *fields = kl_last_setting(stronger, "fields");
    if (!*fields)
        *fields = kl_last_setting(weaker, "fields");
    klynge_clear(call->context);
    klynge_reset(call->context);
    kl_read_for_model(call->context, self->model);
    return kl_apply_settings(weaker, call->context, error) &&
           kl_apply_settings(stronger, call->context, error) &&
           (!kl_option_value(call, "dendrogram") ||
            kl_check_call(self->call, klynge_set(call->context, "agglomerative.dendrogram", "true"),
                          error));
}

static bool find_clusters(const job *self, const kl_set *set, klynge_result **result,
                          kl_error *error) {
    klynge_context *context = self->call->context;
    klynge_status status =
        self->model ? klynge_assign(context, self->model, result) : klynge_run(context, result);
    if (status != KLYNGE_OK && (self->batch || set->settings.count) && set->place.source)
        return kl_fail_at(error, KLYNGE_BAD_INPUT, set->place, "%s", klynge_message(context));
    return kl_check_call(self->call, status, error);
}

static bool save_dendrogram(const char *path, const klynge_result *result, kl_error *error) {
    kl_buffer rows = {0};
    kl_write_linkage(&rows, result);
    bool saved = kl_deliver(path, &rows, error);
    kl_buffer_free(&rows);
    return saved;
}

static bool save_files(const job *self, const klynge_result *result, kl_error *error) {
    const char *model = kl_option_value(self->call, "save-model");
    const char *dendrogram = kl_option_value(self->call, "dendrogram");
    return (!model ||
            kl_check_call(self->call, klynge_save_model(self->call->context, result, model),
                          error)) &&
           (!dendrogram || save_dendrogram(dendrogram, result, error));
}

/* Outside a batch, where the options have the last word. */
static const char *query_of(const job *self, const kl_set *set) {
    const kl_setting *query = kl_last_setting(&self->call->parameters, "query");
    if (!query)
        query = kl_last_setting(&set->settings, "query");
    return query ? query->value : NULL;
}

/* A failed export looks like this, and its empty answer is easily overlooked. */
static void note_if_blank(const job *self, const kl_set *set, const kl_fields *fields) {
    if (set->records.count == 1 && !self->model)
        kl_note(&self->call->reader, "the input was read as one document, and topics need several");
    for (size_t record = 0; record < set->records.count; record++)
        if (kl_record_title(set, fields, record).length)
            return;
    kl_note(&self->call->reader, "the input holds no %s",
            set->records.count ? "text" : "documents");
}

static bool answer_set(job *self, const kl_set *set, kl_error *error) {
    const kl_setting *named = NULL;
    if (!set_parameters(self, set, &named, error))
        return false;
    kl_fields fields;
    klynge_result *result = NULL;
    double start = kl_now_ms();
    bool found = kl_choose_fields(set, named, NULL, &fields, error) &&
                 kl_add_records(self->call->context, set, &fields, error) &&
                 find_clusters(self, set, &result, error);
    double ms = kl_now_ms() - start;
    if (found && !self->batch)
        note_if_blank(self, set, &fields);
    kl_answer answer = {.result = result,
                        .set = set,
                        .fields = &fields,
                        .timed = kl_option_value(self->call, "timings") != NULL,
                        .ms = ms,
                        .query = query_of(self, set)};
    bool answered = found && save_files(self, result, error) &&
                    kl_write_answer(self->call, &self->out, &answer, error);
    klynge_result_free(result);
    kl_fields_free(&fields);
    return answered;
}

static bool answer_line(void *user, const kl_set *request, kl_error *error) {
    job *self = user;
    return answer_set(self, request, error) && kl_deliver_early(self->call, &self->out, error);
}

static bool answer_sources(job *self, char *const *paths, size_t count, kl_error *error) {
    const kl_reader *reader = &self->call->reader;
    if (self->batch) {
        for (size_t i = 0; i < count; i++)
            if (!kl_read_batch(reader, paths[i], answer_line, self, error))
                return false;
        return true;
    }
    kl_set set = {0};
    kl_reader own = *reader;
    if (count == 1 && !self->model)
        kl_split_lone_document(&own, *paths);
    bool answered = kl_read_set(&own, paths, count, &set, error) && answer_set(self, &set, error);
    kl_set_free(&set);
    return answered;
}

static bool run(const kl_call *call, const klynge_model *model, kl_error *error) {
    job self = {.call = call, .model = model, .batch = kl_option_value(call, "batch") != NULL};
    if (!kl_check_batch_format(call, error))
        return false;
    size_t first = model ? 1 : 0;
    bool done =
        answer_sources(&self, call->arguments + first, call->argument_count - first, error) &&
        kl_deliver(kl_option_value(call, "output"), &self.out, error);
    kl_buffer_free(&self.out);
    return done;
}

static bool run_cluster(const kl_call *call, kl_error *error) {
    if (kl_option_value(call, "dendrogram")) {
        const kl_setting *algorithm = kl_last_setting(&call->parameters, "algorithm");
        if (!algorithm || !kl_name_among(kl_text_of(algorithm->value), "agglomerative"))
            return kl_fail(error, KLYNGE_BAD_PARAMETER,
                           "--dendrogram needs --algorithm agglomerative");
    }
    return kl_check_file_option(call, "save-model", error) &&
           kl_check_file_option(call, "dendrogram", error) && run(call, NULL, error);
}

static bool run_assign(const kl_call *call, kl_error *error) {
    klynge_model *model = NULL;
    klynge_status status = klynge_load_model(call->context, call->arguments[0], &model);
    bool done = kl_check_call(call, status, error) && run(call, model, error);
    klynge_model_free(model);
    return done;
}

/* klynge assign takes all but the first two. */
static const kl_option options[] = {
    {"save-model", "FILE", "save the clusters for `klynge assign`"},
    {"dendrogram", "FILE", "save agglomerative's merges as SciPy's linkage matrix"},
    {"format", "text|json|csv|html", "how the answer is written (default text)"},
    {"batch", NULL, "read one request a line, and print its JSON answer at once"},
    {"timings", NULL, "show the time from raw text to finished clusters"},
    {0},
};

const kl_command kl_cluster_command = {
    .name = "cluster",
    .usage = "SOURCE...",
    .summary = "Sorts documents into named topics.",
    .options = options,
    .reads_documents = true,
    .run = run_cluster,
};

const kl_command kl_assign_command = {
    .name = "assign",
    .usage = "MODEL SOURCE...",
    .summary = "Places new documents in the topics of a saved model.",
    .options = options + 2,
    .reads_documents = true,
    .leading_arguments = 1,
    .parameters = "assign-all|threads",
    .run = run_assign,
};
