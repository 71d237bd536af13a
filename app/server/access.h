/* Who gets an answer. */
#ifndef KL_ACCESS_H
#define KL_ACCESS_H

#include "server/server.h"

/* `address` is a numeric IPv4 or IPv6 address, or any other text. */
bool kl_is_loopback(const char *address);

/* A page can point its own name at 127.0.0.1 and so read from the server as from its own origin,
 * but it cannot change the Host header. `host` is that header, or NULL. */
bool kl_is_host_allowed(const kl_server *server, const char *host);

/* The value for Access-Control-Allow-Origin, or NULL for no access. `origin` may be NULL. */
const char *kl_allowed_origin(const kl_server *server, const char *origin);

#endif
