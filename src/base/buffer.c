#include "base/buffer.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/common.h"

enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };

void kl_prefer_huge_pages(void *memory, size_t size) {
    if (size < HUGE_PAGE)
        return;
    /* The whole mapping is advised: realloc cannot remap one that advice has split. */
    size_t before = (uintptr_t)memory % PAGE;
    madvise((char *)memory - before, before + malloc_usable_size(memory), MADV_HUGEPAGE);
}

bool kl_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t wanted = KL_MAX(KL_MAX(needed, 2 * *capacity), 16);
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    void *grown = wanted <= SIZE_MAX / 2 / size ? realloc(old, wanted * size) : NULL;
    if (!grown)
        return false;
    kl_prefer_huge_pages(grown, wanted * size);
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}

void kl_put_format(kl_buffer *buffer, const char *format, ...) {
    char brief[64]; /* what fits is formatted only once */
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length < sizeof brief) {
        kl_put(buffer, brief, length);
        return;
    }
    if (!kl_make_room(buffer, length))
        return;
    va_start(arguments, format);
    vsnprintf(buffer->items + buffer->count, length + 1, format, arguments);
    va_end(arguments);
    buffer->count += length;
}

void kl_buffer_free(kl_buffer *buffer) {
    free(buffer->items);
    *buffer = (kl_buffer){0};
}
