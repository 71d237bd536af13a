/* The text that was read from a page. Writers append, and leave `out->failed` to check. */
#ifndef KL_EXTRACTS_H
#define KL_EXTRACTS_H

#include "base/buffer.h"
#include "klynge.h"

/* A line with the URL and title, then the blocks. */
void kl_write_extract_text(kl_buffer *out, const klynge_page *page);

/* One line. */
void kl_write_extract_json(kl_buffer *out, const klynge_page *page);

#endif
