#include "input/settings.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NAME = 200 };

bool kl_add_setting(kl_setting_list *settings, klynge_text name, klynge_text value, kl_place place,
                    kl_error *error) {
    char *both = calloc(name.length + value.length + 2, 1);
    if (!both || !KL_RESERVE(settings, 1)) {
        free(both);
        return kl_fail_memory(error);
    }
    memcpy(both, name.bytes, name.length);
    memcpy(both + name.length + 1, value.bytes, value.length);
    settings->items[settings->count++] = (kl_setting){both, both + name.length + 1, place};
    return true;
}

const kl_setting *kl_last_setting(const kl_setting_list *settings, const char *name) {
    for (size_t i = settings->count; i--;)
        if (!strcmp(settings->items[i].name, name))
            return &settings->items[i];
    return NULL;
}

const char *kl_setting_value(const kl_setting_list *settings, const char *name) {
    const kl_setting *setting = kl_last_setting(settings, name);
    return setting ? setting->value : NULL;
}

void kl_setting_list_free(kl_setting_list *settings) {
    for (size_t i = 0; i < settings->count; i++)
        free(settings->items[i].name);
    free(settings->items);
    *settings = (kl_setting_list){0};
}

bool kl_fail_setting(kl_error *error, const kl_setting *setting, const char *cause) {
    if (setting->place.source)
        return kl_fail_at(error, KLYNGE_BAD_INPUT, setting->place, "%s", cause);
    return kl_fail(error, KLYNGE_BAD_PARAMETER, "%s", cause);
}

bool kl_apply_setting(const kl_setting *setting, klynge_context *context, kl_error *error) {
    klynge_status status = klynge_set(context, setting->name, setting->value);
    if (status == KLYNGE_NO_MEMORY)
        return kl_fail_memory(error);
    return status == KLYNGE_OK || kl_fail_setting(error, setting, klynge_message(context));
}

bool kl_apply_settings(const kl_setting_list *settings, klynge_context *context, kl_error *error) {
    for (size_t i = 0; i < settings->count; i++) {
        const kl_setting *setting = &settings->items[i];
        if (strcmp(setting->name, "fields") != 0 && !kl_apply_setting(setting, context, error))
            return false;
    }
    return true;
}

/* ---- From JSON ---- */

typedef struct {
    kl_setting_list *settings;
    kl_place place;
    kl_error *error;
} destination;

static bool is_scalar(json_object *value) {
    return value && !json_object_is_type(value, json_type_array) &&
           !json_object_is_type(value, json_type_object);
}

/* Adds one value, after "key=" if there is a key. A list becomes "a,b,c". */
static bool add_entry(const destination *to, const char *name, const char *key,
                      json_object *value) {
    bool list = json_object_is_type(value, json_type_array);
    size_t count = list ? json_object_array_length(value) : 1;
    kl_buffer entry = {0};
    kl_put_format(&entry, "%s%s", key ? key : "", key ? "=" : "");
    bool added = true;
    for (size_t i = 0; added && i < count; i++) {
        json_object *item = list ? json_object_array_get_idx(value, i) : value;
        if (is_scalar(item))
            kl_put_format(&entry, "%s%s", i ? "," : "", json_object_get_string(item));
        else
            added = kl_fail_at(to->error, KLYNGE_BAD_INPUT, to->place,
                               "an entry of \"%s\" must be text or a number", name);
    }
    if (added)
        added = entry.failed ? kl_fail_memory(to->error)
                             : kl_add_setting(to->settings, kl_text_of(name),
                                              kl_text_of(entry.items), to->place, to->error);
    kl_buffer_free(&entry);
    return added;
}

/* ["* offer *"], [["sofa", "couch"]] or {"title": 2} */
static bool add_list(const destination *to, const char *name, json_object *list) {
    if (json_object_is_type(list, json_type_object)) {
        json_object_object_foreach(list, key, value) {
            if (!add_entry(to, name, key, value))
                return false;
        }
        return true;
    }
    for (size_t i = 0; i < json_object_array_length(list); i++)
        if (!add_entry(to, name, NULL, json_object_array_get_idx(list, i)))
            return false;
    return true;
}

static bool add_parameter(const destination *to, const char *name, json_object *value) {
    if (!value)
        return true;
    if (is_scalar(value) || !strcmp(name, "fields"))
        return add_entry(to, name, NULL, value);
    const klynge_parameter *parameter = klynge_parameter_named(name);
    if (parameter && parameter->type == KLYNGE_LIST)
        return add_list(to, name, value);
    if (parameter)
        return kl_fail_at(to->error, KLYNGE_BAD_INPUT, to->place, "\"%s\" takes one value", name);
    if (!json_object_is_type(value, json_type_object))
        return kl_fail_at(to->error, KLYNGE_BAD_INPUT, to->place, "unknown parameter \"%s\"", name);
    json_object_object_foreach(value, key, member) {
        char dotted[LONGEST_NAME];
        snprintf(dotted, sizeof dotted, "%s.%s", name, key);
        if (!add_parameter(to, dotted, member))
            return false;
    }
    return true;
}

bool kl_add_json_settings(kl_setting_list *settings, json_object *parameters, kl_place place,
                          kl_error *error) {
    if (!json_object_is_type(parameters, json_type_object))
        return kl_fail_at(error, KLYNGE_BAD_INPUT, place, "the parameters must be a JSON object");
    json_object_object_foreach(parameters, name, value) {
        if (!add_parameter(&(destination){settings, place, error}, name, value))
            return false;
    }
    return true;
}

static bool add_algorithm(const destination *to, json_object *value) {
    static const char *const carrot2_names[][2] = {
        {"STC", "stc"}, {"Lingo", "lingo"}, {"Bisecting K-Means", "bisecting"}};
    for (size_t i = 0; is_scalar(value) && i < KL_COUNT(carrot2_names); i++)
        if (!strcmp(json_object_get_string(value), carrot2_names[i][0]))
            return kl_add_setting(to->settings, kl_text_of("algorithm"),
                                  kl_text_of(carrot2_names[i][1]), to->place, to->error);
    return add_parameter(to, "algorithm", value);
}

bool kl_add_request_settings(kl_setting_list *settings, json_object *request, kl_place place,
                             kl_error *error) {
    destination to = {settings, place, error};
    json_object *parameters = json_object_object_get(request, "parameters");
    return add_parameter(&to, "query", json_object_object_get(request, "query")) &&
           add_parameter(&to, "language", json_object_object_get(request, "language")) &&
           add_algorithm(&to, json_object_object_get(request, "algorithm")) &&
           (!parameters || kl_add_json_settings(settings, parameters, place, error));
}
