/* A file of JSON values, each parsed whole. */
#ifndef KL_VALUES_H
#define KL_VALUES_H

#include <json-c/json.h>

#include "input/scan.h"

typedef bool (*kl_value_handler)(void *user, json_object *value, kl_place place, kl_error *error);

/* Ends when `handle` fails. */
bool kl_read_values(const char *path, const char *charset, kl_value_handler handle, void *user,
                    kl_error *error);

#endif
