#include "input/values.h"

#include "input/json.h"
#include "input/stream.h"

static bool handle_next(kl_json *json, kl_value_handler handle, void *user) {
    kl_place place = kl_json_place(json);
    json_object *value =
        json_tokener_parse_ex(json->tokener, json->rest.bytes, (int)json->rest.length);
    enum json_tokener_error status = json_tokener_get_error(json->tokener);
    if (status != json_tokener_success)
        return kl_fail_at(json->error, KLYNGE_BAD_INPUT, place, "invalid JSON: %s",
                          status == json_tokener_continue ? "it ends too early"
                                                          : json_tokener_error_desc(status));
    json->rest = kl_text_after(json->rest, json_tokener_get_parse_end(json->tokener));
    bool handled = handle(user, value, place, json->error);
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
