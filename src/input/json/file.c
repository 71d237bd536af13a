/* A JSON file: a request, a search engine's reply, an array, or any number of values in a row. */
#include "input/json/json.h"
#include "input/source.h"

typedef struct {
    kl_source *source;
    kl_json json;
    size_t request_count;
} json_file;

static bool after_document(void *user) {
    return kl_hand_on_if_full(((json_file *)user)->source);
}

static bool after_block(void *user) {
    const kl_source *source = ((json_file *)user)->source;
    return kl_go_on_reading(source, kl_stream_done(&source->stream));
}

static bool copy_setting(kl_source *source, const kl_setting *setting) {
    return kl_add_setting(&source->set->settings, kl_text_of(setting->name),
                          kl_text_of(setting->value), setting->place, source->error);
}

static void before_documents(void *user, kl_place request) {
    kl_source *source = ((json_file *)user)->source;
    bool is_first = !source->set->records.count && !(source->outlet && source->outlet->batch_count);
    if (is_first && !source->in_folder)
        source->set->place = request;
}

static bool join_request(json_file *self, const kl_set *request) {
    kl_source *source = self->source;
    if (!self->json.is_reply && self->request_count++)
        return kl_fail_at(source->error, KLYNGE_BAD_INPUT, request->place,
                          "a second request; --batch answers one request a line");
    for (size_t i = 0; !source->in_folder && i < request->settings.count; i++)
        if (!copy_setting(source, &request->settings.items[i]))
            return false;
    return true;
}

static bool read_values(kl_source *source) {
    json_file self = {.source = source};
    kl_json *json = &self.json;
    bool read = kl_json_open(json, source->error);
    kl_json_follow(json, &source->stream,
                   (kl_json_watcher){before_documents, after_document, after_block, &self});
    while (read && kl_json_more(json)) {
        kl_set request = {0};
        read = kl_json_read_any(json, source->set, &request,
                                source->requests ? &request : source->set);
        if (read && request.place.source)
            read = source->requests ? kl_keep_request(source, &request)
                                    : join_request(&self, &request);
        kl_set_free(&request);
        read = read && after_document(&self);
    }
    if (read && kl_json_warning(json))
        kl_note(source->reader, "%s: %s", source->stream.place.source, kl_json_warning(json));
    kl_json_close(json);
    return read && source->error->status == KLYNGE_OK;
}

static bool mentions(klynge_text text, const char *key) {
    return memmem(text.bytes, text.length, key, strlen(key));
}

/* Lines of requests or replies, such as the pages of one search, are read as values in a row. */
static bool is_document_line(klynge_text line) {
    line = kl_trim(line);
    return line.length && line.bytes[line.length - 1] == '}' && !mentions(line, "\"documents\"") &&
           !mentions(line, "\"numFound\"") && !mentions(line, "\"result-set\"") &&
           !mentions(line, "\"hits\":{") && !mentions(line, "\"hits\": {");
}

kl_format *kl_format_of_json(kl_source *source) {
    klynge_text first;
    klynge_text sample;
    /* An array or a request may be one endless line, which is best not waited for. */
    if (!kl_stream_peek_until(&source->stream, KL_SAMPLE_SIZE, ',', &sample))
        return NULL;
    first = kl_trim(kl_take_until(&sample, '\n'));
    if (!kl_starts_with(first, "{") || mentions(first, "\"documents\""))
        return read_values;
    if (!kl_stream_peek(&source->stream, 0, &first))
        return NULL;
    bool lines = is_document_line(first);
    if (!kl_stream_peek(&source->stream, first.length + KL_SAMPLE_SIZE, &sample))
        return NULL;
    kl_take_until(&sample, '\n');
    return lines && kl_trim(sample).length ? kl_read_json_lines : read_values;
}
