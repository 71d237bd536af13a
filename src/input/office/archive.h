/* An office file: a ZIP archive of XML parts. */
#ifndef KL_ARCHIVE_H
#define KL_ARCHIVE_H

#include "input/source.h"
#include "input/xml.h"

typedef struct {
    kl_source *source;
    const char *name; /* of the file */
    struct zip *zip;
    size_t allowance; /* how many more bytes it may expand to */
    kl_arena arena;
} kl_archive;

/* Takes all of `source->stream`. Close the archive after a failure too. */
bool kl_archive_open(kl_archive *archive, kl_source *source);
void kl_archive_close(kl_archive *archive);

/* Fails once the file has expanded too far, be it by unpacking or by repeating its strings. */
bool kl_archive_expand(kl_archive *archive, size_t bytes);

bool kl_archive_has(const kl_archive *archive, const char *part);

/* False after a failure only, and not for a handler that has seen enough. */
bool kl_archive_parse(kl_archive *archive, const char *part, kl_xml_handler handler);

#endif
