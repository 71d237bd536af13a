/* A path with its query string on one line, and a body. No socket is opened: libmicrohttpd's part
 * of a request is left out. */
#include "harness.h"

#include "server/body.h"
#include "server/carrot2/templates.h"
#include "server/routes.h"
#include "server/work.h"

static kl_server *sample_server(void) {
    static kl_server server = {.limits = {.bytes = 1 << 20, .documents = 50, .work_ms = 1000}};
    if (server.templates)
        return &server;
    klynge_context *context = blank_context();
    kl_lanes_open(&server.lanes, 1, 1);
    server.templates = kl_load_templates(NULL, &(kl_error){0});
    REQUIRE(server.templates);
    REQUIRE(klynge_open_index(context, TEST_DATA "/index-1", &server.index) == KLYNGE_OK);
    REQUIRE(klynge_load_model(context, TEST_DATA "/format-1.model", &server.model) == KLYNGE_OK);
    return &server;
}

static bool upload_in_pieces(kl_upload *upload, kl_exchange *exchange, klynge_text body) {
    enum { PIECE_SIZE = 100 };
    for (size_t at = 0; at < body.length; at += PIECE_SIZE)
        if (!kl_receive(upload, exchange,
                        (klynge_text){body.bytes + at, KL_MIN(PIECE_SIZE, body.length - at)}))
            return false;
    return kl_finish_upload(upload, exchange);
}

static void require_json(const kl_buffer *out) {
    json_object *answer = json_tokener_parse(out->items);
    REQUIRE(answer);
    json_object_put(answer);
    require_utf8((klynge_text){out->items, out->count});
}

void fuzz(klynge_text input) {
    kl_exchange exchange = {.server = sample_server(), .client = &(kl_client){.socket = -1}};
    kl_upload upload = {0};
    const kl_route *route = kl_find_route(take_address(&input, &exchange.arguments));
    if (route && route->works) {
        bool done =
            upload_in_pieces(&upload, &exchange, input) && kl_work(&exchange, route->endpoint);
        REQUIRE(done == succeeded(exchange.error.status, exchange.error.message));
        REQUIRE(done || kl_write_failure(&exchange) < 500);
        require_json(&exchange.out);
    }
    kl_upload_free(&upload, &exchange);
    kl_setting_list_free(&exchange.arguments);
    kl_buffer_free(&exchange.out);
}
