#include "input/json/syntax.h"

#include <errno.h>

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

/* Ends as a block does. The limits are checked between steps. */
static size_t next_step(klynge_text rest) {
    enum { STEP = 1 << 20 };
    const char *comma =
        rest.length > STEP ? memchr(rest.bytes + STEP, ',', rest.length - STEP) : NULL;
    return comma ? (size_t)(comma - rest.bytes) + 1 : rest.length;
}

size_t kl_count_json_values(klynge_text text) {
    size_t count = 0;
    for (const char *at = text.bytes; at < text.bytes + text.length; at++)
        count += (*at == ',') + (*at == '[') + (*at == '{') * KL_VALUES_IN_OBJECT;
    return count;
}

static bool check_unfinished(kl_json *json, size_t size, size_t values) {
    if (size >> 20 >= KL_MOST_HELD_MIB)
        return kl_fail_at(json->error, KLYNGE_TOO_LARGE, kl_json_place(json),
                          "a JSON value of more than %d MiB", KL_MOST_HELD_MIB);
    return values <= KL_MOST_JSON_VALUES ||
           kl_fail_at(json->error, KLYNGE_TOO_LARGE, kl_json_place(json),
                      "more than %d values in one JSON document, an object counting as %d",
                      KL_MOST_JSON_VALUES, KL_VALUES_IN_OBJECT);
}

bool kl_json_parse_value(kl_json *json, json_object **value) {
    enum json_tokener_error status = json_tokener_continue;
    size_t size = 0;
    size_t values = 0;
    do {
        errno = 0;
        *value = json_tokener_parse_ex(json->tokener, json->rest.bytes, (int)next_step(json->rest));
        status = json_tokener_get_error(json->tokener);
        if (!*value && errno == ENOMEM) /* json-c has no status for it */
            return kl_fail_memory(json->error);
        klynge_text taken = {json->rest.bytes,
                             KL_MIN(json_tokener_get_parse_end(json->tokener), json->rest.length)};
        json->rest = kl_text_after(json->rest, taken.length);
        if (status == json_tokener_continue &&
            !check_unfinished(json, size += taken.length, values += kl_count_json_values(taken)))
            return false;
    } while (status == json_tokener_continue && (json->rest.length || take_block(json)));
    if (status == json_tokener_error_depth)
        return kl_fail_at(json->error, KLYNGE_TOO_LARGE, kl_json_place(json),
                          "JSON nested more than %d deep", KL_MOST_NESTING);
    return status == json_tokener_success ||
           kl_json_fail_syntax(json, json_tokener_error_desc(status));
}
