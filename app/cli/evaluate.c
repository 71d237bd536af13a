/* klynge evaluate: a row of mean scores for each algorithm, sweep value or saved answer. */
#include <math.h>
#include <stdlib.h>

#include "console.h"
#include "evaluate_plan.h"
#include "output/scores.h"

typedef struct {
    const kl_call *call;
    kl_plan plan;
    kl_judged_sets judged;
    kl_score_table table;
    kl_arena arena;
} evaluation;

/* One row in the making. */
typedef struct {
    const kl_setting *algorithm, *step; /* `step` is NULL without a sweep */
    klynge_context *context;
    kl_score_row row;
    size_t set_count;
} trial;

static bool add_scores(const evaluation *self, trial *one, size_t set, kl_saved_answer answer,
                       kl_error *error) {
    const kl_setting *query =
        kl_setting_for(&self->plan.truth, &self->judged.sets.items[set], "query");
    kl_clustering clustering = {answer.clusters, answer.count, query ? query->value : "",
                                self->plan.pool_after};
    double figures[KL_FIGURE_COUNT] = {[KL_MS] = answer.ms};
    if (!kl_score(&self->judged.truths[set], &clustering, figures))
        return kl_fail_memory(error);
    for (size_t f = 0; f < KL_FIGURE_COUNT; f++)
        one->row.figures[f] += figures[f];
    one->set_count++;
    return true;
}

static bool add_row(evaluation *self, trial *one, kl_error *error) {
    for (size_t f = 0; f < KL_FIGURE_COUNT; f++)
        one->row.figures[f] = one->row.refusal ? NAN : one->row.figures[f] / (double)one->set_count;
    return KL_PUSH(&self->table.rows, one->row) || kl_fail_memory(error);
}

static bool score_saved(evaluation *self, const char *path, kl_error *error) {
    const kl_saved_answer *answers = kl_read_answers(path, &self->judged.sets, &self->arena, error);
    trial one = {.row.algorithm = path};
    bool scored = answers != NULL;
    for (size_t set = 0; scored && set < self->judged.sets.count; set++)
        if (self->judged.truths[set].topics.count)
            scored = add_scores(self, &one, set, answers[set], error);
    return scored && add_row(self, &one, error);
}

static bool check(const trial *one, klynge_status status, kl_error *error) {
    return status == KLYNGE_OK || kl_fail(error, status, "%s", klynge_message(one->context));
}

static bool set_parameter(const trial *one, const kl_setting *setting, kl_error *error) {
    return !setting || check(one, klynge_set(one->context, setting->name, setting->value), error);
}

static bool set_parameters(const evaluation *self, const trial *one, const kl_set *set,
                           kl_error *error) {
    klynge_reset(one->context);
    return kl_apply_settings(&set->settings, one->context, error) &&
           kl_apply_settings(&self->call->parameters, one->context, error) &&
           set_parameter(one, one->algorithm, error) && set_parameter(one, one->step, error);
}

static bool cluster(const evaluation *self, const trial *one, const kl_set *set,
                    klynge_result **result, kl_error *error) {
    const kl_truth_source *truth = &self->plan.truth;
    kl_fields fields;
    bool done =
        kl_choose_fields(set, kl_setting_for(truth, set, "fields"), truth->field, &fields, error) &&
        kl_add_records(one->context, set, &fields, error) &&
        check(one, klynge_run(one->context, result), error);
    kl_fields_free(&fields);
    return done;
}

static bool score_set(const evaluation *self, trial *one, size_t index, kl_error *error) {
    const kl_set *set = &self->judged.sets.items[index];
    klynge_result *result = NULL;
    double best_ms = INFINITY;
    bool done = set_parameters(self, one, set, error);
    for (size_t run = 0; done && run < self->plan.runs; run++) {
        klynge_result_free(result);
        result = NULL;
        klynge_clear(one->context);
        double start = kl_now_ms();
        done = cluster(self, one, set, &result, error);
        best_ms = fmin(best_ms, kl_now_ms() - start);
    }
    if (done && result)
        done =
            add_scores(self, one, index,
                       (kl_saved_answer){result->clusters, result->cluster_count, best_ms}, error);
    klynge_result_free(result);
    return done;
}

