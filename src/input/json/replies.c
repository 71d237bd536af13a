/* The replies of Elasticsearch, OpenSearch and Solr, as they come. */
#include "input/json/records.h"

typedef struct {
    kl_json *json;
    kl_set *set;
    kl_place place;
    json_object *highlighting; /* Solr's, by the ids of the documents */
} reply;

typedef bool (*item_reader)(const reply *self, json_object *item);

/* NULL unless `object` is one, and has such a member. */
static json_object *member(json_object *object, const char *name, json_type type) {
    json_object *value = json_object_object_get(object, name);
    return json_object_is_type(value, type) ? value : NULL;
}

static json_object *object_in(json_object *object, const char *name) {
    return member(object, name, json_type_object);
}

static json_object *list_in(json_object *object, const char *name) {
    return member(object, name, json_type_array);
}

static bool read_each(const reply *self, json_object *list, item_reader read) {
    for (size_t i = 0; list && i < json_object_array_length(list); i++)
        if (!read(self, json_object_array_get_idx(list, i)))
            return false;
    return true;
}

static bool start_record(const reply *self, json_object *hit) {
    kl_json *json = self->json;
    if (!json_object_is_type(hit, json_type_object))
        return kl_fail_at(json->error, KLYNGE_BAD_INPUT, self->place, "a hit must be an object");
    return kl_set_add_record(self->set, kl_json_next_item(json), json->error);
}

/* "title.keyword" and "title.english" are "title" again. */
static bool has_field(const kl_set *set, const char *name) {
    for (kl_cells cells = kl_set_cells(set, set->records.count - 1); cells.at != cells.end;
         cells.at++) {
        klynge_text known = kl_strings_get(&set->fields, cells.at->field);
        if (!strncmp(name, known.bytes, known.length) &&
            (!name[known.length] || name[known.length] == '.'))
            return true;
    }
    return false;
}

/* A highlight repeats a part of its field, and so only stands in for one that was not sent. */
static bool add_members(const reply *self, json_object *object, bool only_new) {
    if (!object)
        return true;
    json_object_object_foreach(object, name, value) {
        if (!(only_new && has_field(self->set, name)) &&
            !kl_json_add_member(self->json, self->set, name, value))
            return false;
    }
    return true;
}

/* ---- Elasticsearch ---- */

static bool add_if_present(const reply *self, json_object *hit, const char *name) {
    json_object *value = json_object_object_get(hit, name);
    return !value || kl_json_add_member(self->json, self->set, name, value);
}

static bool read_hit(const reply *self, json_object *hit) {
    return start_record(self, hit) && add_if_present(self, hit, "_id") &&
           add_members(self, object_in(hit, "_source"), false) &&
           add_members(self, object_in(hit, "fields"), true) &&
           add_members(self, object_in(hit, "highlight"), true) &&
           add_if_present(self, hit, "_score");
}

bool kl_add_hit(kl_json *json, kl_set *set, json_object *hit) {
    return read_hit(&(reply){json, set, json->place, NULL}, hit);
}

/* ---- Solr ---- */

static bool read_doc(const reply *self, json_object *doc) {
    const char *id = json_object_get_string(json_object_object_get(doc, "id"));
    return start_record(self, doc) && add_members(self, doc, false) &&
           add_members(self, id ? object_in(self->highlighting, id) : NULL, true);
}

/* A stream ends in a tuple that is no document. */
static bool read_tuple(const reply *self, json_object *tuple) {
    return json_object_object_get(tuple, "EOF") || read_doc(self, tuple);
}

static json_object *tuples_in(json_object *root) {
    return list_in(object_in(root, "result-set"), "docs");
}

static bool read_group(const reply *self, json_object *group) {
    return read_each(self, list_in(object_in(group, "doclist"), "docs"), read_doc);
}

/* Each further grouping has the same documents again. */
static bool read_first_grouping(const reply *self, json_object *grouped) {
    struct lh_entry *first = grouped ? lh_table_head(json_object_get_object(grouped)) : NULL;
    json_object *grouping = first ? lh_entry_v(first) : NULL;
    return read_group(self, grouping) && read_each(self, list_in(grouping, "groups"), read_group);
}

