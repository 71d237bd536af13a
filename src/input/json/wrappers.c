/* A JSON object that is no document but holds them, as web services and pandas write it. */
#include "input/json/records.h"
#include "input/names.h"

static const char list_names[] = "results|items|data|records|rows|docs|hits|value|entries|issues|"
                                 "articles|posts|messages|comments|reviews|responses|tickets";

static bool is_object(json_object *value) {
    return json_object_is_type(value, json_type_object);
}

static json_object *first_item(json_object *value) {
    return json_object_is_type(value, json_type_array) ? json_object_array_get_idx(value, 0) : NULL;
}

/* ---- {"results": [{...}, ...]} ---- */

typedef struct {
    const char *name;   /* of any list of objects */
    json_object *usual; /* one under a name that wrappers use */
    size_t usual_count;
} found_lists;

/* False if the object has text of its own. */
static bool find_lists(json_object *object, found_lists *found) {
    json_object_object_foreach(object, key, member) {
        if (is_object(first_item(member))) {
            found->name = key;
            if (kl_name_among(kl_text_of(key), list_names) && !found->usual_count++)
                found->usual = member;
        } else if (is_object(member)) {
            found_lists inner = *found;
            *found = find_lists(member, &inner) ? inner : *found;
        } else if (kl_role_of_name(kl_text_of(key)) == KL_ROLE_TEXT) {
            return false;
        }
    }
    return true;
}

static bool add_list(kl_json *json, kl_set *set, json_object *list) {
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        kl_place place = kl_json_next_item(json);
        if (!is_object(item))
            return kl_fail_at(json->error, KLYNGE_BAD_INPUT, place, "a document must be an object");
        if (!kl_json_add_document(json, set, item, place))
            return false;
    }
    return true;
}

/* ---- {"columns": ["text"], "data": [["..."], ...]} ---- */

static json_object *rows_of(json_object *object) {
    if (!first_item(json_object_object_get(object, "columns")))
        return NULL;
    json_object_object_foreach(object, key, member) {
        if (kl_name_among(kl_text_of(key), "data|rows|values") &&
            json_object_is_type(first_item(member), json_type_array))
            return member;
    }
    return NULL;
}

/* Elasticsearch describes a column by an object. */
static const char *column_name(json_object *columns, size_t i) {
    json_object *column = json_object_array_get_idx(columns, i);
    const char *name =
        json_object_get_string(is_object(column) ? json_object_object_get(column, "name") : column);
    return name ? name : "";
}

static bool add_row(kl_json *json, kl_set *set, json_object *columns, json_object *row) {
    size_t width = json_object_array_length(columns);
    kl_place place = kl_json_next_item(json);
    if (!json_object_is_type(row, json_type_array) || json_object_array_length(row) != width)
        return kl_fail_at(json->error, KLYNGE_BAD_INPUT, place,
                          "expected a row of %zu values, one for each column", width);
    bool added = kl_set_add_record(set, place, json->error);
    for (size_t i = 0; added && i < width; i++)
        added = kl_json_add_member(json, set, column_name(columns, i),
                                   json_object_array_get_idx(row, i));
    return added;
}

static bool add_rows(kl_json *json, kl_set *set, json_object *columns, json_object *rows) {
    for (size_t i = 0; i < json_object_array_length(rows); i++)
        if (!add_row(json, set, columns, json_object_array_get_idx(rows, i)))
            return false;
    return true;
}

/* ---- {"text": {"0": "...", "1": "..."}, ...} ---- */

/* The first column, if all have the same numbered rows. */
static json_object *numbered_column(json_object *object) {
    json_object *first = NULL;
    json_object_object_foreach(object, name, column) {
        (void)name;
        first = first ? first : column;
        if (!is_object(column) ||
            json_object_object_length(column) != json_object_object_length(first))
            return NULL;
        json_object_object_foreach(column, row, value) {
            (void)value;
            if (!kl_parse_size(kl_text_of(row), 10, &(size_t){0}) ||
                !json_object_object_get_ex(first, row, NULL))
                return NULL;
        }
    }
    return first && json_object_object_length(first) > 1 ? first : NULL;
}

static bool add_numbered_row(kl_json *json, kl_set *set, json_object *columns, const char *row) {
    if (!kl_set_add_record(set, kl_json_next_item(json), json->error))
        return false;
    json_object_object_foreach(columns, name, column) {
        if (!kl_json_add_member(json, set, name, json_object_object_get(column, row)))
            return false;
    }
    return true;
}

static bool add_columns(kl_json *json, kl_set *set, json_object *columns, json_object *first) {
    json_object_object_foreach(first, row, value) {
        (void)value;
        if (!add_numbered_row(json, set, columns, row))
            return false;
    }
    return true;
}

/* ---- Any of them ---- */

bool kl_json_add_lone_object(kl_json *json, kl_set *set, json_object *object, kl_place place) {
    json_object *rows = rows_of(object);
    if (rows)
        return add_rows(json, set, json_object_object_get(object, "columns"), rows);
    json_object *column = numbered_column(object);
    if (column)
        return add_columns(json, set, object, column);
    found_lists found = {0};
    if (!find_lists(object, &found) || !found.name)
        return kl_json_add_document(json, set, object, place);
    if (found.usual_count == 1)
        return add_list(json, set, found.usual);
    return kl_fail_at(json->error, KLYNGE_BAD_INPUT, place,
                      "there is no \"documents\"; if \"%s\" holds them, give that array alone",
                      found.name);
}
