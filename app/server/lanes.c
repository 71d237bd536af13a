#include "server/lanes.h"

#include <stdlib.h>
#include <time.h>

enum { MOST_WAIT_SECONDS = 20 };

typedef struct kl_waiter {
    TAILQ_ENTRY(kl_waiter) link;
    pthread_cond_t wake;
    bool admitted;
} waiter;

static void open_lane(kl_lane *lane, size_t most_working, size_t most_waiting) {
    *lane = (kl_lane){.lock = PTHREAD_MUTEX_INITIALIZER,
                      .most_working = most_working,
                      .most_waiting = most_waiting};
    TAILQ_INIT(&lane->queue);
}

void kl_lanes_open(kl_lanes *lanes, size_t workers, size_t most_waiting) {
    *lanes = (kl_lanes){.lock = PTHREAD_MUTEX_INITIALIZER};
    /* With a spare turn for each core, no core idles while the next thread wakes. */
    open_lane(&lanes->light, 2 * workers, most_waiting);
    open_lane(&lanes->heavy, workers, most_waiting);
}

void kl_lanes_close(kl_lanes *lanes) {
    while (lanes->idle.count)
        klynge_free(lanes->idle.items[--lanes->idle.count]);
    free(lanes->idle.items);
}

/* The lock is held. */
static bool wait_for_turn(kl_lane *lane) {
    waiter self = {.wake = PTHREAD_COND_INITIALIZER};
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += MOST_WAIT_SECONDS;
    TAILQ_INSERT_TAIL(&lane->queue, &self, link);
    lane->waiting++;
    for (int late = 0; !self.admitted && !late;)
        late = pthread_cond_clockwait(&self.wake, &lane->lock, CLOCK_MONOTONIC, &deadline);
    lane->waiting--;
    if (!self.admitted)
        TAILQ_REMOVE(&lane->queue, &self, link);
    pthread_cond_destroy(&self.wake);
    return self.admitted;
}

bool kl_enter_lane(kl_lane *lane) {
    pthread_mutex_lock(&lane->lock);
    bool vacant = lane->working < lane->most_working;
    lane->working += vacant;
    bool entered = vacant || (lane->waiting < lane->most_waiting && wait_for_turn(lane));
    pthread_mutex_unlock(&lane->lock);
    return entered;
}

/* The turn passes straight to the first in the queue, so that no newcomer can take it. */
void kl_leave_lane(kl_lane *lane) {
    pthread_mutex_lock(&lane->lock);
    waiter *next = TAILQ_FIRST(&lane->queue);
    if (next) {
        TAILQ_REMOVE(&lane->queue, next, link);
        next->admitted = true;
        pthread_cond_signal(&next->wake);
    } else {
        lane->working--;
    }
    pthread_mutex_unlock(&lane->lock);
}

bool kl_is_alone_in(kl_lane *lane) {
    pthread_mutex_lock(&lane->lock);
    bool alone = lane->working == 1 && !lane->waiting;
    pthread_mutex_unlock(&lane->lock);
    return alone;
}

klynge_context *kl_borrow_context(kl_lanes *lanes) {
    pthread_mutex_lock(&lanes->lock);
    klynge_context *context = lanes->idle.count ? lanes->idle.items[--lanes->idle.count] : NULL;
    pthread_mutex_unlock(&lanes->lock);
    return context ? context : klynge_new();
}

void kl_return_context(kl_lanes *lanes, klynge_context *context) {
    klynge_clear(context);
    klynge_reset(context);
    pthread_mutex_lock(&lanes->lock);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    bool kept = KL_PUSH(&lanes->idle, context);
    pthread_mutex_unlock(&lanes->lock);
    if (!kept)
        klynge_free(context);
}
