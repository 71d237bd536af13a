#include "input/json.h"

#include "input/json_syntax.h"

#include "input/limits.h"

enum { BLOCK_SIZE = 128 << 10 };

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

void kl_json_follow(kl_json *json, kl_stream *stream, kl_json_watcher watcher) {
    kl_json_start(json, kl_text_of(""), stream->place);
    json->stream = stream;
    json->watcher = watcher;
}

/* From 0. */
static size_t column_of(const kl_json *json, const char *at) {
    const char *feed = memrchr(json->start, '\n', (size_t)(at - json->start));
    return feed ? (size_t)(at - feed) - 1 : json->column + (size_t)(at - json->start);
}

/* A block ends after a comma, and so never within a character, an escape or a number. */
static bool take_block(kl_json *json) {
    kl_stream *stream = json->stream;
    if (!stream)
        return false;
    kl_place end = kl_json_place(json);
    json->column = column_of(json, json->start + json->block_length);
    kl_stream_skip(stream, (klynge_text){json->start, json->block_length});
    klynge_text block = kl_text_of("");
    bool taken = json->watcher.after_block(json->watcher.user) &&
                 kl_stream_peek_until(stream, BLOCK_SIZE, ',', &block) && block.length;
    kl_json_start(json, taken ? block : kl_text_of(""), taken ? stream->place : end);
    json->block_length = block.length;
    json->stream = taken ? stream : NULL;
    return taken;
}

bool kl_json_more(kl_json *json) {
    do
        for (; json->rest.length; json->rest = kl_text_after(json->rest, 1))
            if (!kl_is_blank(*json->rest.bytes))
                return true;
    while (take_block(json));
    return false;
}

kl_place kl_json_place(kl_json *json) {
    klynge_text passed = {json->counted, (size_t)(json->rest.bytes - json->counted)};
    json->place.line += kl_count_line_feeds(passed);
    json->counted = json->rest.bytes;
    return json->place;
}

/* ---- Syntax ---- */

bool kl_json_fail(kl_json *json, const char *cause) {
    return kl_fail_at(json->error, KLYNGE_BAD_INPUT, kl_json_place(json), "%s", cause);
}

bool kl_json_fail_syntax(kl_json *json, const char *cause) {
    if (!json->rest.length)
        return kl_json_fail(json, "invalid JSON: it ends too early");
    return kl_fail_at(json->error, KLYNGE_BAD_INPUT, kl_json_place(json),
                      "invalid JSON: %s (byte %zu of the line)", cause,
                      column_of(json, json->rest.bytes) + 1);
}

bool kl_json_comes_next(kl_json *json, char sign) {
    return kl_json_more(json) && json->rest.bytes[0] == sign;
}

bool kl_json_take(kl_json *json, char sign) {
    if (!kl_json_comes_next(json, sign))
        return false;
    json->rest = kl_text_after(json->rest, 1);
    return true;
}

bool kl_json_parse_value(kl_json *json, json_object **value) {
    enum json_tokener_error status = json_tokener_continue;
    size_t size = 0;
    do {
        *value = json_tokener_parse_ex(json->tokener, json->rest.bytes, (int)json->rest.length);
        status = json_tokener_get_error(json->tokener);
        size_t length = KL_MIN(json_tokener_get_parse_end(json->tokener), json->rest.length);
        json->rest = kl_text_after(json->rest, length);
        size += length;
        if (status == json_tokener_continue && size >> 20 >= KL_MOST_HELD_MIB)
            return kl_fail_at(json->error, KLYNGE_TOO_LARGE, kl_json_place(json),
                              "a JSON value of more than %d MiB", KL_MOST_HELD_MIB);
    } while (status == json_tokener_continue && take_block(json));
    if (status == json_tokener_error_depth)
        return kl_fail_at(json->error, KLYNGE_TOO_LARGE, kl_json_place(json),
                          "JSON nested more than %d deep", KL_MOST_NESTING);
    return status == json_tokener_success ||
           kl_json_fail_syntax(json, json_tokener_error_desc(status));
}
