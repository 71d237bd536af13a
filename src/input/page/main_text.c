/* The main text is what stands in one element, the body, less its clutter and its links.
 *
 * Running text speaks for an element and links against it, so the body is where their sum peaks.
 * Tags and class names only weigh in, since a layout called "sidebar-left" may hold the whole
 * article. The rules know no site, and no language but that of class names.
 */
#include "input/page/main_text.h"

#include <stdlib.h>

enum {
    LABEL_SIZE = 45,  /* letters; only those past it count as running text */
    LEAST_PROSE = 20, /* of a body, and of a lead paragraph */
    SURE_PROSE = 300, /* of a body that outweighs what the page declares */
    LEAD_REACH = 12,  /* blocks from the headline to the body */
};

static const float most_link_share = 0.65F;
static const float label_worth = 0.05F;  /* of a letter, against one of running text */
static const float clutter_cost = 0.3F;  /* likewise */
static const float clutter_trust = 0.3F; /* factors on the worth of all inside such an element */
static const float content_trust = 1.4F;

/* Of an element, with all that is inside it. */
typedef struct {
    uint32_t size, block_count;
    float prose;
    float kept_prose, worth; /* without what is dropped inside it */
    float trust;
    bool is_dropped, is_in_body;
} tally;

typedef struct {
    const kl_element *elements;
    tally *tallies;
    uint32_t count;
    kl_text_block *blocks, *end;
} tree;

/* Code is no menu, however many of its names are links. */
static bool is_links(const kl_text_block *block) {
    return block->link_size > most_link_share * block->size &&
           !(block->traits & KL_IS_PREFORMATTED);
}

static float prose_of(const kl_text_block *block) {
    uint32_t own = block->size - block->link_size;
    return is_links(block) || own < LABEL_SIZE ? 0 : own - LABEL_SIZE;
}

static float worth_of(const kl_text_block *block) {
    if (is_links(block))
        return -(float)block->size;
    return prose_of(block) + label_worth * KL_MIN(block->size, LABEL_SIZE);
}

static void add_up_text(const tree *page) {
    for (const kl_text_block *block = page->blocks; block != page->end; block++) {
        tally *own = &page->tallies[block->element];
        own->size += block->size;
        own->block_count++;
        own->prose += prose_of(block);
        own->kept_prose += prose_of(block);
        own->worth += worth_of(block);
    }
    for (uint32_t element = page->count; --element;) {
        const tally *own = &page->tallies[element];
        tally *outer = &page->tallies[page->elements[element].parent];
        outer->size += own->size;
        outer->block_count += own->block_count;
        outer->prose += own->prose;
    }
}

/* A trimming with more running text than this is none. Where trimmings hold nearly all of it, a
 * page builder has called every paragraph a widget. */
static float most_prose_trimmed(const tree *page) {
    float inside = 0;
    float outside = 0;
    for (const kl_text_block *block = page->blocks; block != page->end; block++)
        if (!(block->traits & KL_IS_CLUTTER))
            *(block->traits & KL_IS_TRIMMING ? &inside : &outside) += prose_of(block);
    return inside > 2 * outside ? inside / 50 : page->tallies[0].prose / 2;
}

static void weigh_elements(const tree *page) {
    float most_trimmed = most_prose_trimmed(page);
    for (uint32_t element = page->count; --element;) {
        tally *own = &page->tallies[element];
        uint32_t traits = page->elements[element].traits;
        own->is_dropped =
            traits & KL_IS_CLUTTER || (traits & KL_IS_TRIMMING && own->prose <= most_trimmed);
        tally *outer = &page->tallies[page->elements[element].parent];
        outer->worth += own->is_dropped ? -clutter_cost * own->size : own->worth;
        outer->kept_prose += own->is_dropped ? 0 : own->kept_prose;
    }
    page->tallies[0].trust = 1;
    for (uint32_t element = 1; element < page->count; element++) {
        tally *own = &page->tallies[element];
        own->trust = page->tallies[page->elements[element].parent].trust *
                     (own->is_dropped ? clutter_trust : 1) *
                     (page->elements[element].traits & KL_IS_CONTENT ? content_trust : 1);
    }
}

