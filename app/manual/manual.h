/* The man page and the shells' completions, written from the commands' own tables at build time. */
#ifndef KL_MANUAL_H
#define KL_MANUAL_H

#include "cli/command.h"

typedef struct {
    const kl_command *command;
    kl_option_list options;
} kl_entry;

/* `entries` ends with a zeroed one. */
typedef void kl_manual_writer(kl_buffer *out, const kl_entry *entries);
kl_manual_writer kl_write_man_page, kl_write_bash, kl_write_zsh, kl_write_fish;

/* Puts `text` with pairs[i + 1] in place of each character that is pairs[i], up to a NULL. */
void kl_put_replacing(kl_buffer *out, const char *text, const char *const *pairs);

#endif
