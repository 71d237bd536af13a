#include "input/page/main_text.h"

#include <stdlib.h>
#include <stdio.h>
static float P(const char *n, float d) { char *v = getenv(n); return v ? atof(v) : d; }

typedef struct {
    float prose, worth, trust;
    uint32_t size, link_size;
    bool is_dropped, is_kept;
} tally;

static bool is_links(const kl_text_block *block) {
    return block->link_size > P("LD", 0.6) * block->size;
}

static float prose_of(const kl_text_block *block) {
    float own = block->size - block->link_size;
    return is_links(block) ? 0 : KL_MAX(0, own - P("MIN", 30));
}

static float worth_of(const kl_text_block *block) {
    if (is_links(block))
        return -P("LW", 1) * block->size;
    return prose_of(block) + (block->traits & (KL_IS_DATA|KL_IS_HEADING) ? P("DW", 0.3) * KL_MIN(block->size, 30) : -P("SW", 10));
}

bool kl_find_main_text(kl_outline *outline) {
    size_t count = outline->elements.count;
    const kl_element *elements = outline->elements.items;
    tally *t = calloc(count, sizeof *t);
    if (!t)
        return false;
    for (size_t i = 0; i < outline->blocks.count; i++) {
        kl_text_block *b = &outline->blocks.items[i];
        t[b->element].prose += prose_of(b);
        t[b->element].worth += worth_of(b);
        t[b->element].size += b->size;
        t[b->element].link_size += b->link_size;
    }
    for (size_t e = count; --e;) {
        tally *p = &t[elements[e].parent];
        p->prose += t[e].prose;
        p->size += t[e].size;
        p->link_size += t[e].link_size;
    }
    for (size_t e = count; --e;) {
        tally *p = &t[elements[e].parent];
        uint32_t tr = elements[e].traits;
        t[e].is_dropped = tr & KL_IS_CLUTTER || (tr & KL_IS_TRIMMING && t[e].prose < P("TS", 0.3) * t[0].prose);
        p->worth += t[e].is_dropped ? -P("CW", 0.1) * t[e].size : t[e].worth;
    }
    size_t best = 0;
    t[0].trust = 1;
    for (size_t e = 1; e < count; e++) {
        t[e].trust = t[elements[e].parent].trust * (t[e].is_dropped ? P("CT", 0.3) : 1) * (elements[e].traits & KL_IS_CONTENT ? P("CB", 1.1) : 1);
        if (t[e].trust * t[e].worth > t[best].trust * t[best].worth)
            best = e;
    }
    t[best].is_kept = true;
    for (size_t e = best + 1; e < count; e++)
        t[e].is_kept = t[elements[e].parent].is_kept && !t[e].is_dropped;
    for (size_t i = 0; i < outline->blocks.count; i++) {
        kl_text_block *b = &outline->blocks.items[i];
        b->is_main = t[b->element].is_kept && !is_links(b);
    }
    free(t);
    return true;
}
