#include "server/clients.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/clock.h"

enum { SLOW_BYTES_A_MS = 4, LINGER_MS = 2000 };

kl_client *kl_add_client(kl_clients *clients, int socket) {
    kl_client *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    *client = (kl_client){.socket = socket, .timeout_ms = clients->timeout_ms};
    kl_restart_timeout(client, 0);
    pthread_mutex_lock(&clients->lock);
    LIST_INSERT_HEAD(&clients->list, client, link);
    pthread_mutex_unlock(&clients->lock);
    return client;
}

void kl_remove_client(kl_clients *clients, kl_client *client) {
    pthread_mutex_lock(&clients->lock);
    LIST_REMOVE(client, link);
    pthread_mutex_unlock(&clients->lock);
    free(client);
}

void kl_restart_timeout(kl_client *client, size_t bytes) {
    client->deadline_ms = kl_now_ms() + client->timeout_ms + (double)bytes / SLOW_BYTES_A_MS;
}

void kl_credit_bytes(kl_client *client, size_t bytes) {
    client->deadline_ms = fmin(client->deadline_ms + (double)bytes / SLOW_BYTES_A_MS,
                               kl_now_ms() + client->timeout_ms);
}

void kl_suspend_timeout(kl_client *client) {
    client->deadline_ms = INFINITY;
}

bool kl_has_hung_up(const kl_client *client) {
    return poll(&(struct pollfd){client->socket, POLLRDHUP, 0}, 1, 0) > 0;
}

void kl_linger(const kl_client *client) {
    char dropped[64 << 10];
    shutdown(client->socket, SHUT_WR);
    double end = kl_now_ms() + LINGER_MS;
    for (int left = LINGER_MS; left > 0; left = (int)(end - kl_now_ms()))
        if (poll(&(struct pollfd){client->socket, POLLIN, 0}, 1, left) <= 0 ||
            recv(client->socket, dropped, sizeof dropped, 0) <= 0)
            return;
}

size_t kl_sweep_clients(kl_clients *clients) {
    double now = kl_now_ms();
    size_t in_request = 0;
    pthread_mutex_lock(&clients->lock);
    const kl_client *client = NULL;
    LIST_FOREACH(client, &clients->list, link) {
        if (now > client->deadline_ms)
            shutdown(client->socket, SHUT_RDWR);
        in_request += client->in_request;
    }
    pthread_mutex_unlock(&clients->lock);
    return in_request;
}
