/* Reading one tag in text that need not be HTML. */
#ifndef KL_TAGS_H
#define KL_TAGS_H

#include "base/ascii.h"
#include "base/common.h"

typedef struct {
    klynge_text name;
    const char *end;
    bool closes;
    bool is_sure; /* by its form alone */
} kl_tag;

/* `at` is at a "<". A snippet may end in the middle of a tag. */
bool kl_read_tag(const char *at, const char *end, kl_tag *found);

/* Searches from `*at`, which moves on. */
bool kl_next_closing_tag(const char **at, const char *end, kl_tag *found);

/* `list` is in lower case, with a space on each side of every name. */
bool kl_tag_is_among(klynge_text name, const char *list);

/* A hash that ignores case. */
uint64_t kl_tag_key(klynge_text name);

#endif
