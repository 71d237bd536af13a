/* What an element's tag and attributes say about the text inside it. */
#ifndef KL_TRAITS_H
#define KL_TRAITS_H

#include "base/common.h"

enum {
    /* How it is shown */
    KL_IS_BLOCK = 1 << 0,
    KL_IS_HIDDEN = 1 << 1,
    KL_IS_HEADING = 1 << 2,
    KL_IS_LINK = 1 << 3,
    KL_IS_PREFORMATTED = 1 << 4,
    KL_IS_LINE_BREAK = 1 << 5,
    KL_IS_TITLE = 1 << 6,
    KL_IS_EMPTY = 1 << 7, /* libxml2 does not know that it has no end tag */

    /* What its author meant it for */
    KL_IS_CLUTTER = 1 << 8,   /* around the main text: a menu, a comment, an advertisement */
    KL_IS_TRIMMING = 1 << 9,  /* within it: a byline, a caption. Also said of whole layouts. */
    KL_IS_CONTENT = 1 << 10,  /* the main text, or a wrapper of it */
    KL_IS_HEADLINE = 1 << 11, /* h1 */
    KL_IS_MAIN = 1 << 12,     /* declared to be all of the content */
    KL_IS_ANCHOR = 1 << 13,   /* its id is made from its subject, as in "#shared-memory" */
};

/* Loads the vocabulary, once for all threads. False when out of memory. */
bool kl_load_traits(void);

/* `attributes` is NULL, or names and values in turn up to a NULL name. A value may be NULL. */
uint32_t kl_traits_of(const char *tag, const char *const *attributes);

#endif