/* Each row has a context of its own, so that none is timed on caches that another filled. */
static bool score_algorithm(evaluation *self, const kl_setting *algorithm, const kl_setting *step,
                            kl_error *error) {
    trial one = {.algorithm = algorithm, .step = step, .context = klynge_new()};
    one.row = (kl_score_row){.algorithm = algorithm->value, .value = step ? step->value : NULL};
    size_t sets = self->judged.sets.count;
    double rows = (double)(self->plan.algorithms.count * self->table.step_count);
    bool scored = one.context || kl_fail_memory(error);
    for (size_t set = 0; scored && set < sets; set++) {
        double done = (double)self->table.rows.count + (double)set / (double)sets;
        kl_show_progress(NULL, algorithm->value, done / rows);
        if (self->judged.truths[set].topics.count)
            scored = score_set(self, &one, set, error);
    }
    klynge_free(one.context);
    if (error->status == KLYNGE_TOO_LARGE && rows > 1) {
        one.row.refusal = kl_arena_string(&self->arena, error->message, strlen(error->message));
        kl_error_clear(error);
        scored = one.row.refusal || kl_fail_memory(error);
    }
    return scored && add_row(self, &one, error);
}

static bool fill_table(evaluation *self, kl_error *error) {
    const kl_setting_list *options = &self->call->options;
    const kl_setting_list *sweep = &self->plan.sweep;
    self->table.parameter = sweep->count ? sweep->items[0].name : NULL;
    self->table.step_count = KL_MAX(sweep->count, 1);
    for (size_t a = 0; a < self->plan.algorithms.count; a++)
        for (size_t step = 0; step < self->table.step_count; step++)
            if (!score_algorithm(self, &self->plan.algorithms.items[a],
                                 sweep->count ? &sweep->items[step] : NULL, error))
                return false;
    for (size_t i = 0; i < options->count; i++)
        if (!strcmp(options->items[i].name, "answers") &&
            !score_saved(self, options->items[i].value, error))
            return false;
    return true;
}

static bool deliver(const evaluation *self, kl_error *error) {
    const char *plot = kl_option_value(self->call, "plot");
    kl_buffer table = {0};
    kl_buffer picture = {0};
    if (kl_option_is(self->call, "format", "json"))
        kl_write_scores_json(&table, &self->table);
    else if (kl_option_is(self->call, "format", "csv"))
        kl_write_scores_csv(&table, &self->table);
    else
        kl_write_scores_text(&table, &self->table);
    if (plot)
        kl_write_sweep_svg(&picture, &self->table, self->plan.plotted);
    bool delivered = kl_deliver(kl_option_value(self->call, "output"), &table, error) &&
                     (!plot || kl_deliver(plot, &picture, error));
    kl_buffer_free(&table);
    kl_buffer_free(&picture);
    return delivered;
}

static bool run(const kl_call *call, kl_error *error) {
    evaluation self = {.call = call};
    bool done = kl_make_plan(call, &self.plan, error) &&
                kl_read_judged(&call->reader, call->arguments, call->argument_count,
                               &self.plan.truth, &self.judged, error) &&
                fill_table(&self, error) && deliver(&self, error);
    kl_plan_free(&self.plan);
    kl_judged_sets_free(&self.judged);
    free(self.table.rows.items);
    kl_arena_free(&self.arena);
    return done;
}

static const kl_option options[] = {
    {"topics", "FIELD", "The field of true topics, which is never clustered. Default: topics."},
    {"phrases", "FILE", "True topics as phrases, one a line: each has the documents that hold it."},
    {"algorithms", "A,B", "The algorithms to compare. Default: all."},
    {"answers", "FILE", "Scores saved JSON answers, one for each set; repeatable."},
    {"sweep", "NAME=VALUES", "Tries values of one parameter: A,B,C or FROM:TO:STEP."},
    {"plot", "FILE", "Draws the sweep as SVG."},
    {"measure", "NAME", "The column to draw. Default: ari."},
    {"pool", "N", "Scores the documents outside the first N clusters as one group."},
    {"runs", "N", "Takes the best time of N runs. Default: 1."},
    {"format", "text|json|csv", "Default: text."},
    {0},
};

const kl_command kl_evaluate_command = {
    .name = "evaluate",
    .usage = "SOURCE...",
    .summary = "Scores and times algorithms against true topics.",
    .options = options,
    .reads_documents = true,
    .run = run,
};
