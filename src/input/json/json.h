/* JSON to records. json-c parses one document at a time and we step over the brackets and commas
 * between them, so that a large array never stands in memory as a tree. */
#ifndef KL_JSON_H
#define KL_JSON_H

#include "input/set.h"
#include "input/stream.h"

struct json_tokener;

/* Called while a stream is read. False ends the reading, and has recorded why. */
typedef struct {
    void (*before_documents)(void *user, kl_place request);
    bool (*after_document)(void *user);
    bool (*after_block)(void *user);
    void *user;
} kl_json_watcher;

typedef struct {
    klynge_text rest;
    kl_error *error;
    struct json_tokener *tokener;
    kl_buffer name; /* the dotted path to the value at hand */
    const char *start;
    const char *counted; /* the lines before here are counted */
    kl_place place;      /* of `counted` */
    size_t item_count;   /* documents read from arrays */
    bool is_reply;       /* the last request was a search engine's reply */
    bool is_partial;     /* such a reply says that hits are missing */

    kl_stream *stream; /* NULL once `rest` is all that is left */
    kl_json_watcher watcher;
    size_t block_length;
    size_t column; /* of `start`, from 0 */
} kl_json;

/* Close the reader after a failure too. */
bool kl_json_open(kl_json *json, kl_error *error);
void kl_json_close(kl_json *json);

void kl_json_start(kl_json *json, klynge_text text, kl_place place);

/* In place of kl_json_start(): takes its text from `stream`, a block at a time. */
void kl_json_follow(kl_json *json, kl_stream *stream, kl_json_watcher watcher);

/* What parsing `text` would cost in memory, at most: "[],[]," takes thirty times its size and
 * "{},{}," three hundred, so an object counts as KL_VALUES_IN_OBJECT. */
size_t kl_count_json_values(klynge_text text);

/* Skips blanks; false at the end of the text. */
bool kl_json_more(kl_json *json);

/* The place of the next byte. */
kl_place kl_json_place(kl_json *json);

/* What is to be reported of a text that has been read, or NULL. */
static inline const char *kl_json_warning(const kl_json *json) {
    return json->is_partial ? "the search timed out or failed in part, so hits are missing" : NULL;
}

/* Reads an object or a string as one record. */
bool kl_json_read_document(kl_json *json, kl_set *set);

/* Reads a document or an array of them into `loose`. Or reads a request or a search engine's reply
 * into the empty set `request`, whose place is then set, but its documents into `documents`. */
bool kl_json_read_any(kl_json *json, kl_set *loose, kl_set *request, kl_set *documents);

/* Reads all the text as one request, reply or bare array, into an empty set. */
bool kl_json_read_request(kl_json *json, kl_set *request);

/* Reads all the text as a request without documents. */
bool kl_json_read_query(kl_json *json, kl_setting_list *settings);

/* Reads all the text as an object of parameters. */
bool kl_json_read_parameters(kl_json *json, kl_setting_list *settings);

#endif