/* Leaves out local parameters, "{!edismax}", and the names of fields, "title:". */
static bool add_query(const reply *self, json_object *root, kl_setting_list *settings) {
    json_object *parameters = object_in(object_in(root, "responseHeader"), "params");
    json_object *query = member(parameters, "q", json_type_string);
    klynge_text rest = kl_text_of(query ? json_object_get_string(query) : "");
    if (kl_starts_with(rest, "{!"))
        kl_take_until(&rest, '}');
    kl_buffer words = {0};
    while (rest.length) {
        klynge_text word = kl_take_until(&rest, ' ');
        if (memchr(word.bytes, ':', word.length))
            kl_take_until(&word, ':');
        if (!word.length || kl_name_among(word, "*"))
            continue;
        kl_put(&words, " ", words.count > 0);
        kl_put(&words, word.bytes, word.length);
    }
    bool added = words.failed
                     ? kl_fail_memory(self->json->error)
                     : !words.count || kl_add_setting(settings, kl_text_of("query"),
                                                      (klynge_text){words.items, words.count},
                                                      self->place, self->json->error);
    kl_buffer_free(&words);
    return added;
}

/* ---- Either ---- */

/* Why the search failed, or NULL. */
static const char *failure_of(json_object *root) {
    json_object *error = object_in(root, "error");
    json_object *tuples = tuples_in(root);
    if (tuples && json_object_array_length(tuples)) {
        json_object *last = json_object_array_get_idx(tuples, json_object_array_length(tuples) - 1);
        return json_object_get_string(member(last, "EXCEPTION", json_type_string));
    }
    if (member(root, "status", json_type_int) && json_object_object_length(root) == 2 && !error)
        return json_object_get_string(member(root, "error", json_type_string));
    if (object_in(root, "responseHeader"))
        return json_object_get_string(member(error, "msg", json_type_string));
    return list_in(error, "root_cause")
               ? json_object_get_string(member(error, "reason", json_type_string))
               : NULL;
}

static bool is_true(json_object *object, const char *name) {
    return json_object_get_boolean(json_object_object_get(object, name));
}

static bool is_partial(json_object *root) {
    return is_true(root, "timed_out") || is_true(object_in(root, "_shards"), "failed") ||
           is_true(object_in(root, "responseHeader"), "partialResults");
}

/* An asynchronous search has the usual reply inside its own. */
static json_object *unwrapped(json_object *root) {
    json_object *inner = object_in(root, "response");
    return inner && member(root, "is_running", json_type_boolean) ? inner : root;
}

static bool is_single_reply(json_object *root) {
    json_object *response = object_in(root, "response");
    return list_in(object_in(root, "hits"), "hits") || failure_of(root) || tuples_in(root) ||
           (list_in(response, "docs") && json_object_object_get(response, "numFound")) ||
           (object_in(root, "responseHeader") && object_in(root, "grouped"));
}

/* Elasticsearch answers several searches at once in "responses". */
bool kl_is_search_reply(json_object *object) {
    json_object *several = list_in(object, "responses");
    return is_single_reply(unwrapped(object)) ||
           (several && is_single_reply(json_object_array_get_idx(several, 0)));
}

static bool read_single_reply(const reply *self, json_object *root) {
    if (failure_of(root))
        return kl_fail_at(self->json->error, KLYNGE_BAD_INPUT, self->place,
                          "this is the reply to a search that failed: %s", failure_of(root));
    self->json->is_partial |= is_partial(root);
    return read_each(self, tuples_in(root), read_tuple) &&
           read_each(self, list_in(object_in(root, "hits"), "hits"), read_hit) &&
           read_each(self, list_in(object_in(root, "response"), "docs"), read_doc) &&
           read_first_grouping(self, object_in(root, "grouped"));
}

bool kl_add_search_reply(kl_json *json, json_object *root, kl_place place, kl_set *set,
                         kl_setting_list *settings) {
    reply self = {json, set, place, object_in(root, "highlighting")};
    json->is_partial |= is_true(root, "is_partial");
    return read_single_reply(&self, unwrapped(root)) &&
           read_each(&self, list_in(root, "responses"), read_single_reply) &&
           add_query(&self, root, settings);
}
