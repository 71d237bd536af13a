#include "cli/help.h"
#include "manual.h"

static const char opening[] =
    ".TH KLYNGE 1 \"\" \"klynge " KLYNGE_VERSION "\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "klynge, klynge\\-mpi \\- sort search results and documents into named topics\n"
    ".SH SYNOPSIS\n"
    ".B klynge\nCOMMAND [OPTIONS] [ARGUMENTS]\n.br\n"
    ".B mpiexec \\-n\nN\n.B klynge\\-mpi cluster\n[OPTIONS] SOURCE...\n"
    ".SH DESCRIPTION\n"
    "klynge finds the topics of a set of documents and names each with a phrase from them.\n"
    "Results go to standard output; progress, notes and errors to standard error.\n.PP\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    "0 is success, 1 bad input or a failure, and 2 wrong usage.\n"
    ".SH EXAMPLES\n.EX\n"
    "klynge cluster survey.csv\n"
    "klynge cluster \\-\\-format html \\-\\-output topics.html posts.jsonl.gz\n"
    "klynge index pages.idx crawl.warc.gz\n"
    "klynge search pages.idx \\(aqsolar panels\\(aq\n"
    ".EE\n";

static void put_roff(kl_buffer *out, const char *text) {
    kl_put_string(out, "\\&"); /* so that a leading dot is no request */
    kl_put_replacing(
        out, text,
        (const char *[]){"\\", "\\e", "-", "\\-", "'", "\\(aq", "`", "\\(ga", "|", "|\\:", NULL});
}

/* Puts `text` as a line, and frees it. */
static void put_line(kl_buffer *out, kl_buffer *text) {
    out->failed |= text->failed;
    put_roff(out, text->failed ? "" : text->items);
    kl_put_string(out, "\n");
    kl_buffer_free(text);
}

static void put_option_name(kl_buffer *out, const kl_option *option) {
    kl_put_string(out, "\\fB\\-\\-");
    put_roff(out, option->name);
    kl_put_string(out, "\\fR");
}

static void put_option(kl_buffer *out, const kl_option *option) {
    kl_put_string(out, ".TP\n");
    put_option_name(out, option);
    kl_put_string(out, " ");
    put_roff(out, option->value ? option->value : "");
    kl_put_string(out, "\n");
    kl_buffer meaning = {0};
    kl_put_meaning(&meaning, option);
    put_line(out, &meaning);
}

static bool lists(const kl_entry *entry, const kl_option *option) {
    for (size_t i = 0; i < entry->options.count; i++)
        if (!strcmp(entry->options.items[i].name, option->name) &&
            !strcmp(entry->options.items[i].meaning, option->meaning))
            return true;
    return false;
}

/* An option that is the same as the first command's is only named. */
static void put_command(kl_buffer *out, const kl_entry *entry, const kl_entry *first) {
    kl_put_format(out, ".SS klynge %s [OPTIONS] %s\n", entry->command->name, entry->command->usage);
    put_roff(out, entry->command->summary);
    kl_put_string(out, "\n");
    const kl_option_list *options = &entry->options;
    for (size_t i = 0; i < options->count; i++)
        if (entry == first || !lists(first, &options->items[i]))
            put_option(out, &options->items[i]);
    if (entry == first)
        return;
    kl_put_format(out, ".PP\nAs for %s:\n", first->command->name);
    for (size_t i = 0; i < options->count; i++)
        if (lists(first, &options->items[i])) {
            put_option_name(out, &options->items[i]);
            kl_put_string(out, "\n");
        }
}

/* Those that are not options. */
static void put_parameters(kl_buffer *out) {
    kl_put_string(out, ".SH PARAMETERS\nEach algorithm's own, for \\fB\\-\\-set\\fR NAME=VALUE.\n");
    const klynge_parameter *parameter = NULL;
    for (size_t i = 0; (parameter = klynge_parameter_at(i)); i++) {
        if (!strchr(parameter->name, '.'))
            continue;
        kl_put_string(out, ".TP\n.B ");
        put_roff(out, parameter->name);
        kl_put_string(out, "\n");
        kl_buffer meaning = {0};
        kl_put_meaning(&meaning, &(kl_option){parameter->name, NULL, parameter->meaning});
        put_line(out, &meaning);
    }
}

void kl_write_man_page(kl_buffer *out, const kl_entry *entries) {
    kl_put_string(out, opening);
    put_roff(out, kl_sources_help);
    kl_put_string(out, "\n.SH COMMANDS\n");
    for (const kl_entry *entry = entries; entry->command; entry++)
        put_command(out, entry, entries);
    put_parameters(out);
    kl_put_string(out, closing);
}
