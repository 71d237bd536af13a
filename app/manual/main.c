/* klynge-manual FILE writes the one of its four files that is named. */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "manual.h"

static const struct {
    const char *name;
    kl_manual_writer *write;
} files[] = {
    {"klynge.1", kl_write_man_page},
    {"klynge.bash", kl_write_bash},
    {"_klynge", kl_write_zsh},
    {"klynge.fish", kl_write_fish},
};

void kl_put_replacing(kl_buffer *out, const char *text, const char *const *pairs) {
    for (; *text; text++) {
        const char *const *pair = pairs;
        while (*pair && **pair != *text)
            pair += 2;
        kl_put_string(out, *pair ? pair[1] : (char[]){*text, '\0'});
    }
}

static bool write_file(const char *name, kl_manual_writer *write, kl_error *error) {
    kl_buffer out = {0};
    kl_entry entries[sizeof kl_commands / sizeof(void *)] = {{0}};
    for (size_t i = 0; kl_commands[i]; i++) {
        entries[i].command = kl_commands[i];
        out.failed |= !kl_list_options(kl_commands[i], &entries[i].options);
    }
    write(&out, entries);
    bool written = kl_deliver(name, &out, error);
    for (size_t i = 0; i < KL_COUNT(entries); i++)
        free(entries[i].options.items);
    kl_buffer_free(&out);
    return written;
}

int main(int argc, char **argv) {
    kl_error error = {0};
    for (size_t i = 0; argc == 2 && i < KL_COUNT(files); i++)
        if (!strcmp(argv[1], files[i].name) && write_file(argv[1], files[i].write, &error))
            return 0;
    kl_show_note(NULL, error.status ? error.message : "name one of the manual's files");
    return 1;
}
