/* A window slides over the matches. The most different terms win; among such windows, one that
 * starts a sentence and holds no link text; among those, the first. Only the text near the windows
 * that are weighed is read. */
#include "index/search/snippet.h"

#include <unicode/utf8.h>

#include "text/tokenizer.h"

static const char ellipsis[] = " … ";

enum {
    ELLIPSIS_LENGTH = 3,
    TERM_BITS = 64,    /* the terms of a longer query share them */
    MOST_WEIGHED = 24, /* windows with the same number of terms */
    LONGEST_STUB = 40, /* bytes given up to end on a whole word */
    SENTENCE_POINTS = 30,
    LINK_POINTS = 100,       /* lost by a window that is all link text */
    LINKED_TERM_POINTS = 40, /* lost if its first match is */
};

typedef struct {
    const char *text;
    klynge_span body;
    const klynge_span *links;
    uint32_t link_count;
    const kl_match *matches;
    size_t count;
} source;

typedef struct {
    klynge_span span;
    uint64_t terms;
    int term_count, points;
} window;

/* ---- Characters ---- */

KL_VECTORISED static uint32_t count_characters(const char *text, uint32_t start, uint32_t end) {
    uint32_t count = 0;
    for (const char *at = text + start; at < text + end; at++)
        count += !U8_IS_TRAIL(*at);
    return count;
}

static bool fits(const source *self, uint32_t start, uint32_t end, uint32_t length) {
    return end - start <= length || ((end - start) / U8_MAX_LENGTH <= length &&
                                     count_characters(self->text, start, end) <= length);
}

static uint32_t step_forward(const source *self, uint32_t at, uint32_t characters) {
    while (characters && at < self->body.end) {
        uint32_t next = at + KL_MIN(characters, self->body.end - at);
        characters -= count_characters(self->text, at, next);
        at = next;
    }
    while (at < self->body.end && U8_IS_TRAIL(self->text[at]))
        at++;
    return at;
}

static uint32_t step_back(const source *self, uint32_t at, uint32_t characters) {
    while (characters && at > self->body.start) {
        uint32_t next = at - KL_MIN(characters, at - self->body.start);
        characters -= count_characters(self->text, next, at);
        at = next;
    }
    return at;
}

/* ---- Sentences and links ---- */

static bool is_blank(char c) {
    return c == ' ' || c == '\n';
}

/* Chinese and Japanese, whose characters begin with these bytes, have no spaces to wait for. */
static bool can_end_before(char c) {
    return is_blank(c) || ((uint8_t)c >= 0xE3 && (uint8_t)c <= 0xE9);
}

static bool is_preceded_by(const source *self, uint32_t at, const char *mark) {
    size_t length = strlen(mark);
    return at - self->body.start >= length && !memcmp(self->text + at - length, mark, length);
}

/* `end` is just past a full stop. */
static bool ends_abbreviation(const source *self, uint32_t end) {
    uint32_t start = end - 1;
    while (start > self->body.start && end - start < 6 && !is_blank(self->text[start - 1]))
        start--;
    klynge_text word = {self->text + start, end - 1 - start};
    bool dotted = word.length == 3 && word.bytes[1] == '.'; /* as "e.g" is */
    return dotted || (word.length && kl_is_abbreviation(word));
}

static bool ends_sentence(const source *self, uint32_t end) {
    if (is_preceded_by(self, end, "”"))
        end -= strlen("”");
    else if (is_preceded_by(self, end, "\"") || is_preceded_by(self, end, ")"))
        end--;
    return is_preceded_by(self, end, "!") || is_preceded_by(self, end, "?") ||
           is_preceded_by(self, end, "।") || is_preceded_by(self, end, "؟") ||
           (is_preceded_by(self, end, ".") && !ends_abbreviation(self, end));
}

KL_INLINE bool starts_sentence(const source *self, uint32_t at) {
    if (at == self->body.start || self->text[at - 1] == '\n')
        return true;
    if (self->text[at - 1] == ' ')
        return ends_sentence(self, at - 1);
    return U8_IS_TRAIL(self->text[at - 1]) &&
           (is_preceded_by(self, at, "。") || is_preceded_by(self, at, "！") ||
            is_preceded_by(self, at, "？"));
}

