/* A query as it was typed, cut at blanks, brackets and quotation marks. */
#ifndef KL_QUERY_PIECES_H
#define KL_QUERY_PIECES_H

#include "base/common.h"

typedef struct {
    enum { KL_QUERY_END, KL_BARE, KL_QUOTED, KL_OPENING, KL_CLOSING, KL_MINUS } kind;
    klynge_span span; /* without its quotation marks */
    uint32_t after;
} kl_query_piece;

/* The first piece from `at` on. The query ends in NUL. */
kl_query_piece kl_query_piece_at(klynge_text query, uint32_t at);

/* Is the piece the operator `name`, with something to work on? */
bool kl_is_operator(klynge_text query, kl_query_piece piece, const char *name);

static inline klynge_text kl_text_within(klynge_text text, klynge_span span) {
    return (klynge_text){text.bytes + span.start, span.end - span.start};
}

#endif
