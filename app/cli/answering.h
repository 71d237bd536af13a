/* What the commands that answer with clusters share. */
#ifndef KL_ANSWERING_H
#define KL_ANSWERING_H

#include "console.h"
#include "input/intake/intake.h"
#include "output/answer.h"

/* Appends the answer as --format and --batch ask. */
bool kl_write_answer(const kl_call *call, kl_buffer *out, const kl_answer *answer, kl_error *error);

/* How much of each record that format shows. */
kl_keep kl_shown_of_records(const kl_call *call);

/* As kl_write_answer(), with the records that the intake has kept. All ranks of a team call it, and
 * the first one writes: the start of a long answer may be delivered already. */
bool kl_write_intake(const kl_call *call, kl_buffer *out, kl_answer answer, kl_intake *intake,
                     kl_error *error);

bool kl_check_batch_format(const kl_call *call, kl_error *error);

/* Of an option that names a file to write beside the answer. */
bool kl_check_file_option(const kl_call *call, const char *option, kl_error *error);

#endif
