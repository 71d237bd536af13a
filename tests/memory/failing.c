/* Fails the allocation whose number, from 1, stands in the file $FAILURE_PLAN. The file is mapped
 * and counts down, so a test sees whether the failure came, and can set a running server again. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int64_t *countdown;

__attribute__((constructor)) static void map_plan(void) {
    const char *path = getenv("FAILURE_PLAN");
    if (!path)
        return;
    int file = open(path, O_RDWR);
    countdown = mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
}

static bool is_due(void) {
    return countdown && !__atomic_sub_fetch(countdown, 1, __ATOMIC_RELAXED);
}

/* The linker sends klynge's calls here, and names these functions. */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return is_due() ? (errno = ENOMEM, NULL) : __real_##name arguments;                        \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses) */
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(strdup, (const char *string), (string))
/* NOLINTEND(bugprone-macro-parentheses) */
