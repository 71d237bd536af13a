#include <stdlib.h>

#include "command.h"
#include "output/parameters.h"

enum { MEANING_COLUMN = 28 };

/* What the parameter table knows of an option beyond its meaning. */
static void put_details(kl_buffer *meaning, const klynge_parameter *parameter) {
    if (parameter->type == KLYNGE_CHOICE)
        kl_put_format(meaning, ": %s", parameter->choices);
    if (parameter->type == KLYNGE_LIST)
        kl_put_string(meaning, " (repeatable)");
    else if (parameter->type != KLYNGE_FLAG && *parameter->initial)
        kl_put_format(meaning, " (default %s)", parameter->initial);
}

static void put_option(kl_buffer *out, const kl_option *option) {
    size_t start = out->count;
    kl_put_format(out, "  --%s %s", option->name, option->value ? option->value : "");
    kl_put_format(out, "%*s", KL_MAX(MEANING_COLUMN - (int)(out->count - start), 1), "");

    kl_buffer meaning = {0};
    kl_put_string(&meaning, option->meaning);
    const klynge_parameter *parameter = klynge_parameter_named(option->name);
    if (parameter)
        put_details(&meaning, parameter);
    kl_put_wrapped(out, meaning.failed ? option->meaning : meaning.items, MEANING_COLUMN);
    kl_buffer_free(&meaning);
}

void kl_write_help(kl_buffer *out, const kl_command *command) {
    kl_put_format(out, "Usage: klynge %s [OPTIONS] %s\n\n%s\n", command->name, command->usage,
                  command->summary);
    if (command->reads_documents)
        kl_put_string(out, "A source is a JSON, JSON Lines, CSV, TSV or text file, gzipped or not, "
                           "a folder,\nor - for standard input.\n");
    kl_put_string(out, "\nOptions:\n");
    kl_option_list list = {0};
    out->failed |= !kl_list_options(command, &list);
    for (size_t i = 0; i < list.count; i++)
        put_option(out, &list.items[i]);
    free(list.items);
}
