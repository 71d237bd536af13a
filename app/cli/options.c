/* The command line: getopt_long() over a command's options and the parameter table. */
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"
#include "command.h"
#include "console.h"
#include "input/intake/packing.h"

enum { FIRST_OPTION = 256 }; /* getopt_long() returns this plus an option's index */

static const kl_place command_line = {0};

static const kl_option steering_options[] = {
    {"set", "NAME=VALUE", "any parameter that `klynge parameters` lists (repeatable)"},
    {"parameters", "FILE", "parameters, as a JSON object"},
    {0},
};

static const kl_option common_options[] = {
    {"help", NULL, "show this page"},
    {"output", "FILE", "write to a file, whole or not at all"},
    {0},
};

static bool add_options(kl_option_list *list, const kl_option *options) {
    for (; options && options->name; options++)
        if (!KL_PUSH(list, *options))
            return false;
    return true;
}

static kl_option option_for(const klynge_parameter *parameter) {
    static const char *const values[] = {
        [KLYNGE_FLAG] = NULL,     [KLYNGE_INTEGER] = "N",   [KLYNGE_REAL] = "NUMBER",
        [KLYNGE_CHOICE] = "NAME", [KLYNGE_STRING] = "TEXT", [KLYNGE_LIST] = "ENTRY",
    };
    if (!strcmp(parameter->name, "stop-words"))
        return (kl_option){parameter->name, "FILE", "further stop words, one a line"};
    return (kl_option){parameter->name, values[parameter->type], parameter->meaning};
}

static bool add_parameter_options(kl_option_list *list, const char *wanted) {
    const klynge_parameter *parameter = NULL;
    for (size_t i = 0; (parameter = klynge_parameter_at(i)); i++) {
        bool listed = wanted ? kl_name_among(kl_text_of(parameter->name), wanted)
                             : !strchr(parameter->name, '.');
        if (listed && !KL_PUSH(list, option_for(parameter)))
            return false;
    }
    return wanted || add_options(list, steering_options);
}

bool kl_list_options(const kl_command *command, kl_option_list *list) {
    if ((command->reads_documents || command->takes_parameters) &&
        !add_parameter_options(list, command->parameters))
        return false;
    if (command->reads_documents && !add_options(list, kl_reader_options))
        return false;
    return add_options(list, command->options) &&
           (command->prints_nothing ? KL_PUSH(list, common_options[0])
                                    : add_options(list, common_options));
}

const char *kl_option_value(const kl_call *call, const char *name) {
    return kl_setting_value(&call->options, name);
}

bool kl_option_is(const kl_call *call, const char *name, const char *value) {
    const char *given = kl_option_value(call, name);
    return given && kl_same_name(kl_text_of(given), kl_text_of(value));
}

bool kl_option_number(const kl_call *call, const char *name, kl_option_range range, double *value,
                      kl_error *error) {
    const char *text = kl_option_value(call, name);
    double given = 0;
    if (!text)
        return true;
    if (!kl_parse_real(text, &given) || given < range.least || given > range.most ||
        (range.whole && given != floor(given)))
        return kl_fail(error, KLYNGE_BAD_PARAMETER,
                       "--%s takes a %snumber from %.15g to %.15g, not \"%s\"", name,
                       range.whole ? "whole " : "", range.least, range.most, text);
    *value = given;
    return true;
}

static bool take_assignment(kl_call *call, const char *assignment, kl_error *error) {
    if (!strchr(assignment, '='))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--set takes NAME=VALUE, not \"%s\"",
                       assignment);
    klynge_text value = kl_text_of(assignment);
    klynge_text name = kl_take_until(&value, '=');
    return kl_add_setting(&call->parameters, name, value, command_line, error);
}

/* `value` is NULL for a flag. */
static bool take_option(kl_call *call, const kl_option *option, const char *value,
                        kl_error *error) {
    klynge_text name = kl_text_of(option->name);
    klynge_text text = kl_text_of(value ? value : "");
    if (!kl_check_choice(option, text.bytes, error) ||
        !kl_add_setting(&call->options, name, text, command_line, error))
        return false;
    if (kl_name_among(name, "set"))
        return take_assignment(call, text.bytes, error);
    if (kl_name_among(name, "parameters"))
        return kl_own_rank(call->team) || kl_read_parameters(text.bytes, &call->parameters, error);
    if (kl_name_among(name, "stop-words"))
        return kl_own_rank(call->team) ||
               kl_read_list(text.bytes, option->name, &call->parameters, error);
    if (kl_name_among(name, "fields") || klynge_parameter_named(option->name))
        return kl_add_setting(&call->parameters, name, value ? text : kl_text_of("true"),
                              command_line, error);
    return true;
}

