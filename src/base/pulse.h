/* How a long loop learns that its run is cancelled. A zeroed pulse never stops one. */
#ifndef KL_PULSE_H
#define KL_PULSE_H

#include <stdbool.h>

typedef struct {
    bool (*step)(const void *job, const char *stage, double done);
    const void *job;
} kl_pulse;

/* On the calling thread only. After false, the loop's result is well formed but will not be used.
 */
static inline bool kl_goes_on(kl_pulse pulse, const char *stage, double done) {
    return !pulse.step || pulse.step(pulse.job, stage, done);
}

#endif
