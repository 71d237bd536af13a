#include "server/listen.h"

#include <errno.h>
#include <malloc.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/common.h"
#include "server/access.h"
#include "server/http.h"

enum { SWEEP_MS = 250, DRAIN_MS = 10, KEPT_FREE_BYTES = 2 << 20 };

/* -1, with errno, after a failure. */
static int listen_at(const struct addrinfo *address) {
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    if (!setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
        !bind(listener, address->ai_addr, address->ai_addrlen) && !listen(listener, SOMAXCONN))
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static int open_listener(const char *host, unsigned port, kl_error *error) {
    char service[NI_MAXSERV];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo *found = NULL;
    int fault = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    int listener = fault ? -1 : listen_at(found);
    if (listener < 0)
        kl_fail(error, KLYNGE_IO_ERROR, "cannot listen on %s, port %u: %s", host, port,
                fault ? gai_strerror(fault) : strerror(errno));
    if (!fault)
        freeaddrinfo(found);
    return listener;
}

typedef struct {
    char host[NI_MAXHOST], port[NI_MAXSERV];
} endpoint;

static endpoint endpoint_of(int listener) {
    endpoint own = {0};
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    if (!getsockname(listener, (struct sockaddr *)&address, &size))
        getnameinfo((struct sockaddr *)&address, size, own.host, sizeof own.host, own.port,
                    sizeof own.port, NI_NUMERICHOST | NI_NUMERICSERV);
    return own;
}

/* The usual soft limit is 1024. */
static void allow_many_sockets(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files))
        return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

/* glibc raises both thresholds after a large request, and then keeps up to 64 MiB for each thread.
 */
static void keep_little_free_memory(void) {
    mallopt(M_MMAP_THRESHOLD, KEPT_FREE_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
}

/* Every later thread inherits the mask, so only has_signalled() sees these signals. */
static sigset_t hold_stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static bool has_signalled(const sigset_t *signals, long wait_ms) {
    return sigtimedwait(signals, NULL, &(struct timespec){0, wait_ms * 1000000}) > 0;
}

/* A second signal ends the process at once. */
static void drain(kl_server *server, const sigset_t *signals) {
    server->stopping = true;
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    do
        usleep(DRAIN_MS * 1000);
    while (kl_sweep_clients(&server->clients));
}

bool kl_listen(kl_server *server, const char *host, unsigned port, kl_error *error) {
    sigset_t signals = hold_stop_signals();
    signal(SIGPIPE, SIG_IGN);
    allow_many_sockets();
    keep_little_free_memory();
    int listener = open_listener(host, port, error);
    if (listener < 0)
        return false;
    endpoint own = endpoint_of(listener);
    server->on_loopback = kl_is_loopback(own.host);
    struct MHD_Daemon *daemon = kl_start_http(server, listener, error);
    if (daemon) {
        bool six = strchr(own.host, ':');
        fprintf(stderr, "klynge: listening on http://%s%s%s:%s/\n", six ? "[" : "", own.host,
                six ? "]" : "", own.port);
        while (!has_signalled(&signals, SWEEP_MS))
            kl_sweep_clients(&server->clients);
        kl_mhd.MHD_quiesce_daemon(daemon);
        shutdown(listener, SHUT_RDWR); /* refuses newcomers, whom the kernel would still queue */
        drain(server, &signals);
        kl_mhd.MHD_stop_daemon(daemon);
    }
    close(listener);
    return daemon;
}
