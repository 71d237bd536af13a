#include "evaluate_plan.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "console.h"
#include "output/scores.h"

enum { MOST_STEPS = 1000, MOST_COUNT = 1000000, LONGEST_NAME = 100 };

/* Takes what comes before `separator` off `rest`, as a string in `room`; "" if it does not fit. */
static const char *take_string(klynge_text *rest, char separator, char room[LONGEST_NAME]) {
    klynge_text part = kl_take_until(rest, separator);
    snprintf(room, LONGEST_NAME, "%.*s", part.length < LONGEST_NAME ? (int)part.length : 0,
             part.bytes);
    return room;
}

static bool add_each(kl_setting_list *settings, const char *name, klynge_text values,
                     char separator, kl_error *error) {
    do {
        klynge_text value = kl_trim(kl_take_until(&values, separator));
        if (!kl_add_setting(settings, kl_text_of(name), value, (kl_place){0}, error))
            return false;
    } while (values.length);
    return true;
}

static bool add_range(kl_setting_list *sweep, const char *name, klynge_text range,
                      kl_error *error) {
    char room[LONGEST_NAME];
    double from = 0;
    double to = 0;
    double step = 1;
    bool parsed = kl_parse_real(take_string(&range, ':', room), &from) &&
                  kl_parse_real(take_string(&range, ':', room), &to) &&
                  (!range.length || kl_parse_real(range.bytes, &step));
    /* Rounding must not lose the last step: (0.3 - 0.1) / 0.1 is just under 2. */
    double last = floor((to - from) / step + 1e-9);
    if (!parsed || step <= 0 || to < from || last >= MOST_STEPS)
        return kl_fail(error, KLYNGE_BAD_PARAMETER,
                       "--sweep: a range is FROM:TO:STEP, rising in at most %d steps", MOST_STEPS);
    for (int i = 0; i <= (int)last; i++) {
        snprintf(room, sizeof room, "%.12g", from + i * step);
        if (!kl_add_setting(sweep, kl_text_of(name), kl_text_of(room), (kl_place){0}, error))
            return false;
    }
    return true;
}

static bool plan_sweep(const char *option, kl_setting_list *sweep, kl_error *error) {
    char name[LONGEST_NAME];
    klynge_text values = kl_text_of(option);
    const klynge_parameter *parameter = klynge_parameter_named(take_string(&values, '=', name));
    if (!parameter)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--sweep: unknown parameter \"%s\"", name);
    if (!strcmp(parameter->name, "algorithm"))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--algorithms, not --sweep, picks algorithms");
    if (!values.length && parameter->type == KLYNGE_CHOICE)
        return add_each(sweep, parameter->name, kl_text_of(parameter->choices), '|', error);
    if (!values.length && parameter->type == KLYNGE_FLAG)
        return add_each(sweep, parameter->name, kl_text_of("false|true"), '|', error);
    if (!values.length)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--sweep takes %s=A,B,C or %s=FROM:TO:STEP",
                       name, name);
    bool numeric = parameter->type == KLYNGE_INTEGER || parameter->type == KLYNGE_REAL;
    return numeric && strchr(values.bytes, ':')
               ? add_range(sweep, parameter->name, values, error)
               : add_each(sweep, parameter->name, values, ',', error);
}

/* Unless some are named: all, or the one that owns the swept parameter. */
static bool plan_algorithms(const kl_call *call, kl_plan *plan, kl_error *error) {
    for (size_t i = 0; i < call->parameters.count; i++) {
        const kl_setting *given = &call->parameters.items[i];
        if (!strcmp(given->name, "algorithm") &&
            !add_each(&plan->algorithms, "algorithm", kl_text_of(given->value), ',', error))
            return false;
    }
    const char *listed = kl_option_value(call, "algorithms");
    if (listed)
        return add_each(&plan->algorithms, "algorithm", kl_text_of(listed), ',', error);
    if (plan->algorithms.count || kl_option_value(call, "answers"))
        return true;
    klynge_text all = kl_text_of(klynge_parameter_named("algorithm")->choices);
    klynge_text swept = kl_text_of(plan->sweep.count ? plan->sweep.items[0].name : "");
    klynge_text owner = kl_take_until(&swept, '.');
    bool owned = kl_name_among(owner, all.bytes);
    return add_each(&plan->algorithms, "algorithm", owned ? owner : all, '|', error);
}

