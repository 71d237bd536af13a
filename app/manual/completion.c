/* Each shell completes commands, options, their choices, parameters after --set, and files. */
#include "manual.h"

static bool takes_file(const kl_option *option) {
    return kl_name_among(kl_text_of(option->value), "FILE|DIR|PREFIX");
}

/* The values that an option can take, if they can be listed, with spaces between them. */
static void put_choices(kl_buffer *out, const kl_option *option) {
    const klynge_parameter *parameter = klynge_parameter_named(option->name);
    const char *choices = parameter && parameter->choices ? parameter->choices : option->value;
    if (strchr(choices, '|'))
        kl_put_replacing(out, choices, (const char *[]){"|", " ", NULL});
    for (size_t i = 0; !strcmp(option->name, "set") && (parameter = klynge_parameter_at(i)); i++)
        kl_put_format(out, "%s%s=", i ? " " : "", parameter->name);
}

/* ---- bash ---- */

static const char bash_opening[] =
    "# bash completion for klynge\n"
    "_klynge() {\n"
    "    local word=$2 before=$3 words\n"
    "    # bash cuts --name=value in three.\n"
    "    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && word= before=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    case $COMP_CWORD,${COMP_WORDS[1]},$before,$word in\n";

static const char bash_closing[] =
    "    *) compopt -o default 2>/dev/null; return ;;\n"
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
    "    [[ ${COMPREPLY-} != *= ]] || compopt -o nospace 2>/dev/null\n"
    "}\n"
    "complete -F _klynge klynge\n";

static void put_bash_command(kl_buffer *out, const kl_entry *entry) {
    const kl_option_list *options = &entry->options;
    for (size_t i = 0; i < options->count; i++) {
        const kl_option *option = &options->items[i];
        if (!option->value || takes_file(option))
            continue;
        kl_put_format(out, "    *,%s,--%s,*) words='", entry->command->name, option->name);
        put_choices(out, option);
        kl_put_string(out, "' ;;\n");
    }
    kl_put_format(out, "    *,%s,*,-*) words='", entry->command->name);
    for (size_t i = 0; i < options->count; i++)
        kl_put_format(out, " --%s", options->items[i].name);
    kl_put_string(out, "' ;;\n");
}

void kl_write_bash(kl_buffer *out, const kl_entry *entries) {
    kl_put_string(out, bash_opening);
    kl_put_string(out, "    1,*) words='--help --version");
    for (const kl_entry *entry = entries; entry->command; entry++)
        kl_put_format(out, " %s", entry->command->name);
    kl_put_string(out, "' ;;\n");
    for (const kl_entry *entry = entries; entry->command; entry++)
        put_bash_command(out, entry);
    kl_put_string(out, bash_closing);
}

/* ---- zsh ---- */

static void put_zsh_text(kl_buffer *out, const char *text) {
    kl_put_replacing(out, text, (const char *[]){"'", "'\\''", "]", "\\]", NULL});
}

static void put_zsh_option(kl_buffer *out, const kl_option *option) {
    kl_put_format(out, " \\\n    '*--%s%s[", option->name, option->value ? "=" : "");
    put_zsh_text(out, option->meaning);
    kl_put_string(out, "]");
    if (option->value && takes_file(option)) {
        kl_put_string(out, ":file:_files");
    } else if (option->value) {
        kl_put_format(out, ":%s:compadd %s-- ", option->name,
                      strcmp(option->name, "set") ? "" : "-S \"\" ");
        put_choices(out, option);
    }
    kl_put_string(out, "'");
}

void kl_write_zsh(kl_buffer *out, const kl_entry *entries) {
    kl_put_string(out, "#compdef klynge\nlocal -a commands=(\n");
    for (const kl_entry *entry = entries; entry->command; entry++) {
        kl_put_format(out, "    '%s:", entry->command->name);
        put_zsh_text(out, entry->command->summary);
        kl_put_string(out, "'\n");
    }
    kl_put_string(out, ")\nif (( CURRENT == 2 )); then _describe command commands; return; fi\n"
                       "shift words\n(( CURRENT-- ))\ncase $words[1] in\n");
    for (const kl_entry *entry = entries; entry->command; entry++) {
        kl_put_format(out, "%s) _arguments '*:file:_files'", entry->command->name);
        for (size_t i = 0; i < entry->options.count; i++)
            put_zsh_option(out, &entry->options.items[i]);
        kl_put_string(out, " ;;\n");
    }
    kl_put_string(out, "esac\n");
}

/* ---- fish ---- */

static void end_fish_line(kl_buffer *out, const char *description) {
    kl_put_string(out, " -d '");
    kl_put_replacing(out, description, (const char *[]){"'", "\\'", "\\", "\\\\", NULL});
    kl_put_string(out, "'\n");
}

static void put_fish_option(kl_buffer *out, const char *command, const kl_option *option) {
    kl_put_format(out, "complete -c klynge -n '__fish_seen_subcommand_from %s' -l %s", command,
                  option->name);
    if (option->value) {
        kl_put_format(out, " %s -a '", takes_file(option) ? "-r" : "-x");
        put_choices(out, option);
        kl_put_string(out, "'");
    }
    end_fish_line(out, option->meaning);
}

void kl_write_fish(kl_buffer *out, const kl_entry *entries) {
    for (const kl_entry *entry = entries; entry->command; entry++) {
        const char *name = entry->command->name;
        kl_put_format(out, "complete -c klynge -n __fish_use_subcommand -f -a %s", name);
        end_fish_line(out, entry->command->summary);
        for (size_t i = 0; i < entry->options.count; i++)
            put_fish_option(out, name, &entry->options.items[i]);
    }
}
