/* The open connections and their deadlines. libmicrohttpd's own time-out catches silence only: a
 * client that sends a byte now and then would keep its thread for ever. */
#ifndef KL_CLIENTS_H
#define KL_CLIENTS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

typedef struct kl_client {
    LIST_ENTRY(kl_client) link;
    int socket;
    double timeout_ms;
    _Atomic double deadline_ms;
    atomic_bool in_request;
} kl_client;

typedef struct {
    pthread_mutex_t lock;
    LIST_HEAD(, kl_client) list;
    double timeout_ms;
} kl_clients;

/* With the time-out running; NULL when out of memory. */
kl_client *kl_add_client(kl_clients *clients, int socket);
void kl_remove_client(kl_clients *clients, kl_client *client);

/* Starts the time-out again, with time on top for a slow line to carry `bytes`. */
void kl_restart_timeout(kl_client *client, size_t bytes);

/* Gives back the time that a slow line takes for `bytes`, up to the whole time-out. */
void kl_credit_bytes(kl_client *client, size_t bytes);

/* For as long as the client waits for us. */
void kl_suspend_timeout(kl_client *client);

bool kl_has_hung_up(const kl_client *client);

/* Reads and drops input for a moment. Closing a socket that has unread input resets the connection,
 * and a client that is still sending would never see the answer. */
void kl_linger(const kl_client *client);

/* Cuts off the clients that are past their deadline, and counts those that are in a request. */
size_t kl_sweep_clients(kl_clients *clients);

#endif
