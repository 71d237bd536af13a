/* The piece of a document that shows best why it was found (thesis 3.4 and 6.6.2). */
#ifndef KL_SNIPPET_H
#define KL_SNIPPET_H

#include "base/arena.h"
#include "index/search/places.h"
#include "index/store/document.h"

#define KL_ELLIPSIS " … "

enum { KL_ELLIPSIS_LENGTH = 3 };

/* Bytes of the document's text. The second part is empty, or lies after the first. */
typedef struct {
    klynge_span parts[2];
} kl_snippet;

/* Drops the matches that no snippet can show. The snippet has at most `length` characters. */
kl_snippet kl_choose_snippet(const kl_stored_document *document, kl_matches *matches,
                             uint32_t length);

/* Sets the hit's snippet and highlights, unless `arena` fails. False if the stored text is not
 * UTF-8, which only a forged index can bring about. */
bool kl_show_snippet(const kl_stored_document *document, kl_snippet snippet,
                     const kl_matches *matches, klynge_hit *hit, kl_arena *arena);

#endif
