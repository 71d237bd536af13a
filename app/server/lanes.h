/* Who may work when. Light and heavy requests wait in lanes of their own, each first come first
 * served, so that no number of heavy ones holds up a light one. */
#ifndef KL_LANES_H
#define KL_LANES_H

#include <pthread.h>
#include <sys/queue.h>

#include "base/buffer.h"
#include "klynge.h"

typedef struct {
    pthread_mutex_t lock;
    TAILQ_HEAD(, kl_waiter) queue;
    size_t working, most_working;
    size_t waiting, most_waiting;
} kl_lane;

typedef struct {
    kl_lane light, heavy;
    pthread_mutex_t lock;
    KL_VECTOR(klynge_context *) idle; /* the last has the warmest caches */
} kl_lanes;

void kl_lanes_open(kl_lanes *lanes, size_t workers, size_t most_waiting);
void kl_lanes_close(kl_lanes *lanes);

/* Waits for a turn. False if the queue is full or the wait grows too long. */
bool kl_enter_lane(kl_lane *lane);
void kl_leave_lane(kl_lane *lane);
bool kl_is_alone_in(kl_lane *lane);

/* Without documents and at the defaults; NULL when out of memory. */
klynge_context *kl_borrow_context(kl_lanes *lanes);
void kl_return_context(kl_lanes *lanes, klynge_context *context);

#endif
