/* A chosen snippet as one line, with the places of its matches. */
#include "index/search/snippet.h"
#include "index/search/window.h"
#include "input/encoding.h"

/* `before` characters of the snippet precede the part. Returns the next free highlight. */
static klynge_span *highlight(const char *text, klynge_span part, uint32_t before,
                              const kl_matches *matches, klynge_span *out) {
    uint32_t reached = part.start;
    for (size_t i = 0; i < matches->count && matches->items[i].start < part.end; i++) {
        kl_match match = matches->items[i];
        if (match.start < part.start || match.end > part.end || match.end <= reached ||
            U8_IS_TRAIL(text[match.start]))
            continue;
        if (match.start > reached || reached == part.start) {
            before += kl_count_characters(text, reached, match.start);
            *out++ = (klynge_span){before, before};
            reached = match.start;
        }
        before += kl_count_characters(text, reached, match.end);
        out[-1].end = before;
        reached = match.end;
    }
    return out;
}

/* `seen` gathers the bits of all bytes. */
KL_VECTORISED static char *put_line(char *restrict out, const char *text, klynge_span part,
                                    uint8_t *seen) {
    uint8_t bits = 0;
    for (const char *at = text + part.start; at < text + part.end; at++) {
        bits |= (uint8_t)*at;
        *out++ = (char)(*at == '\n' ? ' ' : *at);
    }
    *seen |= bits;
    return out;
}

bool kl_show_snippet(const kl_stored_document *document, kl_snippet snippet,
                     const kl_matches *matches, klynge_hit *hit, kl_arena *arena) {
    const char *text = document->text.bytes;
    klynge_span first = snippet.parts[0];
    klynge_span second = snippet.parts[1];
    size_t bytes = first.end - first.start + second.end - second.start;
    char *line = KL_NEW(arena, char, bytes + sizeof KL_ELLIPSIS);
    klynge_span *highlights = KL_NEW(arena, klynge_span, KL_MIN(matches->count, bytes));
    if (arena->failed)
        return true;
    uint8_t seen = 0;
    char *end = put_line(line, text, first, &seen);
    klynge_span *last = highlight(text, first, 0, matches, highlights);
    if (second.end) {
        end = put_line(stpcpy(end, KL_ELLIPSIS), text, second, &seen);
        uint32_t before = kl_count_characters(text, first.start, first.end) + KL_ELLIPSIS_LENGTH;
        last = highlight(text, second, before, matches, last);
    }
    *end = '\0';
    hit->snippet = (klynge_text){line, (size_t)(end - line)};
    hit->highlights = highlights;
    hit->highlight_count = (size_t)(last - highlights);
    return U8_IS_SINGLE(seen) || kl_is_utf8(hit->snippet);
}
