/* Memory that is taken piece by piece and given back all at once, or back to a mark.
 *
 * A zeroed arena is ready. A failed allocation returns NULL and sets `failed`, which sticks: take
 * all the arrays of a step, then check once. One thread uses an arena at a time.
 */
#ifndef KL_ARENA_H
#define KL_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct kl_block kl_block;

typedef struct {
    kl_block *current; /* newest first */
    kl_block *spare;   /* released blocks, kept because fresh pages are slow to touch */
    size_t used;       /* bytes of `current` */
    size_t spare_size;
    bool failed;
} kl_arena;

typedef struct {
    kl_block *block;
    size_t used;
} kl_mark;

/* Pieces of a cache line or more start on one. */
void *kl_arena_take(kl_arena *arena, size_t count, size_t size);
void *kl_arena_zeros(kl_arena *arena, size_t count, size_t size);
void *kl_arena_copy(kl_arena *arena, const void *items, size_t count, size_t size);

/* A copy that ends in NUL. */
char *kl_arena_string(kl_arena *arena, const char *bytes, size_t length);

#define KL_NEW(arena, type, count) ((type *)kl_arena_take(arena, count, sizeof(type)))
#define KL_ZEROS(arena, type, count) ((type *)kl_arena_zeros(arena, count, sizeof(type)))
#define KL_COPY(arena, type, items, count)                                                         \
    ((type *)kl_arena_copy(arena, items, count, sizeof(type)))

static inline kl_mark kl_arena_mark(const kl_arena *arena) {
    return (kl_mark){arena->current, arena->used};
}

/* Gives back all that was taken since the mark. */
void kl_arena_release(kl_arena *arena, kl_mark mark);

/* Gives back everything and forgets a failure. */
void kl_arena_reset(kl_arena *arena);
void kl_arena_free(kl_arena *arena);

#endif
