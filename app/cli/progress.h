/* The stage of a long run and its time left, on standard error. */
#ifndef KL_PROGRESS_H
#define KL_PROGRESS_H

#include <stdbool.h>

/* Fits kl_reader and klynge_on_progress(), and ignores `user`. A terminal gets one line that is
 * redrawn, once the work has proved long. */
bool kl_show_progress(void *user, const char *stage, double done);
void kl_erase_progress(void);

/* From now on, what is not a terminal gets a line now and then. */
void kl_log_progress(void);

#endif
