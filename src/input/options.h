/* The reader's options, as the command, the server and Python all take them. */
#ifndef KL_INPUT_OPTIONS_H
#define KL_INPUT_OPTIONS_H

#include "input/reader.h"

typedef struct {
    const char *name;
    const char *value; /* "FILE", or choices as "a|b", which are enforced; NULL for a flag */
    const char *meaning;
} kl_option;

bool kl_check_choice(const kl_option *option, const char *value, kl_error *error);

/* Ends with a zeroed one. */
extern const kl_option kl_reader_options[];

/* Those that say how a file is read: all but "fields". */
#define KL_READER_SETTINGS "text|split|separator|header|encoding"

/* Takes those from `options`, which must outlive the reader. */
bool kl_set_up_reader(const kl_setting_list *options, kl_reader *reader, kl_error *error);

#endif
