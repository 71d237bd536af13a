/* Users' regular expressions, by ICU, on UTF-8, with limits on the work of one match and of all. */
#ifndef KL_REGEX_H
#define KL_REGEX_H

#include "base/error.h"

typedef struct kl_regex kl_regex;

/* NULL after a failure, whose message starts with `name`. */
kl_regex *kl_regex_open(const char *pattern, bool ignore_case, const char *name, kl_error *error);
void kl_regex_close(kl_regex *regex);

/* Does a part of `text` match? Running out of time is recorded in `error`. */
bool kl_regex_finds(kl_regex *regex, const char *text, const char *name, kl_error *error);

#endif
