/* HTTP: from libmicrohttpd's callbacks to an endpoint and back. */
#ifndef KL_HTTP_H
#define KL_HTTP_H

#include "server/mhd.h"
#include "server/server.h"

enum { KL_MOST_CONNECTIONS = 4000 };

/* Serves a listening socket on threads of its own; NULL after a failure. */
struct MHD_Daemon *kl_start_http(kl_server *server, int listener, kl_error *error);

#endif
