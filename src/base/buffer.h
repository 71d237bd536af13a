/* Arrays and byte strings that grow. */
#ifndef KL_BUFFER_H
#define KL_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A zeroed vector is empty; free(vector.items) ends it. */
#define KL_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `extra` more items. False when out of memory, with the vector unchanged. */
#define KL_RESERVE(vector, extra)                                                                  \
    ((vector)->count + (extra) <= (vector)->capacity ||                                            \
     kl_grow(&(vector)->items, &(vector)->capacity, (vector)->count + (extra),                     \
             sizeof *(vector)->items))

#define KL_PUSH(vector, ...)                                                                       \
    (KL_RESERVE(vector, 1) && ((vector)->items[(vector)->count++] = (__VA_ARGS__), true))

/* `items` is the address of the array's pointer. */
bool kl_grow(void *items, size_t *capacity, size_t needed, size_t size);

/* Touching a large array for the first time is several times faster on huge pages. */
void kl_prefer_huge_pages(void *memory, size_t size);

/* Bytes, with a NUL after them once anything is put. `failed` sticks: write all, check once. */
typedef struct {
    char *items;
    size_t count, capacity;
    bool failed;
} kl_buffer;

static inline bool kl_make_room(kl_buffer *buffer, size_t length) {
    if (!buffer->failed && length >= buffer->capacity - buffer->count)
        buffer->failed = !kl_grow(&buffer->items, &buffer->capacity, buffer->count + length + 1, 1);
    return !buffer->failed;
}

/* Inline, since writers put mostly a few bytes, and often constant ones. */
static inline void kl_put(kl_buffer *buffer, const void *bytes, size_t length) {
    if (!kl_make_room(buffer, length))
        return;
    if (!buffer->items) /* there is room; the analyser loses sight of that */
        __builtin_unreachable();
    char *end = buffer->items + buffer->count;
    buffer->count += length;
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
}

static inline void kl_put_string(kl_buffer *buffer, const char *string) {
    kl_put(buffer, string, strlen(string));
}

__attribute__((format(printf, 2, 3))) void kl_put_format(kl_buffer *buffer, const char *format,
                                                         ...);
void kl_buffer_free(kl_buffer *buffer);

#endif