static bool plan_plotted(const char *name, size_t *figure, kl_error *error) {
    for (*figure = 0; *figure < KL_FIGURE_COUNT; ++*figure)
        if (!strcmp(kl_figures[*figure].name, name))
            return true;
    return kl_fail(error, KLYNGE_BAD_PARAMETER,
                   "--measure takes a column of the table, such as nmi or ms, not \"%s\"", name);
}

static bool plan_count(const kl_call *call, const char *option, size_t *count, kl_error *error) {
    double value = (double)*count;
    if (!kl_option_number(call, option, (kl_option_range){1, MOST_COUNT, true}, &value, error))
        return false;
    *count = (size_t)value;
    return true;
}

static bool check_pairs(const kl_call *call, kl_error *error) {
    static const struct {
        const char *option, *other;
        bool needed;
    } pairs[] = {{"topics", "phrases", false},
                 {"sweep", "answers", false},
                 {"plot", "sweep", true},
                 {"measure", "plot", true}};
    for (size_t i = 0; i < KL_COUNT(pairs); i++)
        if (kl_option_value(call, pairs[i].option) &&
            pairs[i].needed == !kl_option_value(call, pairs[i].other))
            return kl_fail(error, KLYNGE_BAD_PARAMETER, "--%s %s --%s", pairs[i].option,
                           pairs[i].needed ? "needs" : "does not go with", pairs[i].other);
    return true;
}

/* What is written must replace neither a source, nor the answers or phrases, nor each other. */
static bool check_targets(const kl_call *call, kl_error *error) {
    const char *plot = kl_option_value(call, "plot");
    const char *output = kl_option_value(call, "output");
    if (plot && !strcmp(plot, output ? output : "-"))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--plot needs a file of its own");
    for (size_t i = 0; i < call->options.count; i++) {
        const kl_setting *option = &call->options.items[i];
        char *path = (char *)option->value;
        kl_call reading = {.arguments = &path, .argument_count = 1, .options = call->options};
        if (kl_name_among(kl_text_of(option->name), "answers|phrases") &&
            !(kl_check_target(&reading, "output", error) &&
              kl_check_target(&reading, "plot", error)))
            return false;
    }
    return kl_check_target(call, "plot", error);
}

bool kl_make_plan(const kl_call *call, kl_plan *plan, kl_error *error) {
    const char *sweep = kl_option_value(call, "sweep");
    const char *measure = kl_option_value(call, "measure");
    *plan = (kl_plan){.truth = {kl_option_value(call, "topics"), kl_option_value(call, "phrases"),
                                &call->parameters},
                      .plotted = KL_ARI,
                      .runs = 1};
    if (!plan->truth.field && !plan->truth.phrases)
        plan->truth.field = "topics";
    return check_pairs(call, error) && check_targets(call, error) &&
           (!sweep || plan_sweep(sweep, &plan->sweep, error)) &&
           plan_algorithms(call, plan, error) &&
           kl_apply_settings(&plan->sweep, call->context, error) &&
           kl_apply_settings(&plan->algorithms, call->context, error) &&
           (!measure || plan_plotted(measure, &plan->plotted, error)) &&
           plan_count(call, "runs", &plan->runs, error) &&
           plan_count(call, "pool", &plan->pool_after, error);
}

void kl_plan_free(kl_plan *plan) {
    kl_setting_list_free(&plan->algorithms);
    kl_setting_list_free(&plan->sweep);
}
