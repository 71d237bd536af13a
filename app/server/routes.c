#include "server/routes.h"

#include "output/page.h"
#include "output/parameters.h"

static bool page(kl_exchange *exchange) {
    kl_put(&exchange->out, kl_page.bytes, kl_page.length);
    return true;
}

static bool example(kl_exchange *exchange) {
    kl_put(&exchange->out, kl_page_example.bytes, kl_page_example.length);
    return true;
}

static bool health(kl_exchange *exchange) {
    kl_put_string(&exchange->out, "{\"status\":\"ok\"}\n");
    return true;
}

static bool info(kl_exchange *exchange) {
    const kl_server *server = exchange->server;
    kl_put_format(&exchange->out,
                  "{\"version\":\"" KLYNGE_VERSION "\",\"index\":%s,\"model\":%s,"
                  "\"limits\":{\"bytes\":%zu,\"documents\":%zu,\"seconds\":%g},\"parameters\":",
                  server->index ? "true" : "false", server->model ? "true" : "false",
                  server->limits.bytes, server->limits.documents, server->limits.work_ms / 1000);
    kl_write_parameters_json(&exchange->out, NULL);
    kl_put_string(&exchange->out, "}\n");
    return true;
}

static const kl_route routes[] = {
    {"/service/cluster", KL_POST, kl_carrot2_cluster, .works = true},
    {"/service/list", KL_GET, kl_carrot2_list, .works = false},
    {"/api/cluster", KL_POST, kl_api_cluster, .works = true},
    {"/api/search", KL_GET | KL_POST, kl_api_search, .works = true},
    {"/api/assign", KL_POST, kl_api_assign, .works = true},
    {"/api/info", KL_GET, info, .works = false},
    {"/health", KL_GET, health, .works = false},
    {"/example.json", KL_GET, example, .works = false},
    {"/", KL_GET, page, .type = "text/html; charset=UTF-8"},
};

/* Carrot2 ignores whatever follows its paths. */
static bool matches(const char *known, const char *path) {
    size_t length = strlen(known);
    return !strncmp(known, path, length) &&
           (!path[length] || (path[length] == '/' && strstr(known, "/service/")));
}

const kl_route *kl_find_route(const char *path) {
    for (size_t i = 0; i < KL_COUNT(routes); i++)
        if (matches(routes[i].path, path))
            return &routes[i];
    return NULL;
}
