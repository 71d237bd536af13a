/* Parsed JSON to the cells of a record. */
#ifndef KL_JSON_RECORDS_H
#define KL_JSON_RECORDS_H

#include <json-c/json.h>

#include "input/json/json.h"

/* The place of the next document of an array: its number from 1. */
static inline kl_place kl_json_next_item(kl_json *json) {
    return (kl_place){json->place.source, ++json->item_count};
}

/* An object or a string, as a new record. */
bool kl_json_add_document(kl_json *json, kl_set *set, json_object *document, kl_place place);

/* The only value of a file, which may be a document or hold them, as {"results": [...]} does. */
bool kl_json_add_lone_object(kl_json *json, kl_set *set, json_object *object, kl_place place);

/* Adds to the last record. Members of objects get dotted names, and a list is several cells. */
bool kl_json_add_member(kl_json *json, kl_set *set, const char *name, json_object *value);

/* Is this the reply of Elasticsearch, OpenSearch or Solr, be it to a search that failed? */
bool kl_is_search_reply(json_object *object);

/* One of Elasticsearch's, as a new record. */
bool kl_add_hit(kl_json *json, kl_set *set, json_object *hit);

/* Adds its hits to `set`, and its query, if it tells it, to `settings`. */
bool kl_add_search_reply(kl_json *json, json_object *root, kl_place place, kl_set *set,
                         kl_setting_list *settings);

#endif
