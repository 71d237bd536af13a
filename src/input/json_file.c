/* A JSON file: a request, a search engine's reply, an array, or any number of values in a row. */
#include "input/json.h"
#include "input/source.h"

typedef struct {
    kl_source *source;
    kl_json json;
    size_t request_count;
    bool may_hand_on;
    size_t batches_before;
} json_file;

static bool after_document(void *user) {
    json_file *self = user;
    return !self->may_hand_on || kl_hand_on_if_full(self->source);
}

static bool after_block(void *user) {
    const kl_source *source = ((json_file *)user)->source;
    return kl_go_on_reading(source, kl_stream_done(&source->stream));
}

static bool copy_setting(kl_source *source, const kl_setting *setting) {
    return kl_add_setting(&source->set->settings, kl_text_of(setting->name),
                          kl_text_of(setting->value), setting->place, source->error);
}

static bool heeds_settings(const kl_source *source) {
    return !source->in_folder && source->reader->purpose == KL_FOR_CLUSTERING;
}

static size_t batch_count(const kl_source *source) {
    return source->outlet ? source->outlet->batch_count : 0;
}

/* Records cannot be handed on before it is known which of their fields the request wants. */
static bool before_documents(void *user, const kl_setting_list *so_far, kl_place request) {
    json_file *self = user;
    kl_source *source = self->source;
    const kl_setting *fields = kl_last_setting(so_far, "fields");
    if (!source->set->records.count && !batch_count(source))
        source->set->place = request;
    if (!source->outlet || !heeds_settings(source))
        return true;
    self->may_hand_on = fields || !kl_stream_may_end_with(&source->stream, "\"fields\"");
    self->batches_before = fields ? SIZE_MAX : batch_count(source);
    return !fields || copy_setting(source, fields);
}

static bool join_request(json_file *self, const kl_set *request) {
    kl_source *source = self->source;
    if (!self->json.is_reply && self->request_count++)
        return kl_fail_at(source->error, KLYNGE_BAD_INPUT, request->place,
                          "a second request; --batch answers one request a line");
    if (batch_count(source) > self->batches_before && kl_last_setting(&request->settings, "fields"))
        return kl_fail_at(source->error, KLYNGE_BAD_INPUT, request->place,
                          "in a request this large, \"parameters\" must precede \"documents\"");
    for (size_t i = 0; !source->in_folder && i < request->settings.count; i++)
        if (!copy_setting(source, &request->settings.items[i]))
            return false;
    return true;
}

static bool read_values(kl_source *source) {
    json_file self = {.source = source, .may_hand_on = true, .batches_before = SIZE_MAX};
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

bool kl_read_json(kl_source *source) {
    klynge_text first;
    klynge_text sample;
    /* An array or a request may be one endless line, which is best not waited for. */
    if (!kl_stream_peek_until(&source->stream, KL_SAMPLE_SIZE, ',', &sample))
        return false;
    first = kl_trim(kl_take_until(&sample, '\n'));
    if (!kl_starts_with(first, "{") || mentions(first, "\"documents\""))
        return read_values(source);
    if (!kl_stream_peek(&source->stream, 0, &first))
        return false;
    bool lines = is_document_line(first);
    if (!kl_stream_peek(&source->stream, first.length + KL_SAMPLE_SIZE, &sample))
        return false;
    kl_take_until(&sample, '\n');
    return lines && kl_trim(sample).length ? kl_read_json_lines(source) : read_values(source);
}
