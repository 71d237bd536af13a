/* The paths that are served. No other part of a request leads to a file. */
#ifndef KL_ROUTES_H
#define KL_ROUTES_H

#include "server/exchange.h"

enum { KL_GET = 1, KL_POST = 2 };

typedef struct {
    const char *path;
    unsigned methods;
    kl_endpoint *endpoint;
    bool works;       /* then it goes through kl_work(); the others never wait */
    const char *type; /* of the answer; NULL for JSON */
} kl_route;

/* NULL for an unknown path. */
const kl_route *kl_find_route(const char *path);

kl_endpoint kl_api_cluster, kl_api_assign, kl_api_search;
kl_endpoint kl_carrot2_cluster, kl_carrot2_list;

#endif
