#include "input/office/office.h"

typedef bool (*format_reader)(kl_archive *archive, const char *part, const kl_links *links);

static bool choose_by_root(void *user, kl_xml *xml, const char *name) {
    (void)xml;
    if (kl_is_named(name, "workbook"))
        *(format_reader *)user = kl_read_xlsx;
    if (kl_is_named(name, "document"))
        *(format_reader *)user = kl_read_docx;
    return false;
}

static bool read_main_part(kl_archive *archive, const char *part) {
    format_reader read = NULL;
    if (part && kl_name_among(kl_extension_of(part), "xml") &&
        !kl_archive_parse(archive, part, (kl_xml_handler){choose_by_root, NULL, &read}))
        return false;
    if (!read)
        return kl_fail(archive->source->error, KLYNGE_BAD_INPUT,
                       "%s: this ZIP archive is neither XLSX nor DOCX; save it as one of those, or "
                       "unpack it",
                       archive->name);
    kl_links links = {0};
    bool done = kl_read_links(archive, part, &links) && read(archive, part, &links);
    kl_links_free(&links);
    return done;
}

bool kl_read_office(kl_source *source) {
    kl_archive archive;
    kl_links links = {0};
    bool read = kl_archive_open(&archive, source) && kl_read_links(&archive, "", &links) &&
                read_main_part(&archive, kl_linked_part(&links, "officeDocument"));
    kl_links_free(&links);
    kl_archive_close(&archive);
    return read;
}
