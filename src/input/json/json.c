#include "input/json/json.h"

#include "input/json/records.h"
#include "input/json/syntax.h"

/* ---- Documents ---- */

static bool read_document(kl_json *json, kl_set *set, kl_place place) {
    if (!kl_json_comes_next(json, '{') && !kl_json_comes_next(json, '"'))
        return kl_json_fail_syntax(json, "a document must be an object or a string");
    json_object *document = NULL;
    bool read =
        kl_json_parse_value(json, &document) && kl_json_add_document(json, set, document, place);
    json_object_put(document);
    return read;
}

bool kl_json_read_document(kl_json *json, kl_set *set) {
    return read_document(json, set, kl_json_place(json));
}

static bool read_item(kl_json *json, kl_set *set) {
    return read_document(json, set, kl_json_next_item(json));
}

/* The opening bracket has been taken. */
static bool read_array(kl_json *json, kl_set *set, bool (*read)(kl_json *json, kl_set *set)) {
    if (kl_json_take(json, ']'))
        return true;
    do {
        if (!read(json, set) || (json->stream && !json->watcher.after_document(json->watcher.user)))
            return false;
    } while (kl_json_take(json, ','));
    return kl_json_take(json, ']') || kl_json_fail_syntax(json, "',' or ']' expected");
}

/* ---- Requests ---- */

/* An object on its way in, which may turn out to be a request, a reply or a document. */
typedef struct {
    kl_place start;
    json_object *members; /* all but "documents" */
    kl_set *loose, *request, *documents;
} object;

static void begin_request(kl_json *json, const object *self) {
    self->request->place = self->start;
    if (json->watcher.before_documents)
        json->watcher.before_documents(json->watcher.user, self->start);
}

/* Reads the value of one member of an object; what is kept of it goes into `members`. */
typedef bool (*value_reader)(kl_json *json, const object *self, const char *key,
                             json_object *members);

/* The opening brace has been taken. */
static bool read_members(kl_json *json, const object *self, value_reader read_value,
                         json_object *members) {
    if (kl_json_take(json, '}'))
        return true;
    do {
        if (!kl_json_comes_next(json, '"'))
            return kl_json_fail_syntax(json, "a quoted name expected");
        json_object *key = NULL;
        bool read = kl_json_parse_value(json, &key) &&
                    (kl_json_take(json, ':') || kl_json_fail_syntax(json, "':' expected")) &&
                    read_value(json, self, json_object_get_string(key), members);
        json_object_put(key);
        if (!read)
            return false;
    } while (kl_json_take(json, ','));
    return kl_json_take(json, '}') || kl_json_fail_syntax(json, "',' or '}' expected");
}

static bool keep_member(kl_json *json, json_object *members, const char *key, json_object *value) {
    if (!json_object_object_add(members, key, value))
        return true;
    json_object_put(value);
    return kl_fail_memory(json->error);
}

static bool parse_member(kl_json *json, json_object *members, const char *key) {
    json_object *value = NULL;
    return kl_json_parse_value(json, &value) && keep_member(json, members, key, value);
}

static bool read_hit(kl_json *json, kl_set *set) {
    json_object *hit = NULL;
    bool read = kl_json_parse_value(json, &hit) && kl_add_hit(json, set, hit);
    json_object_put(hit);
    return read;
}

/* Elasticsearch's "hits": {"hits": [...]} is read a hit at a time, as "documents" is. */
static bool read_member_of_hits(kl_json *json, const object *self, const char *key,
                                json_object *members) {
    if (strcmp(key, "hits") != 0 || !kl_json_take(json, '['))
        return parse_member(json, members, key);
    json->is_reply = true;
    begin_request(json, self);
    return read_array(json, self->documents, read_hit);
}

static bool read_member(kl_json *json, const object *self, const char *key, json_object *members) {
    if (!strcmp(key, "documents")) {
        if (!kl_json_take(json, '['))
            return kl_json_fail(json, "\"documents\" must be an array");
        begin_request(json, self);
        return read_array(json, self->documents, read_item);
    }
    if (strcmp(key, "hits") != 0 || self->request->place.source || !kl_json_take(json, '{'))
        return parse_member(json, members, key);
    json_object *hits = json_object_new_object();
    return hits ? keep_member(json, members, key, hits) &&
                      read_members(json, self, read_member_of_hits, hits)
                : kl_fail_memory(json->error);
}

static bool add_loose_object(kl_json *json, const object *self) {
    kl_place start = self->start;
    if (!self->loose)
        return kl_fail_at(json->error, KLYNGE_BAD_INPUT, start, "a request needs \"documents\"");
    if (start.line == 1 && !kl_json_more(json))
        return kl_json_add_lone_object(json, self->loose, self->members, start);
    return kl_json_add_document(json, self->loose, self->members, start);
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

static bool add_object(kl_json *json, const object *self) {
    kl_set *request = self->request;
    if (request->place.source && !json->is_reply)
        return kl_add_request_settings(&request->settings, self->members, self->start,
                                       json->error) &&
               keep_topics(request, json_object_object_get(self->members, "topics"), json->error);
    json->is_reply = json->is_reply || kl_is_search_reply(self->members);
    if (!json->is_reply)
        return add_loose_object(json, self);
    if (!request->place.source)
        begin_request(json, self);
    return kl_add_search_reply(json, self->members, self->start, self->documents,
                               &request->settings);
}

static bool read_object(kl_json *json, kl_set *loose, kl_set *request, kl_set *documents) {
    object self = {kl_json_place(json), json_object_new_object(), loose, request, documents};
    json->is_reply = false;
    bool read = self.members ? read_members(json, &self, read_member, self.members) &&
                                   add_object(json, &self)
                             : kl_fail_memory(json->error);
    json_object_put(self.members);
    return read;
}

bool kl_json_read_any(kl_json *json, kl_set *loose, kl_set *request, kl_set *documents) {
    if (kl_json_take(json, '['))
        return read_array(json, loose, read_item);
    return kl_json_take(json, '{') ? read_object(json, loose, request, documents)
                                   : kl_json_read_document(json, loose);
}

static bool expect_end(kl_json *json) {
    return !kl_json_more(json) || kl_json_fail_syntax(json, "more follows after its end");
}

bool kl_json_read_request(kl_json *json, kl_set *request) {
    json->item_count = 0;
    if (kl_json_take(json, '{'))
        return read_object(json, NULL, request, request) && expect_end(json);
    request->place = kl_json_place(json);
    if (kl_json_take(json, '['))
        return read_array(json, request, read_item) && expect_end(json);
    return kl_json_fail(json, "a request is a JSON object with \"documents\", or an array of them");
}

bool kl_json_read_query(kl_json *json, kl_setting_list *settings) {
    kl_place start = kl_json_place(json);
    json_object *request = NULL;
    bool read =
        (kl_json_comes_next(json, '{') || kl_json_fail(json, "a request is a JSON object")) &&
        kl_json_parse_value(json, &request) && expect_end(json) &&
        kl_add_request_settings(settings, request, start, json->error);
    json_object_put(request);
    return read;
}

bool kl_json_read_parameters(kl_json *json, kl_setting_list *settings) {
    kl_place file = {json->place.source, 0};
    json_object *parameters = NULL;
    bool read = kl_json_parse_value(json, &parameters) && expect_end(json) &&
                kl_add_json_settings(settings, parameters, file, json->error);
    json_object_put(parameters);
    return read;
}
