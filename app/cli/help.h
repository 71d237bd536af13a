/* What --help and the man page both say. */
#ifndef KL_HELP_H
#define KL_HELP_H

#include "command.h"

extern const char kl_sources_help[];

/* With the choices and the default, where the option is a parameter. */
void kl_put_meaning(kl_buffer *out, const kl_option *option);

#endif
