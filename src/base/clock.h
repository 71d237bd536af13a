/* The time that work takes. */
#ifndef KL_CLOCK_H
#define KL_CLOCK_H

#include <time.h>

/* Milliseconds from some fixed moment. */
static inline double kl_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
