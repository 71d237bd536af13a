/* A page's visible text, cut into blocks that hang in the tree of its elements. */
#ifndef KL_OUTLINE_H
#define KL_OUTLINE_H

#include "input/page/marks.h"
#include "input/page/traits.h"

/* Elements are in the order of their start tags. The first is the root, and its own parent. */
typedef struct {
    uint32_t parent, traits;
} kl_element;

/* The text between two tags that start or end a block. It may hold line breaks. */
typedef struct {
    uint32_t element; /* the innermost that holds all of it */
    uint32_t end_run;
    uint32_t size, link_size; /* in letters, roughly */
    uint32_t traits;          /* of all the elements around it */
    bool is_main;
} kl_text_block;

typedef struct {
    kl_buffer text, title;
    KL_VECTOR(kl_run) runs;
    KL_VECTOR(kl_element) elements;
    KL_VECTOR(kl_text_block) blocks;
} kl_outline;

void kl_outline_free(kl_outline *outline);

/* Turns the blocks' verdicts into marks. */
kl_marked_text kl_outline_finish(kl_outline *outline);

/* ---- Building, from a parser's events ---- */

typedef enum { KL_NO_SPACE, KL_SPACE, KL_NEW_LINE, KL_EMPTY_LINE } kl_spacing;

typedef struct {
    uint32_t element;
    uint32_t traits; /* its own and those of all around it */
} kl_open_element;

typedef struct {
    kl_outline *outline;
    KL_VECTOR(kl_open_element) open;
    kl_spacing spacing; /* owed before the next character */
    bool in_block;      /* the last block may still grow */
    size_t block_depth; /* of that block's element */
    size_t least_depth; /* since its last character */
    size_t title_count;
    bool failed; /* out of memory */
} kl_outliner;

/* `outline` is zeroed. End the outliner whatever happens; false means out of memory. */
bool kl_outliner_begin(kl_outliner *self, kl_outline *outline);
bool kl_outliner_end(kl_outliner *self);

void kl_outline_open(kl_outliner *self, uint32_t traits);
void kl_outline_close(kl_outliner *self);

/* Whole characters of valid UTF-8. */
void kl_outline_add_text(kl_outliner *self, klynge_text text);

#endif
