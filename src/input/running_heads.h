/* A PDF does not mark its headers, footers and page numbers, which would make a topic. */
#ifndef KL_RUNNING_HEADS_H
#define KL_RUNNING_HEADS_H

#include "base/buffer.h"
#include "base/common.h"

/* Form feeds end the pages of `text`. A line that, but for its digits, stands near the top or the
 * bottom of many is kept only the first time. Leaves `out` failed when out of memory. */
void kl_put_without_running_heads(kl_buffer *out, klynge_text text);

#endif
