/* A file's name and the reader's options on one line, and the file: JSON, a table or text. */
#include "harness.h"

void fuzz(klynge_text input) {
    kl_setting_list arguments = {0};
    const char *name = take_address(&input, &arguments);
    read_and_write(name, &arguments, input);
    kl_setting_list_free(&arguments);
}
