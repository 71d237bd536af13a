#include "help.h"

#include <stdlib.h>

#include "output/parameters.h"

enum { MEANING_COLUMN = 28 };

const char kl_sources_help[] =
    "A source is a file, gzipped or not, a folder, or - for standard input. Files may be "
    "JSON, JSON Lines, CSV, TSV, XLSX, DOCX, PDF, Carrot2's XML, HTML, WARC or text.";

void kl_put_meaning(kl_buffer *out, const kl_option *option) {
    kl_put_string(out, option->meaning);
    const klynge_parameter *parameter = klynge_parameter_named(option->name);
    if (!parameter)
        return;
    if (parameter->type == KLYNGE_CHOICE)
        kl_put_format(out, ": %s", parameter->choices);
    if (parameter->type == KLYNGE_LIST)
        kl_put_string(out, " (repeatable)");
    else if (parameter->type != KLYNGE_FLAG && *parameter->initial)
        kl_put_format(out, " (default %s)", parameter->initial);
}

static void put_option(kl_buffer *out, const kl_option *option) {
    size_t start = out->count;
    kl_put_format(out, "  --%s %s", option->name, option->value ? option->value : "");
    kl_put_format(out, "%*s", KL_MAX(MEANING_COLUMN - (int)(out->count - start), 1), "");

    kl_buffer meaning = {0};
    kl_put_meaning(&meaning, option);
    kl_put_wrapped(out, meaning.failed ? option->meaning : meaning.items, MEANING_COLUMN);
    kl_buffer_free(&meaning);
}

void kl_write_help(kl_buffer *out, const kl_command *command) {
    kl_put_format(out, "Usage: klynge %s [OPTIONS] %s\n\n%s\n", command->name, command->usage,
                  command->summary);
    if (command->reads_documents)
        kl_put_wrapped(out, kl_sources_help, 0);
    kl_put_string(out, "\nOptions:\n");
    kl_option_list list = {0};
    out->failed |= !kl_list_options(command, &list);
    for (size_t i = 0; i < list.count; i++)
        put_option(out, &list.items[i]);
    free(list.items);
}
