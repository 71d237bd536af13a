/* The signs and values of a JSON text, one after another. */
#ifndef KL_JSON_SYNTAX_H
#define KL_JSON_SYNTAX_H

#include <json-c/json.h>

#include "input/json/json.h"

/* Both skip blanks first. */
bool kl_json_comes_next(kl_json *json, char sign);
bool kl_json_take(kl_json *json, char sign);

/* `*value` is NULL for null. */
bool kl_json_parse_value(kl_json *json, json_object **value);

/* These name the place of the next byte, and return false. */
bool kl_json_fail(kl_json *json, const char *cause);
bool kl_json_fail_syntax(kl_json *json, const char *cause);

#endif
