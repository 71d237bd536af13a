#include "input/json/records.h"

#include <math.h>

#include "input/limits.h"
#include "input/names.h"

static bool add_members(kl_json *json, kl_set *set, json_object *object) {
    json_object_object_foreach(object, key, member) {
        if (!kl_json_add_member(json, set, key, member))
            return false;
    }
    return true;
}

/* Null, the empty list and Python's NaN become an empty cell, so that the field is known. */
static bool add_values(kl_json *json, kl_set *set, json_object *value) {
    json_type type = json_object_get_type(value);
    if (type == json_type_object)
        return add_members(json, set, value);
    if (type == json_type_array && json_object_array_length(value)) {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            if (!add_values(json, set, json_object_array_get_idx(value, i)))
                return false;
        return true;
    }
    klynge_text text = {"", 0};
    if (type == json_type_string)
        text = (klynge_text){json_object_get_string(value), json_object_get_string_len(value)};
    else if (type != json_type_null && type != json_type_array &&
             !isnan(json_object_get_double(value)))
        text = kl_text_of(json_object_get_string(value));
    klynge_text name = {json->name.items, json->name.count};
    if (type == json_type_double && kl_without_zero_fraction(text).length < text.length &&
        kl_role_of_name(name) == KL_ROLE_ID)
        text = kl_without_zero_fraction(text);
    uint32_t field = kl_set_add_field(set, name, json->place, json->error);
    return field != KL_NONE && kl_set_add_cell(set, field, text, json->error);
}

/* A long name would be repeated for each member below it. */
static bool check_name(const kl_json *json) {
    if (json->name.failed)
        return kl_fail_memory(json->error);
    return json->name.count <= KL_MOST_NAME_BYTES ||
           kl_fail_at(json->error, KLYNGE_TOO_LARGE, json->place,
                      "the name of a field has more than %d bytes", KL_MOST_NAME_BYTES);
}

bool kl_json_add_member(kl_json *json, kl_set *set, const char *name, json_object *value) {
    size_t prefix = json->name.count;
    kl_put(&json->name, ".", prefix > 0);
    kl_put_string(&json->name, name);
    bool added = check_name(json) && add_values(json, set, value);
    json->name.count = prefix;
    return added;
}

/* In Elasticsearch's bulk format, a line such as {"index": {"_id": 7}} precedes each document. */
static bool is_bulk_action(json_object *object) {
    if (json_object_object_length(object) != 1)
        return false;
    struct lh_entry *only = lh_table_head(json_object_get_object(object));
    json_object *target = lh_entry_v(only);
    if (!json_object_is_type(target, json_type_object) ||
        !kl_name_among(kl_text_of(lh_entry_k(only)), "index|create"))
        return false;
    json_object_object_foreach(target, key, value) {
        (void)value;
        if (!kl_name_among(kl_text_of(key), "_index|_id|_type|routing|pipeline"))
            return false;
    }
    return true;
}

bool kl_json_add_document(kl_json *json, kl_set *set, json_object *document, kl_place place) {
    if (json_object_is_type(document, json_type_object))
        return is_bulk_action(document) ||
               (kl_set_add_record(set, place, json->error) && add_members(json, set, document));
    klynge_text text = {json_object_get_string(document), json_object_get_string_len(document)};
    return kl_set_add_text(set, text, place, json->error);
}