static uint32_t count_link_bytes(const source *self, uint32_t start, uint32_t end) {
    uint32_t first = 0;
    for (uint32_t high = self->link_count; first < high;) {
        uint32_t middle = first + (high - first) / 2;
        if (self->links[middle].end <= start)
            first = middle + 1;
        else
            high = middle;
    }
    uint32_t bytes = 0;
    for (uint32_t i = first; i < self->link_count && self->links[i].start < end; i++)
        bytes += KL_MIN(self->links[i].end, end) - KL_MAX(self->links[i].start, start);
    return KL_MIN(bytes, end - start);
}

/* ---- A window around what it must hold ---- */

/* The start of the sentence, if `slack` characters reach it; else a few words before `first`. */
static uint32_t find_start(const source *self, uint32_t first, uint32_t slack) {
    for (uint32_t at = first, earliest = step_back(self, first, slack);; at--) {
        if (starts_sentence(self, at))
            return at;
        if (at == earliest)
            break;
    }
    uint32_t start = step_back(self, first, slack / 3);
    const char *blank = memchr(self->text + start, ' ', KL_MIN(first - start, LONGEST_STUB));
    return blank                          ? (uint32_t)(blank + 1 - self->text)
           : first - start > LONGEST_STUB ? start
                                          : first;
}

/* On a whole word, and before any paragraph that is mostly links. */
static uint32_t find_end(const source *self, uint32_t start, uint32_t least, uint32_t length) {
    uint32_t end = step_forward(self, start, length);
    end = KL_MAX(end, least);
    uint32_t whole = end;
    while (whole < self->body.end && whole > least && end - whole < LONGEST_STUB &&
           !can_end_before(self->text[whole]))
        whole--;
    if (end - whole < LONGEST_STUB && whole > start)
        end = whole;
    const char *line = self->link_count ? memchr(self->text + least, '\n', end - least) : NULL;
    while (line) {
        uint32_t from = (uint32_t)(line - self->text);
        line = memchr(line + 1, '\n', end - from - 1);
        uint32_t to = line ? (uint32_t)(line - self->text) : end;
        if (2 * count_link_bytes(self, from, to) > to - from)
            return from;
    }
    return end;
}

/* Spends what a window has left over on the sentences before it. */
static uint32_t widen(const source *self, klynge_span span, uint32_t length) {
    for (uint32_t at = step_back(self, span.end, length); at < span.start; at++)
        if (starts_sentence(self, at) &&
            4 * count_link_bytes(self, at, span.start) < span.start - at)
            return at;
    return span.start;
}

static uint64_t bit_of(const kl_match *match) {
    return (uint64_t)1 << match->term % TERM_BITS;
}

/* The window that holds `terms`, from match `first` on. They fit. */
static window weigh(const source *self, const kl_match *first, uint64_t terms, uint32_t length) {
    uint32_t least = first->end;
    uint64_t missing = terms;
    for (const kl_match *match = first; missing; match++) {
        if (missing & bit_of(match))
            least = KL_MAX(least, match->end);
        missing &= ~bit_of(match);
    }
    uint32_t slack = length - KL_MIN(length, count_characters(self->text, first->start, least));
    klynge_span span = {find_start(self, first->start, slack), 0};
    span.end = find_end(self, span.start, least, length);
    int points = starts_sentence(self, span.start) ? SENTENCE_POINTS : 0;
    if (self->link_count) {
        uint64_t linked = count_link_bytes(self, span.start, span.end);
        points -= (int)(linked * LINK_POINTS / KL_MAX(span.end - span.start, 1));
        points -= count_link_bytes(self, first->start, first->end) ? LINKED_TERM_POINTS : 0;
    }
    return (window){span, terms, __builtin_popcountll(terms), points};
}