static uint32_t find_peak(const tree *page) {
    const tally *tallies = page->tallies;
    uint32_t best = 0;
    for (uint32_t element = 1; element < page->count; element++)
        if (tallies[element].trust * tallies[element].worth >
            tallies[best].trust * tallies[best].worth)
            best = element;
    return best;
}

/* The root if there is none. */
static uint32_t find_declared_main(const tree *page) {
    for (uint32_t element = 1; element < page->count; element++)
        if (page->elements[element].traits & KL_IS_MAIN && page->tallies[element].block_count > 1)
            return element;
    return 0;
}

/* Does the peak give way to what the page declares, or else to the whole page? */
static bool is_doubtful(const tree *page, uint32_t peak, uint32_t declared) {
    const tally *own = &page->tallies[peak];
    if (!declared)
        return own->prose < (own->trust < 1 ? SURE_PROSE : LEAST_PROSE);
    return own->prose * KL_MIN(own->trust, 1) < SURE_PROSE ||
           3 * own->kept_prose < page->tallies[declared].kept_prose;
}

/* A page with little running text, such as a table of contents, is about its links. */
static uint32_t find_body(const tree *page, bool *with_links) {
    const tally *tallies = page->tallies;
    uint32_t body = find_peak(page);
    uint32_t declared = find_declared_main(page);
    if (is_doubtful(page, body, declared)) {
        *with_links = tallies[declared].worth < LEAST_PROSE;
        return declared;
    }
    /* A lone paragraph brings its neighbours. */
    while (body && tallies[body].block_count == 1 && !tallies[body].is_dropped)
        body = page->elements[body].parent;
    return body;
}

/* Returns the first block that was kept, or the end. */
static kl_text_block *keep_body(const tree *page, uint32_t body, bool with_links) {
    tally *tallies = page->tallies;
    tallies[body].is_in_body = true;
    for (uint32_t element = body + 1; element < page->count; element++)
        tallies[element].is_in_body =
            tallies[page->elements[element].parent].is_in_body && !tallies[element].is_dropped;
    kl_text_block *first = page->end;
    for (kl_text_block *block = page->end; block != page->blocks;) {
        block--;
        block->is_main = tallies[block->element].is_in_body && (with_links || !is_links(block));
        first = block->is_main ? block : first;
    }
    return first;
}

static bool is_trusted_like(const tree *page, const kl_text_block *block, uint32_t body) {
    return 2 * page->tallies[block->element].trust >= page->tallies[body].trust;
}

/* The headline and the lead often stand apart, just above the body's first block. */
static void keep_lead(const tree *page, uint32_t body, kl_text_block *first) {
    kl_text_block *block = first;
    for (int passed = 0; !(block->traits & KL_IS_HEADLINE); block--) {
        passed += is_trusted_like(page, block, body);
        if (block == page->blocks || passed > LEAD_REACH)
            return;
    }
    for (; block != first; block++)
        block->is_main =
            is_trusted_like(page, block, body) &&
            (block->traits & KL_IS_HEADLINE ? !is_links(block) : prose_of(block) >= LEAST_PROSE);
}

/* What they headed was dropped. */
static void drop_last_headings(const tree *page, const kl_text_block *first) {
    for (kl_text_block *block = page->end - 1; block != first; block--) {
        if (block->is_main && !(block->traits & KL_IS_HEADING))
            return;
        block->is_main = false;
    }
}

static void choose_blocks(const tree *page) {
    add_up_text(page);
    weigh_elements(page);
    bool with_links = false;
    uint32_t body = find_body(page, &with_links);
    kl_text_block *first = keep_body(page, body, with_links);
    if (first == page->end)
        first = keep_body(page, body = find_peak(page), true);
    if (first == page->end) { /* where all is clutter, nothing is */
        for (kl_text_block *block = page->blocks; block != page->end; block++)
            block->is_main = true;
        return;
    }
    keep_lead(page, body, first);
    if (page->tallies[body].prose >= SURE_PROSE)
        drop_last_headings(page, first);
}

bool kl_find_main_text(kl_outline *outline) {
    if (!outline->blocks.count)
        return true;
    tree page = {outline->elements.items, calloc(outline->elements.count, sizeof(tally)),
                 (uint32_t)outline->elements.count, outline->blocks.items,
                 outline->blocks.items + outline->blocks.count};
    if (!page.tallies)
        return false;
    choose_blocks(&page);
    free(page.tallies);
    return true;
}
