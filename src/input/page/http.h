/* An HTTP response as a crawler stored it. WARC's own headers have the same form. */
#ifndef KL_HTTP_H
#define KL_HTTP_H

#include "base/buffer.h"
#include "input/scan.h"

/* Takes the lines up to the first empty one off `text`, and drops that one. */
klynge_text kl_take_headers(klynge_text *text);

/* Empty if there is no such header. */
klynge_text kl_header_value(klynge_text headers, const char *name);

/* Undoes chunks and compression, with the two rooms holding the result. A body that was cut short
 * gives what it has, and one that the crawler had decoded already is left as it is. */
bool kl_decode_body(klynge_text headers, klynge_text *body, kl_buffer rooms[2], kl_place place,
                    kl_error *error);

#endif
