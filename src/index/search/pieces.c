#include "index/search/pieces.h"

#include <unicode/uchar.h>

#include "base/utf8.h"

static UChar32 take_character(klynge_text query, uint32_t *at) {
    size_t next = *at;
    UChar32 code = kl_next_character(query, &next);
    *at = (uint32_t)next;
    return code;
}

static bool is_quote(UChar32 code) {
    return code == '"' || code == u'“' || code == u'”' || code == u'„' || code == u'«' ||
           code == u'»';
}

static bool is_blank(UChar32 code) {
    return code <= ' ' || u_isUWhiteSpace(code);
}

static bool is_visible(UChar32 code) {
    return !is_blank(code);
}

static bool ends_text(UChar32 code) {
    return is_blank(code) || is_quote(code) || code == '(' || code == ')';
}

static uint32_t find(klynge_text query, uint32_t at, bool (*is_wanted)(UChar32)) {
    for (uint32_t next = at; at < query.length && !is_wanted(take_character(query, &next));)
        at = next;
    return at;
}

kl_query_piece kl_query_piece_at(klynge_text query, uint32_t at) {
    uint32_t start = find(query, at, is_visible);
    if (start == query.length)
        return (kl_query_piece){KL_QUERY_END, {start, start}, start};
    at = start;
    UChar32 first = take_character(query, &at);
    if (first == '(' || first == ')')
        return (kl_query_piece){first == '(' ? KL_OPENING : KL_CLOSING, {start, at}, at};
    if (is_quote(first)) {
        kl_query_piece quoted = {KL_QUOTED, {at, find(query, at, is_quote)}, 0};
        quoted.after = quoted.span.end;
        if (quoted.after < query.length)
            take_character(query, &quoted.after);
        return quoted;
    }
    /* Not the dashes of "a - b", "--help" or "(a)-b". */
    bool stands_first =
        !start || (uint8_t)query.bytes[start - 1] <= ' ' || query.bytes[start - 1] == '(';
    if (first == '-' && stands_first && (uint8_t)query.bytes[at] > ' ' && query.bytes[at] != '-')
        return (kl_query_piece){KL_MINUS, {start, at}, at};
    at = find(query, at, ends_text);
    return (kl_query_piece){KL_BARE, {start, at}, at};
}

bool kl_is_operator(klynge_text query, kl_query_piece piece, const char *name) {
    if (piece.kind != KL_BARE ||
        !kl_text_equal(kl_text_within(query, piece.span), kl_text_of(name)))
        return false;
    kl_query_piece operand = kl_query_piece_at(query, piece.after);
    return operand.kind != KL_QUERY_END && operand.kind != KL_CLOSING;
}
