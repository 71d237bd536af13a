/* klynge cluster, and klynge assign, which differs only in where the clusters come from. */
#include "answering.h"
#include "cluster/context.h"
#include "cluster/model/model.h"
#include "input/paragraphs.h"

typedef struct {
    const kl_call *call;
    const klynge_model *model; /* NULL to cluster */
    bool batch;
    kl_buffer out;
} job;

static bool check_for_team(const kl_call *call, kl_error *error) {
    return !call->team || kl_works_in_teams(call->context) ||
           kl_fail(
               error, KLYNGE_BAD_PARAMETER,
               "only auto, stc and kmeans run on several ranks; `klynge cluster` has the others");
}

/* In a batch the options are defaults for each request. Otherwise they have the last word. */
static bool set_parameters(const job *self, const kl_set *set, kl_error *error) {
    const kl_call *call = self->call;
    const kl_setting_list *weaker = self->batch ? &call->parameters : &set->settings;
    const kl_setting_list *stronger = self->batch ? &set->settings : &call->parameters;
    klynge_reset(call->context);
    return kl_apply_settings(weaker, call->context, error) &&
           kl_apply_settings(stronger, call->context, error) && check_for_team(call, error) &&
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

static bool save_model(const kl_call *call, const char *path, const klynge_result *result,
                       kl_error *error) {
    kl_buffer bytes = {0};
    bool saved = kl_check_call(call, kl_encode_model(call->context, result, &bytes), error) &&
                 kl_deliver(strcmp(path, "-") != 0 ? path : "./-", &bytes, error);
    kl_buffer_free(&bytes);
    return saved;
}

static bool save_files(const kl_call *call, const klynge_result *result, kl_error *error) {
    const char *model = kl_option_value(call, "save-model");
    const char *dendrogram = kl_option_value(call, "dendrogram");
    return (!model || save_model(call, model, result, error)) &&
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
static void note_if_blank(const job *self, const kl_intake *intake) {
    const kl_survey *survey = &intake->survey;
    if (survey->record_count == 1 && !self->model)
        kl_note(&self->call->reader, "the input was read as one document, and topics need several");
    for (size_t field = 0; survey->cell_count && field < survey->profiles.count; field++)
        if (intake->fields.roles[field] == KL_ROLE_TEXT && survey->profiles.items[field].bytes)
            return;
    kl_note(&self->call->reader, "the input holds no %s",
            survey->record_count ? "text" : "documents");
}

static bool answer_line(void *user, const kl_set *request, kl_error *error) {
    job *self = user;
    const kl_call *call = self->call;
    const kl_setting *named = kl_last_setting(&request->settings, "fields");
    klynge_clear(call->context);
    if (!set_parameters(self, request, error))
        return false;
    kl_fields fields;
    klynge_result *result = NULL;
    double start = kl_now_ms();
    bool answered =
        kl_choose_fields(request, named ? named : kl_last_setting(&call->parameters, "fields"),
                         NULL, &fields, error) &&
        kl_add_records(call->context, request, &fields, error) &&
        find_clusters(self, request, &result, error);
    kl_answer answer = {result, request, &fields, kl_option_value(call, "timings") != NULL,
                        .ms = kl_now_ms() - start};
    answered = answered && kl_write_answer(call, &self->out, &answer, error) &&
               kl_deliver_early(call, &self->out, error);
    klynge_result_free(result);
    kl_fields_free(&fields);
    return answered;
}

static bool answer_batches(job *self, char *const *paths, size_t count, kl_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!kl_read_batch(&self->call->reader, paths[i], answer_line, self, error))
            return false;
    return true;
}

static bool answer_intake(job *self, kl_intake *intake, kl_error *error) {
    const kl_call *call = self->call;
    klynge_result *result = NULL;
    call->context->team = call->team;
    call->context->document_numbers = intake->own.numbers.items;
    double start = kl_now_ms();
    if (!find_clusters(self, &intake->whole, &result, error))
        return false;
    kl_answer answer = {.result = result,
                        .fields = &intake->fields,
                        .timed = kl_option_value(call, "timings") != NULL,
                        .ms = intake->ms + kl_now_ms() - start,
                        .query = query_of(self, &intake->whole)};
    if (!kl_own_rank(call->team))
        note_if_blank(self, intake);
    bool answered =
        save_files(call, result, error) && kl_write_intake(call, &self->out, answer, intake, error);
    klynge_result_free(result);
    return answered;
}

static bool answer_sources(job *self, char *const *paths, size_t count, kl_error *error) {
    const kl_call *call = self->call;
    kl_reader reader = call->reader;
    reader.note = kl_own_rank(call->team) ? NULL : reader.note;
    if (count == 1 && !self->model)
        kl_split_lone_document(&reader, *paths);
    reader.note = call->reader.note;
    kl_intake intake = {&reader, call->context, kl_last_setting(&call->parameters, "fields"),
                        kl_shown_of_records(call), .team = call->team};
    bool answered = kl_take_in(&intake, paths, count, error) &&
                    set_parameters(self, &intake.whole, error) &&
                    answer_intake(self, &intake, error);
    kl_intake_free(&intake);
    return answered;
}

static bool run(const kl_call *call, const klynge_model *model, kl_error *error) {
    job self = {.call = call, .model = model, .batch = kl_option_value(call, "batch") != NULL};
    if (!kl_check_batch_format(call, error) || !check_for_team(call, error))
        return false;
    if (kl_option_value(call, "progress"))
        kl_log_progress();
    kl_read_for_model(call->context, model);
    char *const *paths = call->arguments + (model ? 1 : 0);
    size_t count = call->argument_count - (model ? 1 : 0);
    bool done =
        (self.batch ? answer_batches : answer_sources)(&self, paths, count, error) &&
        (kl_own_rank(call->team) || kl_deliver(kl_option_value(call, "output"), &self.out, error));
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

/* klynge assign takes all but the first two, and klynge-mpi all but the first three. */
static const kl_option options[] = {
    {"save-model", "FILE", "save the clusters for `klynge assign`"},
    {"dendrogram", "FILE", "save agglomerative's merges as SciPy's linkage matrix"},
    {"batch", NULL, "read one request a line, and print its JSON answer at once"},
    {"format", "text|json|csv|html", "how the answer is written (default text)"},
    {"progress", NULL, "log the stage and its time left, also where no terminal shows them"},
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

const kl_command kl_team_cluster_command = {
    .name = "cluster",
    .usage = "SOURCE...",
    .summary = "Sorts documents into named topics, with auto, stc or kmeans.",
    .options = options + 3,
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
