/* Pages as records with the fields url, title and text. */
#ifndef KL_PAGE_RECORDS_H
#define KL_PAGE_RECORDS_H

#include "input/page/page.h"
#include "input/source.h"

/* `url` may be empty. A page that cannot be read is skipped, and only a lack of memory or room
 * fails the source. */
bool kl_add_page(kl_source *source, const kl_raw_page *raw, kl_page_format format, klynge_text url);

/* As kl_skip(), and for a reader that extracts, adds an empty page. */
bool kl_skip_page(kl_source *source, const kl_error *fault, kl_place place, klynge_text url);

/* These read `source->stream`. */
bool kl_read_html(kl_source *source);
bool kl_read_warc(kl_source *source);

#endif
