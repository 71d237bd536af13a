#include "index/search/window.h"

#include "text/tokenizer.h"

enum {
    LONGEST_STUB = 40,       /* bytes given up to end on a whole word */
    LINK_POINTS = 100,       /* lost by a window that is all link text */
    LINKED_TERM_POINTS = 40, /* lost if its first match is */
};

/* ---- Characters ---- */

KL_VECTORISED uint32_t kl_count_characters(const char *text, uint32_t start, uint32_t end) {
    uint32_t count = 0;
    for (const char *at = text + start; at < text + end; at++)
        count += !U8_IS_TRAIL(*at);
    return count;
}

static uint32_t step_forward(const kl_passage *passage, uint32_t at, uint32_t characters) {
    while (characters && at < passage->body.end) {
        uint32_t next = at + KL_MIN(characters, passage->body.end - at);
        characters -= kl_count_characters(passage->text, at, next);
        at = next;
    }
    while (at < passage->body.end && U8_IS_TRAIL(passage->text[at]))
        at++;
    return at;
}

static uint32_t step_back(const kl_passage *passage, uint32_t at, uint32_t characters) {
    while (characters && at > passage->body.start) {
        uint32_t next = at - KL_MIN(characters, at - passage->body.start);
        characters -= kl_count_characters(passage->text, next, at);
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

static bool is_preceded_by(const kl_passage *passage, uint32_t at, const char *mark) {
    size_t length = strlen(mark);
    return at - passage->body.start >= length && !memcmp(passage->text + at - length, mark, length);
}

/* `end` is just past a full stop. */
static bool ends_abbreviation(const kl_passage *passage, uint32_t end) {
    uint32_t start = end - 1;
    while (start > passage->body.start && end - start < 6 && !is_blank(passage->text[start - 1]))
        start--;
    klynge_text word = {passage->text + start, end - 1 - start};
    bool dotted = word.length == 3 && word.bytes[1] == '.'; /* as "e.g" is */
    return dotted || (word.length && kl_is_abbreviation(word));
}

static bool ends_sentence(const kl_passage *passage, uint32_t end) {
    if (is_preceded_by(passage, end, "”"))
        end -= strlen("”");
    else if (is_preceded_by(passage, end, "\"") || is_preceded_by(passage, end, ")"))
        end--;
    return is_preceded_by(passage, end, "!") || is_preceded_by(passage, end, "?") ||
           is_preceded_by(passage, end, "।") || is_preceded_by(passage, end, "؟") ||
           (is_preceded_by(passage, end, ".") && !ends_abbreviation(passage, end));
}

KL_INLINE bool starts_sentence(const kl_passage *passage, uint32_t at) {
    if (at == passage->body.start || passage->text[at - 1] == '\n')
        return true;
    if (passage->text[at - 1] == ' ')
        return ends_sentence(passage, at - 1);
    return U8_IS_TRAIL(passage->text[at - 1]) &&
           (is_preceded_by(passage, at, "。") || is_preceded_by(passage, at, "！") ||
            is_preceded_by(passage, at, "？"));
}

uint32_t kl_count_link_bytes(const kl_passage *passage, uint32_t start, uint32_t end) {
    uint32_t first = 0;
    for (uint32_t high = passage->link_count; first < high;) {
        uint32_t middle = first + (high - first) / 2;
        if (passage->links[middle].end <= start)
            first = middle + 1;
        else
            high = middle;
    }
    uint32_t bytes = 0;
    for (uint32_t i = first; i < passage->link_count && passage->links[i].start < end; i++)
        bytes += KL_MIN(passage->links[i].end, end) - KL_MAX(passage->links[i].start, start);
    return KL_MIN(bytes, end - start);
}

/* ---- Windows ---- */

/* The start of the sentence, if `slack` characters reach it; else a few words before `first`. */
static uint32_t find_start(const kl_passage *passage, uint32_t first, uint32_t slack) {
    for (uint32_t at = first, earliest = step_back(passage, first, slack);; at--) {
        if (starts_sentence(passage, at))
            return at;
        if (at == earliest)
            break;
    }
    uint32_t start = step_back(passage, first, slack / 3);
    const char *blank = memchr(passage->text + start, ' ', KL_MIN(first - start, LONGEST_STUB));
    return blank                          ? (uint32_t)(blank + 1 - passage->text)
           : first - start > LONGEST_STUB ? start
                                          : first;
}

uint32_t kl_window_end(const kl_passage *passage, uint32_t start, uint32_t least, uint32_t length) {
    uint32_t end = step_forward(passage, start, length);
    end = KL_MAX(end, least);
    uint32_t whole = end;
    while (whole < passage->body.end && whole > least && end - whole < LONGEST_STUB &&
           !can_end_before(passage->text[whole]))
        whole--;
    if (end - whole < LONGEST_STUB && whole > start)
        end = whole;
    const char *line =
        passage->link_count ? memchr(passage->text + least, '\n', end - least) : NULL;
    while (line) {
        uint32_t from = (uint32_t)(line - passage->text);
        line = memchr(line + 1, '\n', end - from - 1);
        uint32_t to = line ? (uint32_t)(line - passage->text) : end;
        if (2 * kl_count_link_bytes(passage, from, to) > to - from)
            return from;
    }
    return end;
}

uint32_t kl_widen_window(const kl_passage *passage, klynge_span span, uint32_t length) {
    for (uint32_t at = step_back(passage, span.end, length); at < span.start; at++)
        if (starts_sentence(passage, at) &&
            4 * kl_count_link_bytes(passage, at, span.start) < span.start - at)
            return at;
    return span.start;
}

kl_window kl_window_around(const kl_passage *passage, const kl_match *first, uint32_t least,
                           uint32_t length) {
    uint32_t slack =
        length - KL_MIN(length, kl_count_characters(passage->text, first->start, least));
    klynge_span span = {find_start(passage, first->start, slack), 0};
    span.end = kl_window_end(passage, span.start, least, length);
    int points = starts_sentence(passage, span.start) ? KL_MOST_POINTS : 0;
    if (passage->link_count) {
        uint64_t linked = kl_count_link_bytes(passage, span.start, span.end);
        points -= (int)(linked * LINK_POINTS / KL_MAX(span.end - span.start, 1));
        points -= kl_count_link_bytes(passage, first->start, first->end) ? LINKED_TERM_POINTS : 0;
    }
    return (kl_window){span, points};
}
