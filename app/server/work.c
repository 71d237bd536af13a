#include "server/work.h"

#include <omp.h>

#include "base/clock.h"
#include "base/number.h"
#include "input/json/json.h"
#include "input/limits.h"

enum {
    LIGHT_MS = 200,
    KEPT_CONTEXT_BYTES = 2 << 20, /* a larger body fills a context's caches for no later gain */
    FEWEST_VALUES_ALLOWED = 10000000,
    MOST_REGEXES = 2000,
    MOST_SETTINGS = 100000,
};

bool kl_move_to_heavy_lane(kl_exchange *exchange) {
    kl_lane *heavy = &exchange->server->lanes.heavy;
    if (exchange->lane == heavy)
        return true;
    if (exchange->lane)
        kl_leave_lane(exchange->lane);
    double start = kl_now_ms();
    exchange->lane = kl_enter_lane(heavy) ? heavy : NULL;
    exchange->work_start_ms += kl_now_ms() - start;
    return exchange->lane || kl_refuse_as_busy(exchange);
}

bool kl_may_go_on(kl_exchange *exchange) {
    if (exchange->error.status != KLYNGE_OK)
        return false;
    double ms = kl_now_ms() - exchange->work_start_ms;
    double most_ms = exchange->server->limits.work_ms;
    if (ms > most_ms)
        return kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                       "the request takes more than %g seconds of work (--max-seconds)",
                       most_ms / 1000);
    if (ms < exchange->reviewed_ms + LIGHT_MS)
        return true;
    exchange->reviewed_ms = ms;
    exchange->greedy = true;
    if (kl_has_hung_up(exchange->client))
        return kl_fail(&exchange->error, KLYNGE_BAD_INPUT, "the client has closed the connection");
    return kl_move_to_heavy_lane(exchange);
}

bool kl_watch_work(void *exchange, const char *stage, double done) {
    (void)stage, (void)done;
    return kl_may_go_on(exchange);
}

bool kl_check_document_count(kl_exchange *exchange, size_t count) {
    exchange->document_count = count;
    size_t most = exchange->server->limits.documents;
    return count <= most || kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                                    "more than %zu documents (--max-documents)", most);
}

bool kl_check_regex_count(kl_exchange *exchange, size_t count) {
    return count <= MOST_REGEXES || kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                                            "more than %d regular expressions", MOST_REGEXES);
}

/* Threads that wait for each other waste the cores that other heavy requests need. */
int kl_granted_threads(kl_exchange *exchange) {
    kl_lane *heavy = &exchange->server->lanes.heavy;
    bool all = exchange->lane == heavy && kl_is_alone_in(heavy);
    return all ? omp_get_max_threads() : 1;
}

static bool check_list_sizes(kl_exchange *exchange, const kl_setting_list *settings) {
    size_t regexes = 0;
    for (size_t i = 0; i < settings->count; i++)
        regexes += kl_name_among(kl_text_of(settings->items[i].name), "ban-regex|ban_regex");
    return kl_check_regex_count(exchange, regexes) &&
           (settings->count <= MOST_SETTINGS ||
            kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                    "more than %d parameters and entries of their lists", MOST_SETTINGS));
}

/* Time is only looked at between the steps of a run. Past these counts a single step can take
 * minutes and gigabytes. */
static bool check_cluster_count(kl_exchange *exchange, const kl_setting_list *settings) {
    static const struct {
        const char *algorithms;
        size_t most;
    } limits[] = {{"auto|kmeans", 1000}, {"lingo|shoc", 250}};
    const char *named = kl_setting_value(settings, "algorithm");
    const char *algorithm = named ? named : "auto";
    const char *given = kl_setting_value(settings, "clusters");
    double count = 0;
    if (!given || !kl_parse_real(given, &count))
        return true;
    for (size_t i = 0; i < KL_COUNT(limits); i++)
        if (count > limits[i].most && kl_name_among(kl_text_of(algorithm), limits[i].algorithms))
            return kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                           "the server makes at most %zu clusters with %s", limits[i].most,
                           algorithm);
    return true;
}

bool kl_use_settings(kl_exchange *exchange, const kl_setting_list *settings) {
    const char *threads = kl_granted_threads(exchange) > 1 ? "0" : "1";
    return check_list_sizes(exchange, settings) &&
           kl_apply_settings(settings, exchange->context, &exchange->error) &&
           check_cluster_count(exchange, settings) &&
           kl_check_status(exchange, klynge_set(exchange->context, "threads", threads));
}

static bool check_value_count(kl_exchange *exchange) {
    const kl_buffer *body = &exchange->body;
    size_t most = KL_MAX(FEWEST_VALUES_ALLOWED, exchange->server->limits.bytes / 10);
    return body->count * KL_VALUES_IN_OBJECT <= most ||
           kl_count_json_values((klynge_text){body->items, body->count}) <= most ||
           kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                   "the body has more than %zu values, an object counting as %d (--max-body)", most,
                   KL_VALUES_IN_OBJECT);
}

static bool take_turn(kl_exchange *exchange) {
    kl_lanes *lanes = &exchange->server->lanes;
    kl_lane *lane = exchange->body.count > KL_LIGHT_BYTES ? &lanes->heavy : &lanes->light;
    if (!kl_enter_lane(lane))
        return kl_refuse_as_busy(exchange);
    exchange->lane = lane;
    exchange->work_start_ms = kl_now_ms();
    exchange->greedy = exchange->body.count > KEPT_CONTEXT_BYTES;
    exchange->context = kl_borrow_context(lanes);
    if (!exchange->context)
        return kl_fail_memory(&exchange->error);
    klynge_on_progress(exchange->context, kl_watch_work, exchange);
    return true;
}

static void end_turn(kl_exchange *exchange) {
    kl_lanes *lanes = &exchange->server->lanes;
    /* OpenMP would keep a team of threads for as long as this connection lasts. */
    if (exchange->lane == &lanes->heavy)
        omp_pause_resource_all(omp_pause_soft);
    if (exchange->greedy)
        klynge_free(exchange->context);
    else if (exchange->context)
        kl_return_context(lanes, exchange->context);
    if (exchange->lane)
        kl_leave_lane(exchange->lane);
}

bool kl_work(kl_exchange *exchange, kl_endpoint *endpoint) {
    bool done = check_value_count(exchange) && take_turn(exchange) && endpoint(exchange);
    end_turn(exchange);
    return done;
}