/* NULL for what getopt_long() returns after a fault. */
static const kl_option *option_coded(const kl_option_list *list, int code) {
    if (code == 'h')
        return &common_options[0];
    size_t index = (size_t)code - FIRST_OPTION;
    return index < list->count ? &list->items[index] : NULL;
}

static bool fail_option(int code, const kl_option_list *list, char **argv, kl_error *error) {
    const kl_option *option = option_coded(list, optopt);
    if (option)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--%s %s", option->name,
                       code == ':' ? "needs a value" : "takes no value");
    if (optopt)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "unknown option -%c", optopt);
    return kl_fail(error, KLYNGE_BAD_PARAMETER, "unknown option %s", argv[optind - 1]);
}

static bool take_options(kl_call *call, const kl_option_list *list, int argc, char **argv,
                         kl_error *error) {
    struct option *table = calloc(list->count + 1, sizeof *table);
    if (!table)
        return kl_fail_memory(error);
    for (size_t i = 0; i < list->count; i++) {
        const kl_option *option = &list->items[i];
        int flag_form = klynge_parameter_named(option->name) ? optional_argument : no_argument;
        table[i] = (struct option){option->name, option->value ? required_argument : flag_form,
                                   NULL, FIRST_OPTION + (int)i};
    }
    bool taken = true;
    for (int code = 0; taken && (code = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        const kl_option *option = option_coded(list, code);
        taken = option ? take_option(call, option, optarg, error)
                       : fail_option(code, list, argv, error);
    }
    free(table);
    call->arguments = argv + optind;
    call->argument_count = (size_t)(argc - optind);
    return taken;
}

static bool set_up_reader(kl_call *call, kl_error *error) {
    const char *threads = kl_setting_value(&call->parameters, "threads");
    call->reader = (kl_reader){.threads = threads ? (int)strtol(threads, NULL, 10) : 0,
                               .note = kl_show_note,
                               .progress = kl_own_rank(call->team) ? NULL : kl_show_progress};
    return kl_set_up_reader(&call->options, &call->reader, error);
}

/* Without a source, standard input is read. `argv` has room for that in its closing NULL. */
static bool complete_sources(const kl_command *command, kl_call *call, char **end_of_argv,
                             kl_error *error) {
    static char standard_input[] = "-";
    if (call->argument_count > command->leading_arguments || command->sources_are_optional)
        return true;
    if (call->argument_count < command->leading_arguments || isatty(STDIN_FILENO))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "%s needs %s", command->name, command->usage);
    *end_of_argv = standard_input;
    call->argument_count++;
    return true;
}

static bool set_up_context(kl_call *call, kl_error *error) {
    call->context = klynge_new();
    if (!call->context)
        return kl_fail_memory(error);
    klynge_on_progress(call->context, kl_own_rank(call->team) ? NULL : kl_show_progress, NULL);
    if (kl_apply_settings(&call->parameters, call->context, error))
        return true;
    if (error->status == KLYNGE_BAD_INPUT) /* the value came from an option's file */
        error->status = KLYNGE_BAD_PARAMETER;
    return false;
}

/* Only the first rank reads the files that options name. */
static bool share_parameters(kl_call *call, kl_error *error) {
    kl_buffer packed = {0};
    if (!call->team->rank)
        kl_pack_settings(&packed, &call->parameters);
    kl_parcel *in = kl_send_to_all(call->team, &call->arena, kl_parcel_of(&packed, &call->arena));
    kl_buffer_free(&packed);
    kl_setting_list_free(&call->parameters);
    return in ? kl_unpack_settings(in, &call->parameters, error) : kl_fail_memory(error);
}

bool kl_parse_call(const kl_command *command, int argc, char **argv, kl_call *call,
                   kl_error *error) {
    call->reader.note = kl_show_note;
    kl_option_list list = {0};
    bool parsed = kl_list_options(command, &list) ? take_options(call, &list, argc, argv, error)
                                                  : kl_fail_memory(error);
    free(list.items);
    if (!parsed || kl_option_value(call, "help"))
        return parsed;
    return (!call->team || share_parameters(call, error)) && set_up_context(call, error) &&
           (!command->reads_documents ||
            (set_up_reader(call, error) && complete_sources(command, call, argv + argc, error) &&
             kl_check_target(call, "output", error)));
}

void kl_call_free(kl_call *call) {
    kl_setting_list_free(&call->options);
    kl_setting_list_free(&call->parameters);
    klynge_free(call->context);
    kl_arena_free(&call->arena);
}
