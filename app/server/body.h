/* Bodies on their way in and out, and their gzip. */
#ifndef KL_BODY_H
#define KL_BODY_H

#include "input/inflater.h"
#include "server/exchange.h"

/* A zeroed upload has received nothing. */
typedef struct {
    size_t received; /* packed */
    size_t held;     /* the body's part of the server's `held_bytes` */
    kl_inflater *inflater;
} kl_upload;

/* Refuses a body that is known to be too large before it is read. */
bool kl_check_body_size(kl_exchange *exchange, size_t size);

/* Adds to the exchange's body, and unpacks one that starts as gzip. */
bool kl_receive(kl_upload *upload, kl_exchange *exchange, klynge_text piece);
bool kl_finish_upload(const kl_upload *upload, kl_exchange *exchange);

/* Frees the body too. */
void kl_upload_free(kl_upload *upload, kl_exchange *exchange);

/* Packs `content` in place, if it is worth it and the Accept-Encoding header allows. */
bool kl_gzip_if_accepted(kl_buffer *content, const char *accepted);

#endif
