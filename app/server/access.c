#include "server/access.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <strings.h>

#include "input/scan.h"

bool kl_is_loopback(const char *address) {
    uint8_t four[4];
    struct in6_addr six;
    if (inet_pton(AF_INET, address, four) == 1)
        return four[0] == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, address, &six) == 1 &&
           (IN6_IS_ADDR_LOOPBACK(&six) ||
            (IN6_IS_ADDR_V4MAPPED(&six) && six.s6_addr[12] == IN_LOOPBACKNET));
}

static const char *find_name(const kl_names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (!strcasecmp(names->items[i], name))
            return names->items[i];
    return NULL;
}

bool kl_is_host_allowed(const kl_server *server, const char *host) {
    if (!host || (!server->on_loopback && !server->hosts.count))
        return true;
    bool bracketed = *host == '[';
    klynge_text rest = kl_text_of(host + bracketed);
    klynge_text name = kl_take_until(&rest, bracketed ? ']' : ':');
    char copy[NI_MAXHOST];
    snprintf(copy, sizeof copy, "%.*s", (int)name.length, name.bytes);
    return kl_name_among(name, "localhost|localhost.") || kl_is_loopback(copy) ||
           find_name(&server->hosts, copy);
}

const char *kl_allowed_origin(const kl_server *server, const char *origin) {
    const char *any = find_name(&server->origins, "*");
    if (any || !origin)
        return any;
    return find_name(&server->origins, origin) ? origin : NULL;
}
