/* What a person typed, as a tree over terms.
 *
 *     query  = all {"OR" all}
 *     all    = {["AND"] factor}
 *     factor = ("NOT" | "-") factor | "(" query ")" | '"' words '"' | word
 *
 * Nothing is a syntax error: an open quotation or bracket closes at the end, a stray bracket is
 * passed over, and an operator with nothing to work on is a word.
 */
#ifndef KL_QUERY_H
#define KL_QUERY_H

#include "base/arena.h"
#include "text/stem.h"

enum { KL_MOST_QUERY_WORDS = 1024, KL_MOST_QUERY_BYTES = 1 << 16, KL_MOST_QUERY_DEPTH = 32 };

/* A word in any of its forms, or a phrase of one or more words exactly as they are. */
typedef struct {
    klynge_text stem; /* of a word */
    const klynge_text *words;
    uint32_t word_count;
    bool is_phrase;
    bool wanted; /* somewhere it is not under a NOT, so it scores and is highlighted */
} kl_query_term;

typedef enum { KL_TERM, KL_ALL, KL_ANY, KL_NOT } kl_node_kind;

typedef struct kl_query_node {
    kl_node_kind kind;
    uint32_t term;
    struct kl_query_node *first, *next; /* child, and sibling */
} kl_query_node;

typedef struct {
    const kl_query_node *root;
    kl_query_term *terms; /* no two alike */
    uint32_t term_count;
    const char *wanted_text; /* the wanted terms as they were typed */
} kl_query;

/* With `any_word`, words side by side are alternatives, though what is excluded stays excluded. */
bool kl_parse_query(kl_query *query, klynge_text text, bool any_word, kl_stem_rules *rules,
                    kl_arena *arena, kl_error *error);

#endif
