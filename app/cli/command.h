/* What a command declares, and what it is handed once its line is parsed. */
#ifndef KL_COMMAND_H
#define KL_COMMAND_H

#include "base/team.h"
#include "input/options.h"

typedef struct {
    char *const *arguments; /* "-" where a command that reads documents is given no source */
    size_t argument_count;
    kl_setting_list options;    /* the command's own, --output and those of the reader */
    kl_setting_list parameters; /* checked already, and "fields" among them */
    kl_reader reader;
    klynge_context *context; /* with the parameters set, and progress shown on a terminal */
    kl_team *team;           /* NULL for one process */
    kl_arena arena;
} kl_call;

/* A failure with KLYNGE_BAD_PARAMETER is wrong usage, and ends in exit status 2. */
typedef struct {
    const char *name;
    const char *usage; /* its arguments */
    const char *summary;
    const kl_option *options;  /* ends with a zeroed one; --help and --output are added */
    bool reads_documents;      /* then it takes the reader's options, and parameters */
    bool sources_are_optional; /* then standard input is not put in their place */
    bool takes_parameters;     /* without reading documents */
    size_t leading_arguments;  /* before the sources */
    const char *parameters;    /* those that are options too, as "a|b"; NULL for all */
    bool prints_nothing;       /* then it has no --output */
    bool (*run)(const kl_call *call, kl_error *error);
} kl_command;

extern const kl_command kl_cluster_command, kl_team_cluster_command, kl_assign_command,
    kl_evaluate_command, kl_export_command, kl_extract_command, kl_index_command, kl_search_command,
    kl_terms_command, kl_parameters_command, kl_serve_command;

/* `argv[0]` is the command's name, and `call` is zeroed but for its team. Free the call after a
 * failure too. */
bool kl_parse_call(const kl_command *command, int argc, char **argv, kl_call *call,
                   kl_error *error);
void kl_call_free(kl_call *call);

/* Takes the cause of a failure from the call's context. */
static inline bool kl_check_call(const kl_call *call, klynge_status status, kl_error *error) {
    return status == KLYNGE_OK || kl_fail(error, status, "%s", klynge_message(call->context));
}

/* The option's last value, "" for a flag, or NULL if it was not given. */
const char *kl_option_value(const kl_call *call, const char *name);
bool kl_option_is(const kl_call *call, const char *name, const char *value);

typedef struct {
    double least, most;
    bool whole;
} kl_option_range;

/* Leaves `*value` as it is where the option is absent or wrong. */
bool kl_option_number(const kl_call *call, const char *name, kl_option_range range, double *value,
                      kl_error *error);

/* The options of a command, in the order of its help. False when out of memory. */
typedef KL_VECTOR(kl_option) kl_option_list;
bool kl_list_options(const kl_command *command, kl_option_list *list);

void kl_write_help(kl_buffer *out, const kl_command *command);

#endif
