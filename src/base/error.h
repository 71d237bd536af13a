/* A status with its message. The first failure sticks, so a run of steps is checked once. */
#ifndef KL_ERROR_H
#define KL_ERROR_H

#include "klynge.h"

typedef struct {
    klynge_status status;
    char message[1024];
} kl_error;

/* Records a failure unless one is recorded already. Always returns false. */
__attribute__((format(printf, 3, 4))) bool kl_fail(kl_error *error, klynge_status status,
                                                   const char *format, ...);

static inline bool kl_fail_memory(kl_error *error) {
    kl_fail(error, KLYNGE_NO_MEMORY, "out of memory");
    return false;
}

static inline void kl_error_clear(kl_error *error) {
    error->status = KLYNGE_OK;
    error->message[0] = '\0';
}

#endif
