#include "input/json/values.h"

#include "input/json/syntax.h"
#include "input/stream.h"

static bool handle_next(kl_json *json, kl_value_handler handle, void *user) {
    kl_place place = kl_json_place(json);
    json_object *value = NULL;
    bool handled = kl_json_parse_value(json, &value) && handle(user, value, place, json->error);
    json_object_put(value);
    return handled;
}

bool kl_read_values(const char *path, const char *charset, kl_value_handler handle, void *user,
                    kl_error *error) {
    kl_stream stream;
    kl_json json = {0};
    klynge_text text;
    bool read = kl_stream_open(&stream, path, charset, error) &&
                kl_stream_peek(&stream, KL_WHOLE_STREAM, &text) && kl_json_open(&json, error);
    if (read)
        kl_json_start(&json, text, stream.place);
    while (read && kl_json_more(&json))
        read = handle_next(&json, handle, user);
    kl_json_close(&json);
    kl_stream_close(&stream);
    return read;
}
