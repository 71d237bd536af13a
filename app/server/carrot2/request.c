/* A request or a template, from its text to a tree of the right shape. */
#include "input/limits.h"
#include "server/carrot2/carrot2.h"

static char *skip_string(char *at) {
    for (at++; *(at += strcspn(at, "\"\\")) == '\\';)
        at += at[1] ? 2 : 1;
    return at + (*at != '\0');
}

static char *blank_comment(char *at) {
    char *end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    if (!end && at[1] != '/')
        return at + 1;
    for (end = end ? end + 2 : at + strcspn(at, "\r\n"); at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
    return end;
}

/* json-c takes comments only together with much that is not JSON, so they become blanks here. It
 * also takes a name in apostrophes, at which the text is therefore cut off. */
static size_t blank_comments(char *text) {
    char *at = text;
    while (*(at += strcspn(at, "\"/'")) && *at != '\'')
        at = *at == '"' ? skip_string(at) : blank_comment(at);
    return (size_t)(at - text);
}

static json_object *parse(klynge_text text, kl_error *error) {
    json_tokener *tokener = json_tokener_new_ex(KL_MOST_NESTING);
    if (!tokener) {
        kl_fail_memory(error);
        return NULL;
    }
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    json_object *value = json_tokener_parse_ex(tokener, text.bytes, (int)text.length);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    if (fault != json_tokener_success)
        kl_fail(error, KLYNGE_BAD_INPUT, "invalid JSON at byte %zu: %s",
                json_tokener_get_parse_end(tokener),
                fault == json_tokener_continue ? "more is expected"
                                               : json_tokener_error_desc(fault));
    json_tokener_free(tokener);
    return value;
}

static bool is_text(json_object *value) {
    for (size_t i = 0; i < kl_item_count(value); i++)
        if (!json_object_is_type(json_object_array_get_idx(value, i), json_type_string))
            return false;
    return json_object_is_type(value, json_type_string) ||
           json_object_is_type(value, json_type_array);
}

static bool check_documents(json_object *documents, kl_error *error) {
    if (!json_object_is_type(documents, json_type_array))
        return kl_fail(error, KLYNGE_BAD_INPUT, "\"documents\" must be an array");
    for (size_t i = 0; i < kl_item_count(documents); i++) {
        json_object *document = json_object_array_get_idx(documents, i);
        if (!json_object_is_type(document, json_type_object))
            return kl_fail(error, KLYNGE_BAD_INPUT, "document %zu is not an object", i);
        json_object_object_foreach(document, name, value) {
            if (!is_text(value))
                return kl_fail(error, KLYNGE_BAD_INPUT,
                               "\"%s\" of document %zu must be a string or an array of strings",
                               name, i);
        }
    }
    return true;
}

static bool check_member(const char *key, json_object *value, kl_error *error) {
    if (!strcmp(key, "documents"))
        return check_documents(value, error);
    bool named = !strcmp(key, "algorithm") || !strcmp(key, "language");
    if (!named && strcmp(key, "parameters") != 0)
        return kl_fail(error, KLYNGE_BAD_INPUT, "unknown key \"%s\"", key);
    return !value || json_object_is_type(value, named ? json_type_string : json_type_object) ||
           kl_fail(error, KLYNGE_BAD_INPUT, "\"%s\" must be %s", key,
                   named ? "a string" : "an object");
}

static bool check_shape(json_object *request, kl_error *error) {
    if (!json_object_is_type(request, json_type_object))
        return kl_fail(error, KLYNGE_BAD_INPUT, "a request is a JSON object");
    json_object_object_foreach(request, key, value) {
        if (!check_member(key, value, error))
            return false;
    }
    return true;
}

json_object *kl_parse_carrot2_request(char *text, kl_error *error) {
    json_object *request = parse((klynge_text){text, blank_comments(text)}, error);
    if (check_shape(request, error))
        return request;
    json_object_put(request);
    return NULL;
}

/* Threads share the template, and even counting a reference to it would write to it. */
static bool add_copy(json_object *object, const char *key, json_object *value, kl_error *error) {
    json_object *copy = NULL;
    if ((!value || !json_object_deep_copy(value, &copy, NULL)) &&
        !json_object_object_add(object, key, copy))
        return true;
    json_object_put(copy);
    return kl_fail_memory(error);
}

static bool complete_parameters(json_object *given, json_object *defaults, kl_error *error) {
    json_object_object_foreach(defaults, key, value) {
        if (!json_object_object_get_ex(given, key, NULL) && !add_copy(given, key, value, error))
            return false;
    }
    return true;
}

bool kl_complete_request(json_object *request, json_object *template, kl_error *error) {
    json_object_object_foreach(template, key, value) {
        json_object *given = json_object_object_get(request, key);
        if (!given && !add_copy(request, key, value, error))
            return false;
        if (given && value && !strcmp(key, "parameters") &&
            !complete_parameters(given, value, error))
            return false;
    }
    return true;
}
