#include "program.h"

#include <stdio.h>

#include "console.h"

enum { EXIT_BAD_INPUT = 1, EXIT_WRONG_USAGE = 2 };

static const kl_command *find_command(const kl_program *program, const char *name) {
    for (size_t i = 0; program->commands[i]; i++)
        if (!strcmp(program->commands[i]->name, name))
            return program->commands[i];
    return NULL;
}

static void write_overview(const kl_program *program, kl_buffer *out) {
    kl_put_format(out, "%s %s\n\nUsage: %s COMMAND [OPTIONS] [ARGUMENTS]\n\nCommands:\n",
                  program->name, program->summary, program->name);
    for (const kl_command *const *at = program->commands; *at; at++)
        kl_put_format(out, "  %-12s%s\n", (*at)->name, (*at)->summary);
    kl_put_format(
        out,
        "\n`%s COMMAND --help` lists a command's options, and `%s --version` shows the version.\n",
        program->name, program->name);
}

static bool show_page(const kl_program *program, kl_buffer *page, kl_error *error) {
    bool shown = kl_own_rank(program->team) || kl_deliver(NULL, page, error);
    kl_buffer_free(page);
    return shown;
}

/* The overview if `command` is NULL. */
static bool show_help(const kl_program *program, const kl_command *command, kl_error *error) {
    kl_buffer page = {0};
    if (command)
        kl_write_help(&page, command);
    else
        write_overview(program, &page);
    return show_page(program, &page, error);
}

static bool show_version(const kl_program *program, kl_error *error) {
    kl_buffer page = {0};
    kl_put_format(&page, "%s %s\n", program->name, KLYNGE_VERSION);
    return show_page(program, &page, error);
}

static bool run_command(const kl_program *program, const kl_command *command, int argc, char **argv,
                        kl_error *error) {
    kl_call call = {.team = program->team};
    bool done = kl_parse_call(command, argc, argv, &call, error) &&
                (kl_option_value(&call, "help") ? show_help(program, command, error)
                                                : command->run(&call, error));
    kl_drop_undelivered();
    kl_call_free(&call);
    return done;
}

static bool run_without_command(const kl_program *program, int argc, char **argv, kl_error *error) {
    if (argc < 2)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "a command is needed, such as cluster");
    if (kl_name_among(kl_text_of(argv[1]), "--help|-h|help"))
        return show_help(program, argc > 2 ? find_command(program, argv[2]) : NULL, error);
    if (!strcmp(argv[1], "--version"))
        return show_version(program, error);
    return kl_fail(error, KLYNGE_BAD_PARAMETER, "unknown command \"%s\"", argv[1]);
}

int kl_run_program(const kl_program *program, int argc, char **argv) {
    kl_error error = {0};
    const kl_command *command = argc > 1 ? find_command(program, argv[1]) : NULL;
    if (command ? run_command(program, command, argc - 1, argv + 1, &error)
                : run_without_command(program, argc, argv, &error))
        kl_error_clear(&error);
    else
        kl_fail_memory(&error);
    if (kl_team_finish(program->team, &error))
        return 0;
    bool is_usage = error.status == KLYNGE_BAD_PARAMETER;
    if (!kl_own_rank(program->team)) {
        kl_show_note(NULL, error.message);
        if (is_usage)
            fprintf(stderr, "See `%s %s%s--help`.\n", program->name, command ? command->name : "",
                    command ? " " : "");
    }
    return is_usage ? EXIT_WRONG_USAGE : EXIT_BAD_INPUT;
}
