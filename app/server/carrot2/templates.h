/* Named defaults for Carrot2's requests. */
#ifndef KL_TEMPLATES_H
#define KL_TEMPLATES_H

#include <json-c/json.h>

#include "base/error.h"

/* An object of the built-in templates and of the *.json files in `folder`, which may be NULL.
 * NULL after a failure. */
json_object *kl_load_templates(const char *folder, kl_error *error);

#endif
