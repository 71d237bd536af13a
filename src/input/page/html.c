#include "input/page/html.h"

#include <errno.h>
#include <libxml/HTMLparser.h>
#include <stdio.h>

#include "input/xml.h"
#include "text/entities.h"

/* libxml2 compares each attribute with all before it, and a stray end tag with all open elements.
 * These keep that work in bounds. */
enum { MOST_NAME_BYTES = 64 << 10, MOST_STEPS = 100000000 };

typedef struct {
    htmlParserCtxtPtr parser;
    kl_outliner outliner;
    bool holds_ampersand; /* which may turn out to begin an entity */
    bool owes_semicolon;  /* which ended one, and is yet to come as text */
    bool is_starved;      /* libxml2 got no memory, which it may tell only by never beginning */
    size_t steps;
} reading;

static void add_held_ampersand(reading *self) {
    if (self->holds_ampersand)
        kl_outline_add_text(&self->outliner, kl_text_of("&"));
    self->holds_ampersand = false;
}

static void count_steps(reading *self, size_t steps) {
    self->steps += steps;
    if (self->steps > MOST_STEPS)
        xmlStopParser(self->parser);
}

static void on_begin(void *user) {
    ((reading *)user)->is_starved = false;
}

static void on_start(void *user, const xmlChar *tag, const xmlChar **attributes) {
    reading *self = user;
    add_held_ampersand(self);
    size_t count = 0;
    while (attributes && attributes[2 * count])
        count++;
    kl_outline_open(&self->outliner, kl_traits_of((const char *)tag, (const char **)attributes));
    count_steps(self, count * count / 2);
}

static void on_end(void *user, const xmlChar *tag) {
    (void)tag;
    reading *self = user;
    add_held_ampersand(self);
    kl_outline_close(&self->outliner);
}

/* libxml2 passes on an entity that it does not know as "&", and then the name in its dictionary. */
static bool add_entity(reading *self, const xmlChar *name) {
    if (xmlDictOwns(self->parser->dict, name) != 1)
        return false;
    bool closed = *self->parser->input->cur == ';';
    char key[sizeof kl_entities->name + 1];
    snprintf(key, sizeof key, "%s%s", name, closed ? ";" : "");
    const char *text = kl_entity_text(kl_text_of(key));
    if (!text)
        return false;
    kl_outline_add_text(&self->outliner, kl_text_of(text));
    self->holds_ampersand = false;
    self->owes_semicolon = closed;
    return true;
}

static void on_text(void *user, const xmlChar *bytes, int length) {
    reading *self = user;
    if (self->holds_ampersand && add_entity(self, bytes))
        return;
    add_held_ampersand(self);
    klynge_text text = {(const char *)bytes, (size_t)length};
    text = kl_text_after(text, self->owes_semicolon && length);
    self->owes_semicolon = false;
    self->holds_ampersand = text.length == 1 && *text.bytes == '&';
    if (!self->holds_ampersand)
        kl_outline_add_text(&self->outliner, text);
}

/* `fault` is const from libxml2 2.12 on, and a plain pointer suits both. */
static void on_fault(void *user, const void *fault) {
    reading *self = user;
    if (((const xmlError *)fault)->code == XML_ERR_NO_MEMORY) {
        self->is_starved = true;
        xmlStopParser(self->parser); /* or it may never end */
    }
    count_steps(self, self->outliner.open.count);
}

/* libxml2 drops names in silence once its dictionary is full. */
static bool has_lost_names(reading *self) {
    static const xmlChar long_name[128] = {0};
    errno = 0;
    bool lost = !xmlDictLookup(self->parser->dict, long_name, sizeof long_name);
    self->is_starved |= lost && errno == ENOMEM;
    return lost;
}

static void run_parser(reading *self, klynge_text html) {
    *self->parser->sax = (htmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                          .startDocument = on_begin,
                                          .startElement = on_start,
                                          .endElement = on_end,
                                          .characters = on_text,
                                          .ignorableWhitespace = on_text,
                                          .serror = (xmlStructuredErrorFunc)on_fault};
    self->parser->userData = self;
    self->is_starved = true;
    xmlDictSetLimit(self->parser->dict, MOST_NAME_BYTES);
    /* Without RECOVER, a script ends at the first end tag inside it. */
    int options = HTML_PARSE_RECOVER | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
    xmlFreeDoc(
        htmlCtxtReadMemory(self->parser, html.bytes, (int)html.length, NULL, "UTF-8", options));
    add_held_ampersand(self);
}

bool kl_parse_html(klynge_text html, kl_outline *outline, kl_place place, kl_error *error) {
    kl_start_libxml2();
    reading self = {.parser = htmlNewParserCtxt()};
    bool ready = kl_outliner_begin(&self.outliner, outline) && self.parser && kl_load_traits();
    if (ready && html.length)
        run_parser(&self, html);
    bool too_tangled = self.steps > MOST_STEPS || (ready && has_lost_names(&self));
    htmlFreeParserCtxt(self.parser);
    if (!kl_outliner_end(&self.outliner) || !ready || self.is_starved)
        return kl_fail_memory(error);
    return !too_tangled ||
           kl_fail_at(error, KLYNGE_TOO_LARGE, place,
                      "the page has too many different names, attributes or unmatched tags");
}
