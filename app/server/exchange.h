/* One request and its answer, as an endpoint sees them. */
#ifndef KL_EXCHANGE_H
#define KL_EXCHANGE_H

#include "input/settings.h"
#include "server/server.h"

typedef struct {
    kl_server *server;
    kl_client *client;
    kl_setting_list arguments; /* of the query string; one without a value has "" */
    kl_buffer body;            /* unpacked */

    /* See work.h. */
    kl_lane *lane;
    klynge_context *context;
    double work_start_ms;
    double reviewed_ms; /* how far into the work its lane and client were last looked at */
    bool greedy;        /* it may have left much memory or many threads behind */

    kl_buffer out;
    kl_buffer notes;  /* the reader's, as JSON strings with commas between them */
    kl_error error;   /* sent in place of `out` */
    unsigned refusal; /* the HTTP status, where that of `error` does not tell it */
    kl_error cause;   /* what lies behind an error whose wording Carrot2 dictates */
    size_t document_count;
} kl_exchange;

/* Fills `out`, or fails. */
typedef bool kl_endpoint(kl_exchange *exchange);

/* These three record the first failure only. The first two always return false. */
__attribute__((format(printf, 3, 4))) bool kl_refuse(kl_exchange *exchange, unsigned status,
                                                     const char *format, ...);
bool kl_refuse_as_busy(kl_exchange *exchange);
bool kl_check_status(kl_exchange *exchange, klynge_status status);

/* Fails unless the body is UTF-8, and skips its byte order mark. */
bool kl_body_as_text(const kl_exchange *exchange, klynge_text *text, kl_error *error);

/* Replaces `out` with the error, in Carrot2's shape, and returns the HTTP status. */
unsigned kl_write_failure(kl_exchange *exchange);

#endif
