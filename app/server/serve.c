/* klynge serve */
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "cli/command.h"
#include "server/carrot2/templates.h"
#include "server/listen.h"

static const kl_option options[] = {
    {"port", "N", "where to listen (default 8080); 0 takes a free port"},
    {"host", "ADDRESS", "the address to listen on (default 127.0.0.1); 0.0.0.0 is all"},
    {"index", "DIR", "the index for /api/search and the page's search box"},
    {"model", "FILE", "the saved topics for /api/assign"},
    {"templates", "DIR", "a folder of Carrot2's request templates"},
    {"allow-origin", "ORIGIN", "give its pages CORS access; * is all origins (repeatable)"},
    {"allow-host", "NAME", "answer this Host header besides localhost (repeatable)"},
    {"max-body", "MIB", "the largest body, once unpacked (default 100)"},
    {"max-documents", "N", "the most documents in a request (default 200000)"},
    {"max-seconds", "SECONDS", "the most work on a request (default 60)"},
    {"timeout", "SECONDS", "how long a client may be silent or slow (default 30)"},
    {"workers", "N", "heavy requests worked on at once (default: one for each core)"},
    {"queue", "N", "requests that may wait, of each weight, before others get 503 (default 256)"},
    {"quiet", NULL, "write no request log"},
    {0},
};

/* `usual` where the option is absent or wrong. A whole `least` asks for a whole number. */
static double number(const kl_call *call, const char *option, double usual, double least,
                     double most, kl_error *error) {
    kl_option_number(call, option, (kl_option_range){least, most, least == floor(least)}, &usual,
                     error);
    return usual;
}

static bool collect(const kl_call *call, const char *option, kl_names *names, kl_error *error) {
    for (size_t i = 0; i < call->options.count; i++)
        if (!strcmp(call->options.items[i].name, option) &&
            !KL_PUSH(names, call->options.items[i].value))
            return kl_fail_memory(error);
    return true;
}

/* A name that can never match would only show as a refusal in somebody's browser. */
static bool check_names(const kl_server *server, kl_error *error) {
    for (size_t i = 0; i < server->origins.count; i++) {
        const char *origin = server->origins.items[i];
        const char *scheme_end = strstr(origin, "://");
        if (strcmp(origin, "*") != 0 && (!scheme_end || strpbrk(scheme_end + 3, "/*")))
            return kl_fail(error, KLYNGE_BAD_PARAMETER,
                           "--allow-origin takes * or the like of https://example.org, not \"%s\"",
                           origin);
    }
    return true;
}

static bool read_options(const kl_call *call, kl_server *server, kl_error *error) {
    server->limits = (kl_limits){
        .bytes = (size_t)number(call, "max-body", 100, 1, 2000, error) << 20,
        .documents = (size_t)number(call, "max-documents", 200000, 1, 1e7, error),
        .work_ms = 1000 * number(call, "max-seconds", 60, 0.001, 1e6, error),
    };
    server->clients.timeout_ms = 1000 * number(call, "timeout", 30, 0.001, 1e6, error);
    server->quiet = kl_option_value(call, "quiet");
    kl_lanes_open(&server->lanes,
                  (size_t)number(call, "workers", omp_get_max_threads(), 1, 1024, error),
                  (size_t)number(call, "queue", 256, 0, 1e6, error));
    if (call->argument_count)
        kl_fail(error, KLYNGE_BAD_PARAMETER, "serve takes options only, not \"%s\"",
                call->arguments[0]);
    return error->status == KLYNGE_OK && collect(call, "allow-origin", &server->origins, error) &&
           collect(call, "allow-host", &server->hosts, error) && check_names(server, error);
}

static bool open_files(const kl_call *call, kl_server *server, kl_error *error) {
    const char *index = kl_option_value(call, "index");
    const char *model = kl_option_value(call, "model");
    klynge_context *context = call->context;
    return (!index ||
            kl_check_call(call, klynge_open_index(context, index, &server->index), error)) &&
           (!model ||
            kl_check_call(call, klynge_load_model(context, model, &server->model), error));
}

static bool prepare_carrot2(const kl_call *call, kl_server *server, kl_error *error) {
    server->templates = kl_load_templates(kl_option_value(call, "templates"), error);
    return server->templates;
}

static bool run(const kl_call *call, kl_error *error) {
    kl_server server = {.clients.lock = PTHREAD_MUTEX_INITIALIZER};
    const char *host = kl_option_value(call, "host");
    unsigned port = (unsigned)number(call, "port", 8080, 0, UINT16_MAX, error);
    bool served = read_options(call, &server, error) && open_files(call, &server, error) &&
                  prepare_carrot2(call, &server, error) &&
                  kl_listen(&server, host ? host : "127.0.0.1", port, error);
    kl_lanes_close(&server.lanes);
    klynge_index_free(server.index);
    klynge_model_free(server.model);
    json_object_put(server.templates);
    free(server.origins.items);
    free(server.hosts.items);
    return served;
}

const kl_command kl_serve_command = {
    .name = "serve",
    .usage = "",
    .summary = "Answers over HTTP, with a page for the browser and Carrot2's protocol.",
    .options = options,
    .prints_nothing = true,
    .run = run,
};
