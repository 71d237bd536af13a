/* A page's bytes to UTF-8. */
#ifndef KL_CHARSET_H
#define KL_CHARSET_H

#include "base/buffer.h"
#include "input/scan.h"

typedef struct {
    klynge_text bytes;
    klynge_text content_type; /* as its server sent it; may be empty */
    const char *charset;      /* named by the user, or NULL */
    kl_place place;
} kl_raw_page;

/* `*text` is valid UTF-8 without a signature or NUL: the page's own bytes, or those of `room`. */
bool kl_decode_page(const kl_raw_page *page, kl_buffer *room, klynge_text *text, kl_error *error);

#endif
