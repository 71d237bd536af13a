/* The parameter table, written for people or for programs. */
#ifndef KL_OUTPUT_PARAMETERS_H
#define KL_OUTPUT_PARAMETERS_H

#include "base/buffer.h"
#include "klynge.h"

/* With an `algorithm`, those of other algorithms are left out. */
void kl_write_parameters_text(kl_buffer *out, const char *algorithm);
void kl_write_parameters_json(kl_buffer *out, const char *algorithm);

/* Continues a line that has reached column `indent`, and wraps back to that column. */
void kl_put_wrapped(kl_buffer *out, const char *text, int indent);

#endif
