/* A stretch of a document's text around some matches, cut at sentences and whole words. Places are
 * in bytes, and lengths in characters. */
#ifndef KL_WINDOW_H
#define KL_WINDOW_H

#include <unicode/utf8.h>

#include "index/search/places.h"

/* The part of a document from which a snippet is taken. */
typedef struct {
    const char *text;
    klynge_span body;
    const klynge_span *links;
    uint32_t link_count;
} kl_passage;

enum { KL_MOST_POINTS = 30 };

typedef struct {
    klynge_span span;
    int points; /* the most go to one that starts a sentence and holds no link text */
} kl_window;

uint32_t kl_count_characters(const char *text, uint32_t start, uint32_t end);

static inline bool kl_fits(const kl_passage *passage, uint32_t start, uint32_t end,
                           uint32_t length) {
    return end - start <= length || ((end - start) / U8_MAX_LENGTH <= length &&
                                     kl_count_characters(passage->text, start, end) <= length);
}

uint32_t kl_count_link_bytes(const kl_passage *passage, uint32_t start, uint32_t end);

/* It holds all from the match `first` up to `least`, which must fit. */
kl_window kl_window_around(const kl_passage *passage, const kl_match *first, uint32_t least,
                           uint32_t length);

/* At `least` or later, on a whole word, and before any paragraph that is mostly links. */
uint32_t kl_window_end(const kl_passage *passage, uint32_t start, uint32_t least, uint32_t length);

/* A start that spends what the window has left over on the sentences before it. */
uint32_t kl_widen_window(const kl_passage *passage, klynge_span span, uint32_t length);

#endif
