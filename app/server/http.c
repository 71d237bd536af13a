#include "server/http.h"

#include <malloc.h>
#include <math.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "output/page.h"
#include "server/access.h"
#include "server/body.h"
#include "server/routes.h"
#include "server/work.h"

enum { CONNECTION_BYTES = 128 << 10 }; /* for the headers, and for one piece of the body */

typedef struct {
    struct MHD_Connection *connection;
    const char *method;    /* ours, and so safe to log */
    const kl_route *route; /* or NULL */
    double start_ms;
    kl_upload upload;
    bool cut_short; /* answered before the body was read */
    unsigned status;
    kl_exchange exchange;
} request;

static const char *header(const request *self, const char *name) {
    return kl_mhd.MHD_lookup_connection_value(self->connection, MHD_HEADER_KIND, name);
}

static bool is_method(const request *self, const char *methods) {
    return kl_name_among(kl_text_of(self->method), methods);
}

static bool has_failed(const request *self) {
    return self->exchange.error.status != KLYNGE_OK;
}

static const char *allowed_methods(const kl_route *route) {
    static const char *const lists[] = {[KL_GET] = "GET, HEAD, OPTIONS",
                                        [KL_POST] = "POST, OPTIONS",
                                        [KL_GET | KL_POST] = "GET, HEAD, POST, OPTIONS"};
    return lists[route->methods];
}

/* ---- The request ---- */

static const char *known_method(const char *method) {
    static const char *const methods[] = {"POST", "GET", "HEAD", "OPTIONS"};
    for (size_t i = 0; i < KL_COUNT(methods); i++)
        if (!strcmp(method, methods[i]))
            return methods[i];
    return "-";
}

static enum MHD_Result add_argument(void *user, enum MHD_ValueKind kind, const char *name,
                                    const char *value) {
    (void)kind;
    kl_exchange *exchange = user;
    return !*name || kl_add_setting(&exchange->arguments, kl_text_of(name),
                                    kl_text_of(value ? value : ""), (kl_place){0}, &exchange->error)
               ? MHD_YES
               : MHD_NO;
}

