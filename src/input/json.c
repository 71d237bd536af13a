#include "input/json.h"

#include <json-c/json.h>
#include <math.h>

#include "input/limits.h"
#include "input/names.h"

bool kl_json_open(kl_json *json, kl_error *error) {
    *json = (kl_json){.error = error, .tokener = json_tokener_new_ex(KL_MOST_NESTING)};
    if (!json->tokener)
        return kl_fail_memory(error);
    /* The stream has checked the UTF-8 already. */
    json_tokener_set_flags(json->tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    return true;
}

void kl_json_close(kl_json *json) {
    if (json->tokener)
        json_tokener_free(json->tokener);
    kl_buffer_free(&json->name);
}

void kl_json_start(kl_json *json, klynge_text text, kl_place place) {
    json->rest = (klynge_text){text.bytes, 0};
    klynge_text trimmed = kl_trim(text);
    if (trimmed.length)
        json->rest.length = (size_t)(trimmed.bytes - text.bytes) + trimmed.length;
    json->start = json->counted = text.bytes;
    json->place = place;
}

bool kl_json_more(kl_json *json) {
    json->rest = kl_trim(json->rest);
    return json->rest.length;
}

kl_place kl_json_place(kl_json *json) {
    klynge_text passed = {json->counted, (size_t)(json->rest.bytes - json->counted)};
    json->place.line += kl_count_line_feeds(passed);
    json->counted = json->rest.bytes;
    return json->place;
}

/* ---- Syntax ---- */

static bool fail_here(kl_json *json, const char *cause) {
    return kl_fail_at(json->error, KLYNGE_BAD_INPUT, kl_json_place(json), "%s", cause);
}

static bool fail_syntax(kl_json *json, const char *cause) {
    if (!json->rest.length)
        return fail_here(json, "invalid JSON: it ends too early");
    const char *feed = memrchr(json->start, '\n', (size_t)(json->rest.bytes - json->start));
    return kl_fail_at(json->error, KLYNGE_BAD_INPUT, kl_json_place(json),
                      "invalid JSON: %s (byte %td of the line)", cause,
                      json->rest.bytes - (feed ? feed + 1 : json->start) + 1);
}

static bool comes_next(kl_json *json, char sign) {
    return kl_json_more(json) && json->rest.bytes[0] == sign;
}

static bool take(kl_json *json, char sign) {
    if (!comes_next(json, sign))
        return false;
    json->rest = kl_text_after(json->rest, 1);
    return true;
}

/* `*value` is NULL for null. */
static bool parse_value(kl_json *json, json_object **value) {
    *value = json_tokener_parse_ex(json->tokener, json->rest.bytes, (int)json->rest.length);
    enum json_tokener_error status = json_tokener_get_error(json->tokener);
    size_t length = json_tokener_get_parse_end(json->tokener);
    json->rest = kl_text_after(json->rest, KL_MIN(length, json->rest.length));
    if (status == json_tokener_error_depth)
        return kl_fail_at(json->error, KLYNGE_TOO_LARGE, kl_json_place(json),
                          "JSON nested more than %d deep", KL_MOST_NESTING);
    return status == json_tokener_success || fail_syntax(json, json_tokener_error_desc(status));
}

/* ---- Documents ---- */

static bool add_values(kl_json *json, kl_set *set, json_object *value);

static bool add_members(kl_json *json, kl_set *set, json_object *object) {
    size_t prefix = json->name.count;
    json_object_object_foreach(object, key, member) {
        if (prefix)
            kl_put(&json->name, ".", 1);
        kl_put_string(&json->name, key);
        bool added =
            json->name.failed ? kl_fail_memory(json->error) : add_values(json, set, member);
        json->name.count = prefix;
        if (!added)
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
    uint32_t field = kl_set_add_field(set, name, json->place, json->error);
    return field != KL_NONE && kl_set_add_cell(set, field, text, json->error);
}

static bool add_document(kl_json *json, kl_set *set, json_object *document, kl_place place) {
    if (json_object_is_type(document, json_type_object))
        return kl_set_add_record(set, place, json->error) && add_members(json, set, document);
    klynge_text text = {json_object_get_string(document), json_object_get_string_len(document)};
    return kl_set_add_text(set, text, place, json->error);
}

static bool read_document(kl_json *json, kl_set *set, kl_place place) {
    if (!comes_next(json, '{') && !comes_next(json, '"'))
        return fail_syntax(json, "a document must be an object or a string");
    json_object *document = NULL;
    bool read = parse_value(json, &document) && add_document(json, set, document, place);
    json_object_put(document);
    return read;
}

bool kl_json_read_document(kl_json *json, kl_set *set) {
    return read_document(json, set, kl_json_place(json));
}

/* The opening bracket has been taken. */
static bool read_array(kl_json *json, kl_set *set) {
    if (take(json, ']'))
        return true;
    do {
        if (!read_document(json, set, (kl_place){json->place.source, ++json->item_count}))
            return false;
    } while (take(json, ','));
    return take(json, ']') || fail_syntax(json, "',' or ']' expected");
}

/* ---- Requests ---- */

static bool read_member_value(kl_json *json, const char *key, json_object *members, kl_set *request,
                              kl_place start) {
    if (!strcmp(key, "documents")) {
        request->place = start;
        return take(json, '[') ? read_array(json, request)
                               : fail_here(json, "\"documents\" must be an array");
    }
    json_object *value = NULL;
    if (!parse_value(json, &value))
        return false;
    if (!json_object_object_add(members, key, value))
        return true;
    json_object_put(value);
    return kl_fail_memory(json->error);
}

/* The opening brace has been taken. "documents" goes to `request`, all else to `members`. */
static bool read_members(kl_json *json, json_object *members, kl_set *request, kl_place start) {
    if (take(json, '}'))
        return true;
    do {
        if (!comes_next(json, '"'))
            return fail_syntax(json, "a quoted name expected");
        json_object *key = NULL;
        bool read = parse_value(json, &key) &&
                    (take(json, ':') || fail_syntax(json, "':' expected")) &&
                    read_member_value(json, json_object_get_string(key), members, request, start);
        json_object_put(key);
        if (!read)
            return false;
    } while (take(json, ','));
    return take(json, '}') || fail_syntax(json, "',' or '}' expected");
}

static bool is_list_of_objects(json_object *value) {
    return json_object_is_type(value, json_type_array) &&
           json_object_is_type(json_object_array_get_idx(value, 0), json_type_object);
}

/* The name of a list of objects inside an object that has no text of its own, or NULL. */
static const char *wrapped_list(json_object *object) {
    const char *found = NULL;
    json_object_object_foreach(object, key, member) {
        if (is_list_of_objects(member))
            found = key;
        else if (json_object_is_type(member, json_type_object))
            found = found ? found : wrapped_list(member);
        else if (kl_role_of_name(kl_text_of(key)) == KL_ROLE_TEXT)
            return NULL;
    }
    return found;
}

/* All of {"results": [...]} as one document would be a silent misreading. */
static bool add_loose_object(kl_json *json, kl_set *loose, json_object *object, kl_place start) {
    const char *list = start.line == 1 && !kl_json_more(json) ? wrapped_list(object) : NULL;
    if (list)
        return kl_fail_at(json->error, KLYNGE_BAD_INPUT, start,
                          "there is no \"documents\"; if \"%s\" holds them, give that array alone",
                          list);
    if (!loose)
        return kl_fail_at(json->error, KLYNGE_BAD_INPUT, start, "a request needs \"documents\"");
    return add_document(json, loose, object, start);
}

static bool keep_topics(kl_set *request, json_object *topics, kl_error *error) {
    if (!json_object_is_type(topics, json_type_object))
        return true;
    json_object_object_foreach(topics, name, text) {
        if (text &&
            !kl_add_setting(&request->topics, kl_text_of(name),
                            kl_text_of(json_object_get_string(text)), request->place, error))
            return false;
    }
    return true;
}

static bool read_object(kl_json *json, kl_set *loose, kl_set *request) {
    kl_place start = kl_json_place(json);
    json_object *members = json_object_new_object();
    bool read = members ? read_members(json, members, request, start) : kl_fail_memory(json->error);
    if (read)
        read =
            request->place.source
                ? kl_add_request_settings(&request->settings, members, start, json->error) &&
                      keep_topics(request, json_object_object_get(members, "topics"), json->error)
                : add_loose_object(json, loose, members, start);
    json_object_put(members);
    return read;
}

bool kl_json_read_any(kl_json *json, kl_set *loose, kl_set *request) {
    if (take(json, '['))
        return read_array(json, loose);
    return take(json, '{') ? read_object(json, loose, request) : kl_json_read_document(json, loose);
}

static bool expect_end(kl_json *json) {
    return !kl_json_more(json) || fail_syntax(json, "more follows after its end");
}

bool kl_json_read_request(kl_json *json, kl_set *request) {
    json->item_count = 0;
    if (take(json, '{'))
        return read_object(json, NULL, request) && expect_end(json);
    request->place = kl_json_place(json);
    if (take(json, '['))
        return read_array(json, request) && expect_end(json);
    return fail_here(json, "a request is a JSON object with \"documents\", or an array of them");
}

bool kl_json_read_query(kl_json *json, kl_setting_list *settings) {
    kl_place start = kl_json_place(json);
    json_object *request = NULL;
    bool read = (comes_next(json, '{') || fail_here(json, "a request is a JSON object")) &&
                parse_value(json, &request) && expect_end(json) &&
                kl_add_request_settings(settings, request, start, json->error);
    json_object_put(request);
    return read;
}

bool kl_json_read_parameters(kl_json *json, kl_setting_list *settings) {
    kl_place file = {json->place.source, 0};
    json_object *parameters = NULL;
    bool read = parse_value(json, &parameters) && expect_end(json) &&
                kl_add_json_settings(settings, parameters, file, json->error);
    json_object_put(parameters);
    return read;
}
