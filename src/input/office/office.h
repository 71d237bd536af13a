/* Workbooks and Word documents (ECMA-376). */
#ifndef KL_OFFICE_H
#define KL_OFFICE_H

#include "input/office/links.h"

/* Reads `source->stream`, a ZIP archive, by what it turns out to hold. */
bool kl_read_office(kl_source *source);

/* `part` is the archive's main one, and `links` are those of `part`. */
bool kl_read_xlsx(kl_archive *archive, const char *part, const kl_links *links);
bool kl_read_docx(kl_archive *archive, const char *part, const kl_links *links);

#endif
