/* Results go to standard output or a file; progress, notes and errors to standard error. */
#ifndef KL_CONSOLE_H
#define KL_CONSOLE_H

#include "base/clock.h"
#include "command.h"
#include "progress.h"

/* Fits kl_reader, and ignores `user`. */
void kl_show_note(void *user, const char *message);

/* To `path`, or to standard output if that is NULL or "-". Fails if `content` has failed. */
bool kl_deliver(const char *path, const kl_buffer *content, kl_error *error);

/* Writes `content` now and empties it. --output's file appears only once kl_deliver() has added the
 * rest, and is removed by a signal that ends the program, or by kl_drop_undelivered(). */
bool kl_deliver_early(const kl_call *call, kl_buffer *content, kl_error *error);
void kl_drop_undelivered(void);

/* Refuses an option's file if writing it would destroy one that the call reads. */
bool kl_check_target(const kl_call *call, const char *option, kl_error *error);

/* The same for a file that the option implies. `path` may be NULL. */
bool kl_check_target_path(const kl_call *call, const char *option, const char *path,
                          kl_error *error);

#endif
