/* Reading numbers. */
#ifndef KL_NUMBER_H
#define KL_NUMBER_H

#include <stdbool.h>

/* True if all of `text` is one finite number. The decimal sign is a point in every locale. */
bool kl_parse_real(const char *text, double *value);

#endif
