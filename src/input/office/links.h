/* How the parts of an office file point to each other. */
#ifndef KL_LINKS_H
#define KL_LINKS_H

#include "input/office/archive.h"

typedef struct {
    const char *kind; /* the last word of its type, such as "styles" */
    const char *part;
} kl_link;

/* What one part points to. Zero it, and free it after a failure too. */
typedef struct {
    kl_strings ids;
    KL_VECTOR(kl_link) by_id;
} kl_links;

/* The part "" is the archive itself. */
bool kl_read_links(kl_archive *archive, const char *part, kl_links *links);
void kl_links_free(kl_links *links);

/* The first part of that kind, or NULL. */
const char *kl_linked_part(const kl_links *links, const char *kind);

#endif
