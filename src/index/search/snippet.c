/* A window slides over the matches. The most different terms win; among such windows, one that
 * starts a sentence and holds no link text; among those, the first. Only the text near the windows
 * that are weighed is read. */
#include "index/search/snippet.h"

#include "index/search/window.h"

enum {
    TERM_BITS = 64,    /* the terms of a longer query share them */
    MOST_WEIGHED = 24, /* windows with the same number of terms */
};

typedef struct {
    kl_passage passage;
    const kl_match *matches;
    size_t count;
} source;

typedef struct {
    klynge_span span;
    uint64_t terms;
    int term_count, points;
} candidate;

static uint64_t bit_of(const kl_match *match) {
    return (uint64_t)1 << match->term % TERM_BITS;
}

/* The window that holds `terms`, from match `first` on. They fit. */
static candidate weigh(const source *self, const kl_match *first, uint64_t terms, uint32_t length) {
    uint32_t least = first->end;
    uint64_t missing = terms;
    for (const kl_match *match = first; missing; match++) {
        if (missing & bit_of(match))
            least = KL_MAX(least, match->end);
        missing &= ~bit_of(match);
    }
    kl_window found = kl_window_around(&self->passage, first, least, length);
    return (candidate){found.span, terms, __builtin_popcountll(terms), found.points};
}

/* Which terms lie between two matches. */
typedef struct {
    uint32_t counts[TERM_BITS];
    uint64_t terms;
    int term_count;
} tally;

static void count_in(tally *held, const kl_match *match, uint64_t wanted) {
    if (wanted & bit_of(match) && !held->counts[match->term % TERM_BITS]++) {
        held->terms |= bit_of(match);
        held->term_count++;
    }
}

static void count_out(tally *held, const kl_match *match, uint64_t wanted) {
    if (wanted & bit_of(match) && !--held->counts[match->term % TERM_BITS]) {
        held->terms &= ~bit_of(match);
        held->term_count--;
    }
}

/* Without terms if not one of `wanted` fits. */
static candidate best_window(const source *self, uint64_t wanted, uint32_t length) {
    const kl_match *matches = self->matches;
    candidate best = {0};
    tally held = {0};
    for (size_t i = 0, end = 0, weighed = 0; i < self->count; i++) {
        const kl_match *first = &matches[i];
        for (end = KL_MAX(end, i); end < self->count && held.terms != wanted &&
                                   kl_fits(&self->passage, first->start, matches[end].end, length);
             end++)
            count_in(&held, &matches[end], wanted);
        if (end == i || !(wanted & bit_of(first)))
            continue;
        if (held.term_count > best.term_count) {
            best = weigh(self, first, held.terms, length);
            weighed = 1;
        } else if (held.term_count == best.term_count && best.points < KL_MOST_POINTS &&
                   weighed < MOST_WEIGHED &&
                   !kl_count_link_bytes(&self->passage, first->start, first->end)) {
            candidate other = weigh(self, first, held.terms, length);
            best = other.points > best.points ? other : best;
            weighed++;
        }
        if (best.terms == wanted && (best.points == KL_MOST_POINTS || weighed == MOST_WEIGHED))
            break;
        count_out(&held, first, wanted);
    }
    return best;
}

/* True if two windows hold more terms than `whole`. The fuller has up to `quarters` of the length.
 */
static bool split(const source *self, candidate whole, uint64_t present, uint32_t length,
                  uint32_t quarters, kl_snippet *snippet) {
    if (whole.terms == present || length <= KL_ELLIPSIS_LENGTH)
        return false;
    length -= KL_ELLIPSIS_LENGTH;
    candidate one = best_window(self, present, (uint32_t)((uint64_t)length * quarters / 4));
    uint32_t left = length - KL_MIN(length, kl_count_characters(self->passage.text, one.span.start,
                                                                one.span.end));
    candidate other = best_window(self, present & ~one.terms, left);
    if (!one.terms || one.term_count + other.term_count <= whole.term_count)
        return false;
    bool in_order = one.span.start < other.span.start;
    *snippet = (kl_snippet){{in_order ? one.span : other.span, in_order ? other.span : one.span}};
    return snippet->parts[0].end <= snippet->parts[1].start;
}

/* Returns their terms. The order is checked because an index may be forged. */
static uint64_t keep_within(klynge_span body, kl_matches *matches) {
    uint64_t terms = 0;
    size_t kept = 0;
    for (size_t i = 0; i < matches->count; i++) {
        kl_match match = matches->items[i];
        if (match.start < body.start || match.end <= match.start || match.end > body.end)
            continue;
        body.start = match.start;
        terms |= bit_of(&match);
        matches->items[kept++] = match;
    }
    matches->count = kept;
    return terms;
}

kl_snippet kl_choose_snippet(const kl_stored_document *document, kl_matches *matches,
                             uint32_t length) {
    uint32_t title = (uint32_t)document->title.length;
    klynge_span body = {title + 1, (uint32_t)document->text.length};
    if (body.start == body.end)
        body = (klynge_span){0, title};
    uint64_t present = keep_within(body, matches);
    source self = {{document->text.bytes, body, document->links, document->link_count},
                   matches->items,
                   matches->count};
    candidate whole = best_window(&self, present, length);
    kl_snippet snippet;
    if (split(&self, whole, present, length, 2, &snippet) ||
        split(&self, whole, present, length, 3, &snippet))
        return snippet;
    if (!whole.terms) {
        uint32_t start = matches->count ? matches->items[0].start : body.start;
        whole.span = (klynge_span){start, kl_window_end(&self.passage, start, start, length)};
    }
    whole.span.start = kl_widen_window(&self.passage, whole.span, length);
    return (kl_snippet){{whole.span}};
}
