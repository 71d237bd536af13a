/* Carrot2's XML: a <searchresult> with a <query> and <document>s, whose children are the fields. */
#include "input/page/charset.h"
#include "input/source.h"
#include "input/xml.h"

enum { ROOT = 1, DOCUMENT = 2, FIELD = 3, STEP = 1 << 20 };

typedef struct {
    kl_source *source;
    kl_set *set;
    kl_buffer name, value; /* of the field or query at hand */
    size_t value_depth;
    size_t count;
} result_reader;

static bool add_cell(result_reader *self, klynge_text name, klynge_text value, const kl_xml *xml) {
    uint32_t field = kl_set_add_field(self->set, name, kl_xml_place(xml), xml->error);
    return field != KL_NONE && kl_set_add_cell(self->set, field, kl_trim(value), xml->error);
}

static klynge_text text_in(const kl_buffer *buffer) {
    return (klynge_text){buffer->count ? buffer->items : "", buffer->count};
}

/* Carrot2 3 wrote further fields as <field key="name"><value value="..."/></field>. */
static bool begin_value(result_reader *self, kl_xml *xml, const char *name) {
    klynge_text key = kl_xml_attribute(xml, "key");
    key = key.length && kl_is_named(name, "field") ? key : kl_text_of(name);
    self->name.count = self->value.count = 0;
    kl_put(&self->name, key.bytes, key.length);
    self->value_depth = xml->depth;
    xml->text = &self->value;
    return !self->name.failed || kl_fail_memory(xml->error);
}

static bool begin_document(result_reader *self, const kl_xml *xml) {
    klynge_text id = kl_xml_attribute(xml, "id");
    return kl_hand_on_if_full(self->source) &&
           kl_set_add_record(self->set, (kl_place){xml->name, ++self->count}, xml->error) &&
           (!id.length || add_cell(self, kl_text_of("id"), id, xml));
}

static bool on_open(void *user, kl_xml *xml, const char *name) {
    result_reader *self = user;
    if (xml->depth == ROOT)
        return kl_name_among(kl_text_of(name), "searchresult") ||
               kl_fail_at(xml->error, KLYNGE_BAD_INPUT, kl_xml_place(xml),
                          "of XML, only Carrot2's <searchresult> is read, and this is <%s>; save "
                          "it as JSON or CSV",
                          name);
    if (xml->text) {
        klynge_text value = kl_xml_attribute(xml, "value");
        kl_put(&self->value, value.bytes, kl_is_named(name, "value") ? value.length : 0);
        return !self->value.failed || kl_fail_memory(xml->error);
    }
    if (xml->depth == FIELD || kl_name_among(kl_text_of(name), "query"))
        return begin_value(self, xml, name);
    if (kl_name_among(kl_text_of(name), "document"))
        return begin_document(self, xml);
    xml->ignored = xml->depth;
    return true;
}

static bool on_close(void *user, kl_xml *xml, const char *name) {
    result_reader *self = user;
    if (!xml->text || xml->depth != self->value_depth) {
        kl_put(&self->value, "\n", xml->text && kl_name_among(kl_text_of(name), "p|br|li|source"));
        return !self->value.failed || kl_fail_memory(xml->error);
    }
    klynge_text value = kl_trim(text_in(&self->value));
    xml->text = NULL;
    if (xml->depth == FIELD)
        return add_cell(self, text_in(&self->name), value, xml);
    return !value.length || self->source->in_folder ||
           kl_add_setting(&self->set->settings, kl_text_of("query"), value, kl_xml_place(xml),
                          xml->error);
}

static bool parse(result_reader *self, klynge_text text) {
    kl_source *source = self->source;
    kl_xml xml;
    bool going = kl_xml_open(&xml, (kl_xml_handler){on_open, on_close, self},
                             source->stream.place.source, true, source->error);
    for (klynge_text rest = kl_trim(text); going;) {
        klynge_text step = {rest.bytes, KL_MIN(rest.length, STEP)};
        going = kl_xml_feed(&xml, step) && step.length &&
                kl_go_on_reading(source, 1 - (double)rest.length / (double)text.length);
        rest = kl_text_after(rest, step.length);
    }
    kl_xml_close(&xml);
    return source->error->status == KLYNGE_OK;
}

bool kl_read_carrot2_xml(kl_source *source) {
    kl_raw_page raw = {.charset = source->reader->charset,
                       .place.source = source->stream.place.source};
    kl_set request = {.place = {raw.place.source, 1}};
    result_reader self = {.source = source, .set = source->requests ? &request : source->set};
    kl_buffer room = {0};
    klynge_text text;
    bool read = kl_stream_peek_bytes(&source->stream, KL_WHOLE_STREAM, &raw.bytes) &&
                kl_decode_page(&raw, &room, &text, source->error) && parse(&self, text) &&
                (!source->requests || kl_keep_request(source, &request));
    kl_set_free(&request);
    kl_buffer_free(&room);
    kl_buffer_free(&self.name);
    kl_buffer_free(&self.value);
    return read;
}
