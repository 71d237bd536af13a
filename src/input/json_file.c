/* A JSON file: a request, an array, or any number of values in a row. */
#include "input/json.h"
#include "input/source.h"

static bool join_request(kl_source *source, kl_set *request) {
    kl_set *set = source->set;
    if (!set->records.count)
        set->place = request->place;
    for (size_t i = 0; !source->in_folder && i < request->settings.count; i++) {
        const kl_setting *setting = &request->settings.items[i];
        if (!kl_add_setting(&set->settings, kl_text_of(setting->name), kl_text_of(setting->value),
                            setting->place, source->error))
            return false;
    }
    return kl_set_append(set, request, 0, request->records.count, source->error) &&
           kl_set_adopt(set, request, source->error);
}

static bool keep_request(kl_source *source, kl_set *request, bool first) {
    if (!source->requests)
        return first ? join_request(source, request)
                     : kl_fail_at(source->error, KLYNGE_BAD_INPUT, request->place,
                                  "a second request; --batch answers one request a line");
    if (!KL_PUSH(source->requests, *request))
        return kl_fail_memory(source->error);
    *request = (kl_set){0};
    return true;
}

static bool read_values(kl_source *source) {
    klynge_text text;
    if (!kl_stream_peek(&source->stream, KL_WHOLE_STREAM, &text))
        return false;
    kl_json json;
    bool read = kl_json_open(&json, source->error);
    kl_json_start(&json, text, source->stream.place);
    for (size_t request_count = 0; read && kl_json_more(&json);) {
        kl_set request = {0};
        read = kl_json_read_any(&json, source->set, &request) &&
               (!request.place.source || keep_request(source, &request, !request_count++));
        kl_set_free(&request);
    }
    kl_json_close(&json);
    return read;
}

static bool is_document_line(klynge_text line) {
    static const char request_key[] = "\"documents\"";
    line = kl_trim(line);
    return line.length && line.bytes[0] == '{' && line.bytes[line.length - 1] == '}' &&
           !memmem(line.bytes, line.length, request_key, strlen(request_key));
}

bool kl_read_json(kl_source *source) {
    klynge_text first;
    klynge_text sample;
    if (!kl_stream_peek(&source->stream, 0, &first))
        return false;
    bool lines = is_document_line(first);
    if (!kl_stream_peek(&source->stream, first.length + KL_SAMPLE_SIZE, &sample))
        return false;
    kl_take_until(&sample, '\n');
    return lines && kl_trim(sample).length ? kl_read_json_lines(source) : read_values(source);
}
