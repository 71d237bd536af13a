/* Results go to standard output or a file; progress, notes and errors to standard error. */
#ifndef KL_CONSOLE_H
#define KL_CONSOLE_H

#include "base/clock.h"
#include "command.h"

/* These two fit kl_reader and klynge_on_progress(), and ignore `user`. Progress is shown only on a
 * terminal, and only once the work has proved long. */
void kl_show_note(void *user, const char *message);
bool kl_show_progress(void *user, const char *stage, double done);

/* To `path`, or to standard output if that is NULL or "-". Fails if `content` has failed. */
bool kl_deliver(const char *path, const kl_buffer *content, kl_error *error);

/* Standard output gets `content` now, which empties it. For --output it is kept, since a file is
 * written whole or not at all. */
bool kl_deliver_early(const kl_call *call, kl_buffer *content, kl_error *error);

/* Refuses an option's file if writing it would destroy one that the call reads. */
bool kl_check_target(const kl_call *call, const char *option, kl_error *error);

/* The same for a file that the option implies. `path` may be NULL. */
bool kl_check_target_path(const kl_call *call, const char *option, const char *path,
                          kl_error *error);

#endif
