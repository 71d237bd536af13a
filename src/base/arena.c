#include "base/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/common.h"

enum {
    LINE = 64,
    FIRST_BLOCK = 16 << 10,
    USUAL_BLOCK = 4 << 20,
    MOST_SPARE = 32 << 20,
};

/* Under AddressSanitizer each piece has a block of its own. An overrun then hits a guard, and a
 * test that fails each allocation in turn fails each piece. */
#ifdef __SANITIZE_ADDRESS__
static const bool SHARED_BLOCKS = false;
#else
static const bool SHARED_BLOCKS = true;
#endif

struct kl_block {
    kl_block *next;
    char *bytes;
    size_t size;
};

static kl_block *reuse_block(kl_arena *arena, size_t needed) {
    kl_block **best = NULL;
    for (kl_block **link = &arena->spare; *link; link = &(*link)->next)
        if ((*link)->size >= needed && (!best || (*link)->size < (*best)->size))
            best = link;
    if (!best)
        return NULL;
    kl_block *block = *best;
    *best = block->next;
    arena->spare_size -= block->size;
    return block;
}

static kl_block *new_block(const kl_arena *arena, size_t needed) {
    size_t usual = arena->current ? KL_MIN(4 * arena->current->size, USUAL_BLOCK) : FIRST_BLOCK;
    size_t size = SHARED_BLOCKS ? KL_MAX(needed, usual) : needed;
    kl_block *block = malloc(sizeof *block + LINE + size);
    if (!block)
        return NULL;
    char *after = (char *)(block + 1);
    block->bytes = after + (LINE - (uintptr_t)after % LINE);
    block->size = size;
    kl_prefer_huge_pages(block, size);
    ASAN_POISON_MEMORY_REGION(block->bytes + size, (size_t)(after + LINE - block->bytes));
    return block;
}

void *kl_arena_take(kl_arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        arena->failed = true;
        return NULL;
    }
    size_t start = kl_round_up(arena->used, bytes >= LINE ? LINE : sizeof(double));
    if (!SHARED_BLOCKS || !arena->current || start + bytes > arena->current->size) {
        kl_block *block = reuse_block(arena, bytes);
        if (!block)
            block = new_block(arena, bytes);
        if (!block) {
            arena->failed = true;
            return NULL;
        }
        block->next = arena->current;
        arena->current = block;
        start = 0;
    }
    arena->used = start + bytes;
    return arena->current->bytes + start;
}

void *kl_arena_zeros(kl_arena *arena, size_t count, size_t size) {
    void *piece = kl_arena_take(arena, count, size);
    return piece ? memset(piece, 0, count * size) : NULL;
}

void *kl_arena_copy(kl_arena *arena, const void *items, size_t count, size_t size) {
    void *piece = kl_arena_take(arena, count, size);
    return piece && count ? memcpy(piece, items, count * size) : piece;
}

char *kl_arena_string(kl_arena *arena, const char *bytes, size_t length) {
    char *copy = kl_arena_take(arena, length + 1, 1);
    if (!copy)
        return NULL;
    if (length)
        memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

void kl_arena_release(kl_arena *arena, kl_mark mark) {
    while (arena->current != mark.block) {
        kl_block *block = arena->current;
        arena->current = block->next;
        if (!SHARED_BLOCKS || arena->spare_size + block->size > MOST_SPARE) {
            free(block);
            continue;
        }
        block->next = arena->spare;
        arena->spare = block;
        arena->spare_size += block->size;
    }
    arena->used = mark.used;
}

void kl_arena_reset(kl_arena *arena) {
    kl_arena_release(arena, (kl_mark){0});
    arena->failed = false;
}

void kl_arena_free(kl_arena *arena) {
    kl_arena_reset(arena);
    while (arena->spare) {
        kl_block *block = arena->spare;
        arena->spare = block->next;
        free(block);
    }
    arena->spare_size = 0;
}
