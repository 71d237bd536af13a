/* The text of a Word document as it reads once all changes are accepted, and then its notes. */
#include "input/office/office.h"
#include "input/paragraphs.h"

typedef struct {
    kl_buffer text;
    size_t run_depth; /* of the run at hand, or 0 */
    size_t paragraph_start;
} word_text;

static bool is_switched_on(const kl_xml *xml) {
    return !kl_name_among(kl_xml_attribute(xml, "val"), "0|false|off");
}

/* A text box is stored twice, the second time as a fallback. "rt" spells out a pronunciation. */
static bool is_left_out(const char *name) {
    return kl_is_named(name, "pPr") || kl_is_named(name, "del") || kl_is_named(name, "moveFrom") ||
           kl_is_named(name, "Fallback") || kl_is_named(name, "rt") ||
           kl_is_named(name, "rPrChange");
}

static void end_paragraph(word_text *self) {
    if (self->text.count > self->paragraph_start)
        kl_put_string(&self->text, "\n\n");
    self->paragraph_start = self->text.count;
}

static bool on_open(void *user, kl_xml *xml, const char *name) {
    word_text *self = user;
    if (kl_is_named(name, "t"))
        xml->text = &self->text;
    else if (kl_is_named(name, "r"))
        self->run_depth = xml->depth;
    else if (kl_is_named(name, "p"))
        end_paragraph(self);
    else if (kl_is_named(name, "tab") || kl_is_named(name, "ptab"))
        kl_put_string(&self->text, "\t");
    else if (kl_is_named(name, "br") || kl_is_named(name, "cr"))
        kl_put_string(&self->text, "\n");
    else if (kl_is_named(name, "noBreakHyphen"))
        kl_put_string(&self->text, "-");
    else if (kl_is_named(name, "vanish") && self->run_depth && is_switched_on(xml))
        xml->ignored = self->run_depth;
    else if (is_left_out(name))
        xml->ignored = xml->depth;
    return true;
}

static bool on_close(void *user, kl_xml *xml, const char *name) {
    word_text *self = user;
    xml->text = NULL;
    if (kl_is_named(name, "p"))
        end_paragraph(self);
    if (xml->depth <= self->run_depth)
        self->run_depth = 0;
    return true;
}

bool kl_read_docx(kl_archive *archive, const char *part, const kl_links *links) {
    const char *parts[] = {part, kl_linked_part(links, "footnotes"),
                           kl_linked_part(links, "endnotes")};
    word_text self = {0};
    bool read = true;
    for (size_t i = 0; read && i < KL_COUNT(parts); i++)
        read = !parts[i] ||
               kl_archive_parse(archive, parts[i], (kl_xml_handler){on_open, on_close, &self});
    read = read && kl_add_paragraphs(archive->source, &self.text, "the document has no text");
    kl_buffer_free(&self.text);
    return read;
}
