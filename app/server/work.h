/* The work on one request: its turn, its context and its limits. */
#ifndef KL_WORK_H
#define KL_WORK_H

#include "server/exchange.h"

/* A larger body is heavy from the start. So is any other request, once it has run for a while. */
enum { KL_LIGHT_BYTES = 256 << 10 };

/* Waits for a turn, and calls the endpoint with a context at the defaults. */
bool kl_work(kl_exchange *exchange, kl_endpoint *endpoint);

bool kl_move_to_heavy_lane(kl_exchange *exchange);

/* False once the request has failed, its time is up or its client has gone. */
bool kl_may_go_on(kl_exchange *exchange);

/* The same as a klynge_progress. */
bool kl_watch_work(void *exchange, const char *stage, double done);

bool kl_check_document_count(kl_exchange *exchange, size_t count);
bool kl_check_regex_count(kl_exchange *exchange, size_t count);

/* How many threads the request may use. */
int kl_granted_threads(kl_exchange *exchange);

/* Sets the parameters, but leaves the number of threads to the server. */
bool kl_use_settings(kl_exchange *exchange, const kl_setting_list *settings);

#endif
