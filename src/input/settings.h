/* Named values in the order given: options of the command, or parameters of a request. */
#ifndef KL_INPUT_SETTINGS_H
#define KL_INPUT_SETTINGS_H

#include "base/buffer.h"
#include "input/scan.h"

struct json_object;

typedef struct {
    char *name; /* owns the value too */
    const char *value;
    kl_place place; /* of the request; without a source for an option */
} kl_setting;

typedef KL_VECTOR(kl_setting) kl_setting_list;

bool kl_add_setting(kl_setting_list *settings, klynge_text name, klynge_text value, kl_place place,
                    kl_error *error);

/* The last setting of that name, or NULL. */
const kl_setting *kl_last_setting(const kl_setting_list *settings, const char *name);

/* Its value, or NULL. */
const char *kl_setting_value(const kl_setting_list *settings, const char *name);

/* Adds the members of a request's "parameters". No value is taken for the name of a file. */
bool kl_add_json_settings(kl_setting_list *settings, struct json_object *parameters, kl_place place,
                          kl_error *error);

/* Adds a request's "query", "algorithm", "language" and "parameters". */
bool kl_add_request_settings(kl_setting_list *settings, struct json_object *request, kl_place place,
                             kl_error *error);

/* Calls klynge_set(). */
bool kl_apply_setting(const kl_setting *setting, klynge_context *context, kl_error *error);

/* The same for all but "fields", which is the reader's. */
bool kl_apply_settings(const kl_setting_list *settings, klynge_context *context, kl_error *error);

/* KLYNGE_BAD_PARAMETER for an option; KLYNGE_BAD_INPUT, with its place, for a request. */
bool kl_fail_setting(kl_error *error, const kl_setting *setting, const char *cause);

void kl_setting_list_free(kl_setting_list *settings);

#endif
