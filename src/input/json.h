/* JSON to records. json-c parses one document at a time and we step over the brackets and commas
 * between them, so that a large array never stands in memory as a tree. */
#ifndef KL_JSON_H
#define KL_JSON_H

#include "input/set.h"

struct json_tokener;

typedef struct {
    klynge_text rest;
    kl_error *error;
    struct json_tokener *tokener;
    kl_buffer name; /* the dotted path to the value at hand */
    const char *start;
    const char *counted; /* the lines before here are counted */
    kl_place place;      /* of `counted` */
    size_t item_count;   /* documents read from arrays */
} kl_json;

/* Close the reader after a failure too. */
bool kl_json_open(kl_json *json, kl_error *error);
void kl_json_close(kl_json *json);

void kl_json_start(kl_json *json, klynge_text text, kl_place place);

/* Skips blanks; false at the end of the text. */
bool kl_json_more(kl_json *json);

/* The place of the next byte. */
kl_place kl_json_place(kl_json *json);

/* Reads an object or a string as one record. */
bool kl_json_read_document(kl_json *json, kl_set *set);

/* Reads a document or an array of them into `loose`, or a request into the empty set `request`,
 * whose place is then set. */
bool kl_json_read_any(kl_json *json, kl_set *loose, kl_set *request);

/* Reads all the text as one request or bare array, into an empty set. */
bool kl_json_read_request(kl_json *json, kl_set *request);

/* Reads all the text as a request without documents. */
bool kl_json_read_query(kl_json *json, kl_setting_list *settings);

/* Reads all the text as an object of parameters. */
bool kl_json_read_parameters(kl_json *json, kl_setting_list *settings);

#endif
