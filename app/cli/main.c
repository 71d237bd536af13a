#include <stdio.h>

#include "commands.h"
#include "console.h"

enum { EXIT_BAD_INPUT = 1, EXIT_WRONG_USAGE = 2 };

static const kl_command *find_command(const char *name) {
    for (size_t i = 0; kl_commands[i]; i++)
        if (!strcmp(kl_commands[i]->name, name))
            return kl_commands[i];
    return NULL;
}

static void write_overview(kl_buffer *out) {
    kl_put_string(out, "klynge sorts search results and documents into named topics.\n\n"
                       "Usage: klynge COMMAND [OPTIONS] [ARGUMENTS]\n\nCommands:\n");
    for (size_t i = 0; kl_commands[i]; i++)
        kl_put_format(out, "  %-12s%s\n", kl_commands[i]->name, kl_commands[i]->summary);
    kl_put_string(out, "\n`klynge COMMAND --help` lists a command's options, and "
                       "`klynge --version` shows the version.\n");
}

/* The overview if `command` is NULL. */
static bool show_help(const kl_command *command, kl_error *error) {
    kl_buffer page = {0};
    if (command)
        kl_write_help(&page, command);
    else
        write_overview(&page);
    bool shown = kl_deliver(NULL, &page, error);
    kl_buffer_free(&page);
    return shown;
}

static bool show_version(kl_error *error) {
    static char line[] = "klynge " KLYNGE_VERSION "\n";
    return kl_deliver(NULL, &(kl_buffer){.items = line, .count = strlen(line)}, error);
}

static bool run_command(const kl_command *command, int argc, char **argv, kl_error *error) {
    kl_call call;
    bool done =
        kl_parse_call(command, argc, argv, &call, error) &&
        (kl_option_value(&call, "help") ? show_help(command, error) : command->run(&call, error));
    kl_call_free(&call);
    return done;
}

static bool run_without_command(int argc, char **argv, kl_error *error) {
    if (argc < 2)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "a command is needed, such as cluster");
    if (kl_name_among(kl_text_of(argv[1]), "--help|-h|help"))
        return show_help(argc > 2 ? find_command(argv[2]) : NULL, error);
    if (!strcmp(argv[1], "--version"))
        return show_version(error);
    return kl_fail(error, KLYNGE_BAD_PARAMETER, "unknown command \"%s\"", argv[1]);
}

int main(int argc, char **argv) {
    kl_error error = {0};
    const kl_command *command = argc > 1 ? find_command(argv[1]) : NULL;
    if (command ? run_command(command, argc - 1, argv + 1, &error)
                : run_without_command(argc, argv, &error))
        return 0;
    kl_show_note(NULL, error.message);
    if (error.status != KLYNGE_BAD_PARAMETER)
        return EXIT_BAD_INPUT;
    fprintf(stderr, "See `klynge %s%s--help`.\n", command ? command->name : "", command ? " " : "");
    return EXIT_WRONG_USAGE;
}
