#include "server/exchange.h"

#include <microhttpd.h>
#include <stdarg.h>
#include <stdio.h>

#include "input/encoding.h"
#include "output/escape.h"

bool kl_refuse(kl_exchange *exchange, unsigned status, const char *format, ...) {
    if (exchange->error.status != KLYNGE_OK)
        return false;
    exchange->error.status = KLYNGE_BAD_INPUT;
    exchange->refusal = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(exchange->error.message, sizeof exchange->error.message, format, arguments);
    va_end(arguments);
    return false;
}

bool kl_refuse_as_busy(kl_exchange *exchange) {
    return kl_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is busy; try again soon");
}

bool kl_check_status(kl_exchange *exchange, klynge_status status) {
    return status == KLYNGE_OK ||
           kl_fail(&exchange->error, status, "%s", klynge_message(exchange->context));
}

bool kl_body_as_text(const kl_exchange *exchange, klynge_text *text, kl_error *error) {
    static const char mark[] = "\uFEFF";
    *text = (klynge_text){exchange->body.items, exchange->body.count};
    if (!strncmp(text->bytes, mark, strlen(mark)))
        *text = kl_text_after(*text, strlen(mark));
    return kl_is_utf8(*text) || kl_fail(error, KLYNGE_BAD_INPUT, "the body is not UTF-8 text");
}

static unsigned status_of(const kl_exchange *exchange) {
    if (exchange->refusal)
        return exchange->refusal;
    switch (exchange->error.status) {
    case KLYNGE_BAD_INPUT:
    case KLYNGE_BAD_PARAMETER:
        return MHD_HTTP_BAD_REQUEST;
    case KLYNGE_TOO_LARGE:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    case KLYNGE_NO_MEMORY:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

unsigned kl_write_failure(kl_exchange *exchange) {
    unsigned status = status_of(exchange);
    const char *message = exchange->error.message;
    /* Our own faults name our files, and are for the log only. */
    if (status == MHD_HTTP_INTERNAL_SERVER_ERROR) {
        fprintf(stderr, "klynge: %s\n", message);
        message = "Unhandled internal exception.";
    }
    kl_buffer *out = &exchange->out;
    kl_buffer_free(out);
    kl_put_format(out, "{\n  \"type\" : \"%s\",\n  \"message\" : ",
                  status < MHD_HTTP_INTERNAL_SERVER_ERROR ? "BAD_REQUEST" : "UNHANDLED_ERROR");
    kl_put_json_string(out, kl_text_of(message));
    if (exchange->cause.status != KLYNGE_OK) {
        kl_put_string(out, ",\n  \"exception\" : ");
        kl_put_json_string(out, kl_text_of(exchange->cause.message));
        kl_put_string(out, ",\n  \"stacktrace\" : \"\"");
    }
    kl_put_string(out, "\n}\n");
    return status;
}
