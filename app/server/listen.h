/* The server's life, from its socket to its signal. */
#ifndef KL_LISTEN_H
#define KL_LISTEN_H

#include "base/error.h"
#include "server/server.h"

/* Serves until SIGTERM or SIGINT, and then until the running requests are answered. */
bool kl_listen(kl_server *server, const char *host, unsigned port, kl_error *error);

#endif
