/* XML as a run of events, by libxml2. Nothing outside it is read, and it may declare no entities.
 */
#ifndef KL_XML_H
#define KL_XML_H

#include "base/buffer.h"
#include "input/scan.h"

typedef struct kl_xml kl_xml;

/* Names come without their prefix. Returning false ends the parse, with or without a failure. */
typedef struct {
    bool (*open)(void *user, kl_xml *xml, const char *name);
    bool (*close)(void *user, kl_xml *xml, const char *name); /* may be NULL */
    void *user;
} kl_xml_handler;

struct kl_xml {
    size_t depth;    /* of the element at hand; the root's is 1 */
    kl_buffer *text; /* takes the text while a handler has it set */
    size_t ignored;  /* a handler sets it to `depth` to hear no more of that element */

    bool has_stopped, is_complete;
    kl_xml_handler handler;
    const char *name;
    kl_error *error;
    struct _xmlParserCtxt *parser;
    const unsigned char **attributes;
    size_t attribute_count;
    size_t signs_in_tag;
};

/* Before any use of libxml2, on any thread. */
void kl_start_libxml2(void);

/* `name` is for messages. With `is_utf8`, what the text declares does not count. Close the parser
 * after a failure too. */
bool kl_xml_open(kl_xml *xml, kl_xml_handler handler, const char *name, bool is_utf8,
                 kl_error *error);
void kl_xml_close(kl_xml *xml);

/* Takes the next bytes; none are the end. False once the parse has stopped or failed. */
bool kl_xml_feed(kl_xml *xml, klynge_text bytes);

/* Of the element that is being opened; empty if it has none of that name. */
klynge_text kl_xml_attribute(const kl_xml *xml, const char *name);

kl_place kl_xml_place(const kl_xml *xml);

static inline bool kl_is_named(const char *name, const char *wanted) {
    return !strcmp(name, wanted);
}

#endif
