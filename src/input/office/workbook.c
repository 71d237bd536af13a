#include "input/office/workbook.h"

#include <stdlib.h>
#include <unicode/utf8.h>

/* ---- The list of sheets ---- */

typedef struct {
    kl_workbook *book;
    const kl_links *links;
} lister;

static bool list_sheet(void *user, kl_xml *xml, const char *name) {
    lister *self = user;
    kl_workbook *book = self->book;
    if (xml->depth == 2 && kl_is_named(name, "workbookPr"))
        book->from_1904 = kl_name_among(kl_xml_attribute(xml, "date1904"), "1|true");
    if (xml->depth != 3 || !kl_is_named(name, "sheet"))
        return true;
    klynge_text title = kl_xml_attribute(xml, "name");
    uint32_t id = kl_strings_find(&self->links->ids, kl_xml_attribute(xml, "id"));
    bool is_hidden = kl_name_among(kl_xml_attribute(xml, "state"), "hidden|veryHidden");
    if (id == KL_NONE)
        return is_hidden || kl_fail(xml->error, KLYNGE_BAD_INPUT,
                                    "%s: the file is damaged: the sheet \"%.*s\" is missing",
                                    book->archive->name, (int)title.length, title.bytes);
    kl_link link = self->links->by_id.items[id];
    if (strcmp(link.kind, "worksheet") != 0) /* a chart, say */
        return true;
    kl_sheet sheet = {.name = kl_arena_string(&book->archive->arena, title.bytes, title.length),
                      .part = link.part,
                      .is_hidden = is_hidden};
    return (sheet.name && KL_PUSH(&book->sheets, sheet)) || kl_fail_memory(xml->error);
}

/* ---- Styles ---- */

typedef struct {
    kl_workbook *book;
    kl_strings ids; /* of the formats that the workbook spells out */
    KL_VECTOR(kl_number_format) by_id;
} stylist;

static bool add_format(stylist *self, const kl_xml *xml) {
    uint32_t id = kl_strings_add(&self->ids, kl_xml_attribute(xml, "numFmtId"));
    return id != KL_NONE &&
           (id < self->by_id.count ||
            KL_PUSH(&self->by_id, kl_parse_number_format(kl_xml_attribute(xml, "formatCode"))));
}

static bool add_style(stylist *self, const kl_xml *xml) {
    klynge_text name = kl_xml_attribute(xml, "numFmtId");
    uint32_t id = kl_strings_find(&self->ids, name);
    size_t number = 0;
    kl_parse_size(name, 10, &number);
    return KL_PUSH(&self->book->formats, id < self->by_id.count
                                             ? self->by_id.items[id]
                                             : kl_built_in_number_format(number));
}

static bool read_style(void *user, kl_xml *xml, const char *name) {
    bool added = true;
    if (xml->depth == 2 && !kl_is_named(name, "numFmts") && !kl_is_named(name, "cellXfs"))
        xml->ignored = xml->depth;
    else if (kl_is_named(name, "numFmt"))
        added = add_format(user, xml);
    else if (kl_is_named(name, "xf"))
        added = add_style(user, xml);
    return added || kl_fail_memory(xml->error);
}

static bool read_styles(kl_workbook *book, const char *part) {
    stylist self = {.book = book};
    bool read =
        !part || kl_archive_parse(book->archive, part, (kl_xml_handler){read_style, NULL, &self});
    kl_strings_free(&self.ids);
    free(self.by_id.items);
    return read;
}

/* ---- Strings ---- */

void kl_unescape_cell(kl_buffer *text, size_t start) {
    enum { ESCAPE = sizeof "_x000A_" - 1 };
    char *bytes = text->items;
    if (text->count < start + ESCAPE || !memchr(bytes + start, '_', text->count - start))
        return;
    size_t out = start;
    for (size_t at = start; at < text->count;) {
        size_t code = 0;
        if (bytes[at] == '_' && at + ESCAPE <= text->count && bytes[at + 1] == 'x' &&
            bytes[at + ESCAPE - 1] == '_' &&
            kl_parse_size((klynge_text){bytes + at + 2, 4}, 16, &code)) {
            code = code && !U_IS_SURROGATE(code) ? code : 0xFFFD;
            U8_APPEND_UNSAFE(bytes, out, code);
            at += ESCAPE;
        } else {
            bytes[out++] = bytes[at++];
        }
    }
    text->count = out;
}

/* Rich text is several runs of one string. "rPh" spells out a pronunciation. */
static bool open_in_string(void *user, kl_xml *xml, const char *name) {
    if (kl_is_named(name, "t"))
        xml->text = &((kl_workbook *)user)->strings;
    else if (kl_is_named(name, "rPh"))
        xml->ignored = xml->depth;
    return true;
}

static bool close_in_string(void *user, kl_xml *xml, const char *name) {
    kl_workbook *book = user;
    xml->text = NULL;
    if (!kl_is_named(name, "si"))
        return true;
    size_t count = book->string_ends.count;
    kl_unescape_cell(&book->strings, count ? book->string_ends.items[count - 1] : 0);
    return KL_PUSH(&book->string_ends, book->strings.count) || kl_fail_memory(xml->error);
}

bool kl_open_workbook(kl_workbook *book, kl_archive *archive, const char *part,
                      const kl_links *links) {
    book->archive = archive;
    const char *strings = kl_linked_part(links, "sharedStrings");
    kl_put(&book->strings, "", 0);
    return (!book->strings.failed || kl_fail_memory(archive->source->error)) &&
           kl_archive_parse(archive, part,
                            (kl_xml_handler){list_sheet, NULL, &(lister){book, links}}) &&
           read_styles(book, kl_linked_part(links, "styles")) &&
           (!strings || kl_archive_parse(archive, strings,
                                         (kl_xml_handler){open_in_string, close_in_string, book}));
}

void kl_workbook_free(kl_workbook *book) {
    free(book->sheets.items);
    free(book->formats.items);
    kl_buffer_free(&book->strings);
    free(book->string_ends.items);
}