/* ---- Choosing ---- */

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
static window best_window(const source *self, uint64_t wanted, uint32_t length) {
    const kl_match *matches = self->matches;
    window best = {0};
    tally held = {0};
    for (size_t i = 0, end = 0, weighed = 0; i < self->count; i++) {
        const kl_match *first = &matches[i];
        for (end = KL_MAX(end, i); end < self->count && held.terms != wanted &&
                                   fits(self, first->start, matches[end].end, length);
             end++)
            count_in(&held, &matches[end], wanted);
        if (end == i || !(wanted & bit_of(first)))
            continue;
        if (held.term_count > best.term_count) {
            best = weigh(self, first, held.terms, length);
            weighed = 1;
        } else if (held.term_count == best.term_count && best.points < SENTENCE_POINTS &&
                   weighed < MOST_WEIGHED && !count_link_bytes(self, first->start, first->end)) {
            window other = weigh(self, first, held.terms, length);
            best = other.points > best.points ? other : best;
            weighed++;
        }
        if (best.terms == wanted && (best.points == SENTENCE_POINTS || weighed == MOST_WEIGHED))
            break;
        count_out(&held, first, wanted);
    }
    return best;
}

/* True if two windows hold more terms than `whole`. The fuller has up to `quarters` of the length.
 */
static bool split(const source *self, window whole, uint64_t present, uint32_t length,
                  uint32_t quarters, kl_snippet *snippet) {
    if (whole.terms == present || length <= ELLIPSIS_LENGTH)
        return false;
    length -= ELLIPSIS_LENGTH;
    window one = best_window(self, present, (uint32_t)((uint64_t)length * quarters / 4));
    uint32_t left =
        length - KL_MIN(length, count_characters(self->text, one.span.start, one.span.end));
    window other = best_window(self, present & ~one.terms, left);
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
    source self = {document->text.bytes, body,           document->links,
                   document->link_count, matches->items, matches->count};
    window whole = best_window(&self, present, length);
    kl_snippet snippet;
    if (split(&self, whole, present, length, 2, &snippet) ||
        split(&self, whole, present, length, 3, &snippet))
        return snippet;
    if (!whole.terms) {
        uint32_t start = matches->count ? matches->items[0].start : body.start;
        whole.span = (klynge_span){start, find_end(&self, start, start, length)};
    }
    whole.span.start = widen(&self, whole.span, length);
    return (kl_snippet){{whole.span}};
}

/* ---- Showing ---- */

/* `before` characters of the snippet precede the part. Returns the next free highlight. */
static klynge_span *highlight(const char *text, klynge_span part, uint32_t before,
                              const kl_matches *matches, klynge_span *out) {
    uint32_t reached = part.start;
    for (size_t i = 0; i < matches->count && matches->items[i].start < part.end; i++) {
        kl_match match = matches->items[i];
        if (match.start < part.start || match.end > part.end || match.end <= reached)
            continue;
        if (match.start > reached || reached == part.start) {
            before += count_characters(text, reached, match.start);
            *out++ = (klynge_span){before, before};
            reached = match.start;
        }
        before += count_characters(text, reached, match.end);
        out[-1].end = before;
        reached = match.end;
    }
    return out;
}

KL_VECTORISED static char *put_line(char *restrict out, const char *text, klynge_span part) {
    for (const char *at = text + part.start; at < text + part.end; at++)
        *out++ = (char)(*at == '\n' ? ' ' : *at);
    return out;
}

void kl_show_snippet(const kl_stored_document *document, kl_snippet snippet,
                     const kl_matches *matches, klynge_hit *hit, kl_arena *arena) {
    const char *text = document->text.bytes;
    klynge_span first = snippet.parts[0];
    klynge_span second = snippet.parts[1];
    size_t bytes = first.end - first.start + second.end - second.start;
    char *line = KL_NEW(arena, char, bytes + sizeof ellipsis);
    klynge_span *highlights = KL_NEW(arena, klynge_span, KL_MIN(matches->count, bytes));
    if (arena->failed)
        return;
    char *end = put_line(line, text, first);
    klynge_span *last = highlight(text, first, 0, matches, highlights);
    if (second.end) {
        end = put_line(stpcpy(end, ellipsis), text, second);
        uint32_t before = count_characters(text, first.start, first.end) + ELLIPSIS_LENGTH;
        last = highlight(text, second, before, matches, last);
    }
    *end = '\0';
    hit->snippet = (klynge_text){line, (size_t)(end - line)};
    hit->highlights = highlights;
    hit->highlight_count = (size_t)(last - highlights);
}