static size_t declared_length(const request *self) {
    const char *length = header(self, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

/* Judges all that comes before the body. */
static bool admit(request *self) {
    kl_exchange *exchange = &self->exchange;
    if (!kl_is_host_allowed(exchange->server, header(self, "Host")))
        return kl_refuse(exchange, MHD_HTTP_FORBIDDEN,
                         "the Host header names another machine (--allow-host)");
    if (!self->route)
        return kl_refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such path");
    if (!strstr(allowed_methods(self->route), self->method))
        return kl_refuse(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "%s takes %s", self->route->path,
                         allowed_methods(self->route));
    const char *encoding = header(self, "Content-Encoding");
    if (encoding && !kl_name_among(kl_text_of(encoding), "gzip|identity"))
        return kl_refuse(exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                         "the only Content-Encoding is gzip");
    kl_mhd.MHD_get_connection_values(self->connection, MHD_GET_ARGUMENT_KIND, add_argument,
                                     exchange);
    return kl_check_body_size(exchange, declared_length(self)) && !has_failed(self);
}

static void run(request *self) {
    kl_exchange *exchange = &self->exchange;
    if (has_failed(self) || is_method(self, "OPTIONS") ||
        !kl_finish_upload(&self->upload, exchange))
        return;
    kl_suspend_timeout(exchange->client);
    bool done = self->route->works ? kl_work(exchange, self->route->endpoint)
                                   : self->route->endpoint(exchange);
    if (!done || exchange->out.failed)
        kl_fail_memory(&exchange->error);
}

/* ---- The answer ---- */

static void add_headers(const request *self, struct MHD_Response *response, bool gzipped) {
    const kl_server *server = self->exchange.server;
    const char *type = has_failed(self) ? NULL : self->route->type;
    const char *origin = kl_allowed_origin(server, header(self, "Origin"));
    bool lists_methods = self->status == MHD_HTTP_METHOD_NOT_ALLOWED ||
                         (is_method(self, "OPTIONS") && !has_failed(self));
    const char *const headers[][2] = {
        {"Content-Type", type ? type : "application/json; charset=UTF-8"},
        {"Content-Encoding", gzipped ? "gzip" : NULL},
        {"Content-Security-Policy", type ? kl_page_policy : NULL},
        {"X-Content-Type-Options", "nosniff"},
        {"Cache-Control", "no-store"},
        {"Vary", "Accept-Encoding, Origin"},
        {"Access-Control-Allow-Origin", origin},
        {"Access-Control-Allow-Methods", origin ? "GET, POST" : NULL},
        {"Access-Control-Allow-Headers",
         origin ? "Origin, X-Requested-With, Content-Type, Accept" : NULL},
        {"Allow", lists_methods ? allowed_methods(self->route) : NULL},
        {"Retry-After", self->status == MHD_HTTP_SERVICE_UNAVAILABLE ? "1" : NULL},
        {"Connection", server->stopping ? "close" : NULL},
    };
    for (size_t i = 0; i < KL_COUNT(headers); i++)
        if (headers[i][1])
            kl_mhd.MHD_add_response_header(response, headers[i][0], headers[i][1]);
}

static enum MHD_Result respond(request *self) {
    kl_exchange *exchange = &self->exchange;
    kl_buffer *out = &exchange->out;
    kl_upload_free(&self->upload, exchange);
    self->status = has_failed(self) ? kl_write_failure(exchange) : MHD_HTTP_OK;
    bool gzipped = kl_gzip_if_accepted(out, header(self, "Accept-Encoding"));
    struct MHD_Response *response =
        kl_mhd.MHD_create_response_from_buffer(out->count, out->items, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    add_headers(self, response, gzipped);
    kl_restart_timeout(exchange->client, out->count);
    enum MHD_Result queued = kl_mhd.MHD_queue_response(self->connection, self->status, response);
    kl_mhd.MHD_destroy_response(response);
    return queued;
}

/* Of what the client wrote, not even the path or the query string goes into the log. */
static void write_log(const request *self) {
    char time_text[sizeof "2000-01-01T00:00:00Z"];
    strftime(time_text, sizeof time_text, "%FT%TZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    char address[INET6_ADDRSTRLEN] = "-";
    getnameinfo(
        kl_mhd.MHD_get_connection_info(self->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr,
        sizeof(struct sockaddr_in6), address, sizeof address, NULL, 0, NI_NUMERICHOST);
    fprintf(stderr, "%s %s %s %s %u in=%zu out=%zu documents=%zu ms=%.2f\n", time_text, address,
            self->method, self->route ? self->route->path : "-", self->status,
            self->upload.received, self->exchange.out.count, self->exchange.document_count,
            kl_now_ms() - self->start_ms);
}

/* ---- Callbacks ---- */

static request *new_request(kl_server *server, struct MHD_Connection *connection, const char *path,
                            const char *method) {
    kl_client *client =
        kl_mhd.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
            ->socket_context;
    request *self = client ? malloc(sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (request){connection, known_method(method), kl_find_route(path), kl_now_ms(),
                      .exchange = {.server = server, .client = client}};
    client->in_request = true;
    kl_restart_timeout(client, 0);
    return self;
}

/* After a failure the rest is dropped, and earns the client no more time. */
static void take_piece(request *self, klynge_text piece) {
    if (!has_failed(self) && kl_receive(&self->upload, &self->exchange, piece))
        kl_credit_bytes(self->exchange.client, piece.length);
    else
        kl_upload_free(&self->upload, &self->exchange);
}

/* Called for the headers, for each piece of the body, and for its end. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **state) {
    (void)version;
    request *self = *state;
    if (!self) {
        self = *state = new_request(server, connection, path, method);
        if (!self)
            return MHD_NO;
        /* An early answer ends the connection, so a small body is read even if it is refused. */
        self->cut_short = !admit(self) && declared_length(self) > KL_LIGHT_BYTES;
        return self->cut_short ? respond(self) : MHD_YES;
    }
    if (*piece_size) {
        take_piece(self, (klynge_text){piece, *piece_size});
        *piece_size = 0;
        return MHD_YES;
    }
    run(self);
    return respond(self);
}

static void on_completed(void *user, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason) {
    (void)connection, (void)reason;
    const kl_server *server = user;
    request *self = *state;
    if (!self)
        return;
    *state = NULL;
    kl_exchange *exchange = &self->exchange;
    if (!server->quiet)
        write_log(self);
    kl_upload_free(&self->upload, exchange);
    kl_setting_list_free(&exchange->arguments);
    kl_buffer_free(&exchange->out);
    if (exchange->greedy)
        malloc_trim(0);
    if (self->cut_short)
        kl_linger(exchange->client);
    kl_restart_timeout(exchange->client, 0);
    exchange->client->in_request = false;
    free(self);
}

static void on_connection(void *user, struct MHD_Connection *connection, void **client,
                          enum MHD_ConnectionNotificationCode event) {
    kl_server *server = user;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *client = kl_add_client(
            &server->clients,
            kl_mhd.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                ->connect_fd);
    else if (*client)
        kl_remove_client(&server->clients, *client);
}

struct MHD_Daemon *kl_start_http(kl_server *server, int listener, kl_error *error) {
    if (!kl_load_mhd(error))
        return NULL;
    /* clang-format off */
    struct MHD_Daemon *daemon = kl_mhd.MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, server,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, server,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)KL_MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)ceil(server->clients.timeout_ms / 1000),
        MHD_OPTION_END);
    /* clang-format on */
    if (!daemon)
        kl_fail(error, KLYNGE_IO_ERROR, "libmicrohttpd failed to start");
    return daemon;
}
