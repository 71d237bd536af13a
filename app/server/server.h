/* What all requests share. Each connection has a thread, which also does the work of its requests.
 */
#ifndef KL_SERVER_H
#define KL_SERVER_H

#include "server/clients.h"
#include "server/lanes.h"
#include "text/language.h"

typedef KL_VECTOR(const char *) kl_names;

typedef struct {
    size_t bytes; /* of one body, unpacked */
    size_t documents;
    double work_ms;
} kl_limits;

typedef struct {
    kl_limits limits;
    kl_names origins; /* that get CORS access */
    kl_names hosts;   /* that are answered besides this machine's own */
    bool on_loopback;
    bool quiet;
    klynge_index *index;           /* or NULL */
    klynge_model *model;           /* or NULL */
    struct json_object *templates; /* for Carrot2, by name */

    kl_clients clients;
    kl_lanes lanes;
    atomic_size_t held_bytes; /* by all large bodies */
    atomic_bool stopping;
} kl_server;

#endif
