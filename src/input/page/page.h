/* The bytes of one page to its title and text. */
#ifndef KL_PAGE_H
#define KL_PAGE_H

#include "input/page/charset.h"
#include "input/page/outline.h"
#include "input/page/prose.h"

typedef enum {
    KL_HTML,
    KL_PLAIN_TEXT,
    KL_BLOCK_A_LINE, /* as in WET files */
} kl_page_format;

/* Zero it, and free it after a failure too. */
typedef struct {
    klynge_text title;
    kl_marked_text whole;
    kl_outline outline; /* holds both */
} kl_page;

bool kl_read_page(const kl_raw_page *raw, kl_page_format format, kl_page *page, kl_error *error);
void kl_page_free(kl_page *page);

/* Only KLYNGE_PAGE_PARAGRAPHS needs the dictionary. */
void kl_put_page_text(kl_buffer *out, const kl_page *page, klynge_page_text choice,
                      const kl_dictionary *dictionary);

/* Do the bytes begin as a whole HTML document does? */
bool kl_starts_as_html(klynge_text bytes);

#endif
