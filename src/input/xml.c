#include "input/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <pthread.h>

#include "input/limits.h"

enum { STEP = 32 << 10, PARTS_OF_ATTRIBUTE = 5 };

void kl_start_libxml2(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
}

kl_place kl_xml_place(const kl_xml *xml) {
    return (kl_place){xml->name, (size_t)xmlSAX2GetLineNumber(xml->parser)};
}

static void stop(kl_xml *xml) {
    xml->has_stopped = true;
    xmlStopParser(xml->parser);
}

static bool fail_attributes(kl_xml *xml) {
    return kl_fail_at(xml->error, KLYNGE_TOO_LARGE, kl_xml_place(xml),
                      "an element has more than %d attributes", KL_MOST_XML_ATTRIBUTES);
}

static bool check_limits(kl_xml *xml) {
    if (xml->depth > KL_MOST_XML_NESTING)
        return kl_fail_at(xml->error, KLYNGE_TOO_LARGE, kl_xml_place(xml),
                          "XML nested more than %d deep", KL_MOST_XML_NESTING);
    size_t namespaces = (size_t)xml->parser->nsNr / 2;
    return xml->attribute_count + namespaces <= KL_MOST_XML_ATTRIBUTES || fail_attributes(xml);
}

static void on_open(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                    int namespace_count, const xmlChar **namespaces, int attribute_count,
                    int default_count, const xmlChar **attributes) {
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)default_count;
    kl_xml *xml = user;
    xml->depth++;
    xml->attributes = attributes;
    xml->attribute_count = (size_t)attribute_count;
    xml->signs_in_tag = 0;
    if (!check_limits(xml) ||
        (!xml->ignored && !xml->handler.open(xml->handler.user, xml, (const char *)name)))
        stop(xml);
}

static void on_close(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    (void)prefix, (void)uri;
    kl_xml *xml = user;
    if (!xml->ignored && xml->handler.close &&
        !xml->handler.close(xml->handler.user, xml, (const char *)name))
        stop(xml);
    if (xml->ignored == xml->depth--)
        xml->ignored = 0;
    xml->is_complete = !xml->depth;
}

static void on_text(void *user, const xmlChar *bytes, int length) {
    kl_xml *xml = user;
    if (!xml->text || xml->ignored)
        return;
    kl_put(xml->text, bytes, (size_t)length);
    if (xml->text->failed)
        kl_fail_memory(xml->error);
    else if (xml->text->count >> 20 >= KL_MOST_HELD_MIB)
        kl_fail_at(xml->error, KLYNGE_TOO_LARGE, kl_xml_place(xml), "more than %d MiB of text",
                   KL_MOST_HELD_MIB);
    if (xml->error->status != KLYNGE_OK)
        stop(xml);
}

/* Declarations are how a small file is made to expand, or to read another. */
static void on_doctype(void *user, const xmlChar *name, const xmlChar *id, const xmlChar *address) {
    (void)name, (void)id, (void)address;
    kl_xml *xml = user;
    if (*xml->parser->input->cur != '[')
        return;
    kl_fail_at(xml->error, KLYNGE_BAD_INPUT, kl_xml_place(xml),
               "XML that declares entities or the like in its DOCTYPE is not read");
    stop(xml);
}

/* `fault` is const from libxml2 2.12 on, and a plain pointer suits both. */
static void on_fault(void *user, const void *fault) {
    kl_xml *xml = user;
    const xmlError *cause = fault;
    if (xml->has_stopped || cause->level < XML_ERR_ERROR || cause->domain == XML_FROM_NAMESPACE)
        return;
    if (cause->code == XML_ERR_NO_MEMORY)
        kl_fail_memory(xml->error);
    const char *message = cause->message ? cause->message : "";
    if (cause->code == XML_ERR_DOCUMENT_END && !xml->is_complete)
        message = "it ends too early";
    kl_fail_at(xml->error, KLYNGE_BAD_INPUT, (kl_place){xml->name, (size_t)cause->line},
               "invalid XML: %.*s", (int)strcspn(message, "\n"), message);
    xml->has_stopped = true;
}

bool kl_xml_open(kl_xml *xml, kl_xml_handler handler, const char *name, bool is_utf8,
                 kl_error *error) {
    kl_start_libxml2();
    xmlSAXHandler events = {.initialized = XML_SAX2_MAGIC,
                            .internalSubset = on_doctype,
                            .startElementNs = on_open,
                            .endElementNs = on_close,
                            .characters = on_text,
                            .ignorableWhitespace = on_text,
                            .cdataBlock = on_text,
                            .serror = (xmlStructuredErrorFunc)on_fault};
    *xml = (kl_xml){.handler = handler, .name = name, .error = error};
    xml->parser = xmlCreatePushParserCtxt(&events, xml, NULL, 0, NULL);
    if (!xml->parser)
        return kl_fail_memory(error);
    /* With no entities to declare, NOENT only has "&amp;" decoded in attributes. */
    xmlCtxtUseOptions(xml->parser,
                      XML_PARSE_NONET | XML_PARSE_NOENT | (is_utf8 ? XML_PARSE_IGNORE_ENC : 0));
    return true;
}

void kl_xml_close(kl_xml *xml) {
    if (xml->parser)
        xmlFreeDoc(xml->parser->myDoc);
    xmlFreeParserCtxt(xml->parser);
}

/* libxml2 compares each attribute with all before it, and so is not given an endless tag. */
static bool check_open_tag(kl_xml *xml, klynge_text step) {
    if (xml->parser->instate != XML_PARSER_START_TAG || memchr(step.bytes, '<', step.length))
        return true;
    for (size_t i = 0; i < step.length; i++)
        xml->signs_in_tag += step.bytes[i] == '=';
    return xml->signs_in_tag <= KL_MOST_XML_ATTRIBUTES || fail_attributes(xml);
}

bool kl_xml_feed(kl_xml *xml, klynge_text bytes) {
    bool is_end = !bytes.length;
    do {
        klynge_text step = {bytes.bytes, KL_MIN(bytes.length, STEP)};
        if (xmlParseChunk(xml->parser, step.bytes, (int)step.length, is_end) &&
            !xml->parser->wellFormed && !xml->has_stopped)
            kl_fail_at(xml->error, KLYNGE_BAD_INPUT, kl_xml_place(xml), "invalid XML");
        xml->has_stopped =
            xml->has_stopped || xml->error->status != KLYNGE_OK || !check_open_tag(xml, step);
        bytes = kl_text_after(bytes, step.length);
    } while (bytes.length && !xml->has_stopped);
    return !xml->has_stopped;
}

klynge_text kl_xml_attribute(const kl_xml *xml, const char *name) {
    for (size_t i = 0; i < xml->attribute_count; i++) {
        const char **parts = (const char **)xml->attributes + i * PARTS_OF_ATTRIBUTE;
        if (kl_is_named(parts[0], name))
            return (klynge_text){parts[3], (size_t)(parts[4] - parts[3])};
    }
    return kl_text_of("");
}
