#include "index/search/query.h"

#include "index/search/pieces.h"
#include "index/store/words.h"
#include "text/tokenizer.h"

typedef struct {
    kl_query *query;
    klynge_text text; /* padded for the tokenizer */
    uint32_t at;
    uint32_t word_count;
    int depth;
    bool any_word, negated;
    kl_strings keys; /* of the terms */
    kl_buffer key, wanted_text;
    kl_tokenizer tokenizer;
    kl_stem_rules *rules;
    kl_arena *arena;
    kl_error *error;
} parser;

/* ---- Nodes: NULL stands for nothing to look for ---- */

static kl_query_node *make_node(parser *self, kl_node_kind kind, kl_query_node *first) {
    return KL_COPY(self->arena, kl_query_node, (&(kl_query_node){.kind = kind, .first = first}), 1);
}

static void adopt(parser *self, kl_query_node **parent, kl_node_kind kind, kl_query_node *child) {
    if (!child)
        return;
    if (!*parent) {
        *parent = make_node(self, kind, child);
        return;
    }
    child->next = (*parent)->first;
    (*parent)->first = child;
}

static kl_query_node *simplify(kl_query_node *parent) {
    return parent && !parent->first->next ? parent->first : parent;
}

static klynge_text keep(parser *self, klynge_text text) {
    const char *copy = kl_arena_string(self->arena, text.bytes, text.length);
    return copy ? (klynge_text){copy, text.length} : kl_text_of("");
}

/* The number of an equal term, or of this one. */
static uint32_t number_term(parser *self, kl_query_term term) {
    self->key.count = 0;
    if (!term.is_phrase)
        term.stem = keep(self, kl_stem_of(self->rules, term.words[0], &self->key));
    for (uint32_t i = 0; term.is_phrase && i < term.word_count; i++)
        kl_put_format(&self->key, "\"%s", term.words[i].bytes);
    uint32_t number =
        self->key.failed
            ? KL_NONE
            : kl_strings_add(&self->keys, (klynge_text){self->key.items, self->key.count});
    if (number == KL_NONE)
        kl_fail_memory(self->error);
    if (number == self->query->term_count)
        self->query->terms[self->query->term_count++] = term;
    return number;
}

static kl_query_node *make_term(parser *self, const klynge_span *spans, size_t count, bool quoted) {
    self->word_count += (uint32_t)count;
    if (self->word_count > KL_MOST_QUERY_WORDS)
        kl_fail(self->error, KLYNGE_TOO_LARGE, "the query has more than %d words",
                KL_MOST_QUERY_WORDS);
    klynge_text *words = KL_NEW(self->arena, klynge_text, count);
    kl_query_node *node = make_node(self, KL_TERM, NULL);
    if (!words || !node || self->error->status)
        return NULL;
    kl_query_term term = {.words = words, .is_phrase = quoted || count > 1};
    for (size_t i = 0; i < count; i++) {
        kl_word folded;
        kl_term_of(kl_text_within(self->text, spans[i]), &folded);
        if (folded.length)
            words[term.word_count++] = keep(self, kl_word_text(&folded));
    }
    node->term = term.word_count ? number_term(self, term) : KL_NONE;
    if (node->term == KL_NONE)
        return NULL;
    self->query->terms[node->term].wanted |= !self->negated;
    return node;
}

static bool is_ascii_gap(const parser *self, const klynge_span *word) {
    return word[0].end < word[1].start && (uint8_t)self->text.bytes[word[0].end] < 0x80;
}

/* "e-mail" and "os.path" are phrases. Words that are written without spaces are each a term. */
static kl_query_node *parse_words(parser *self, kl_query_piece words) {
    kl_find_words(&self->tokenizer, self->text.bytes, words.span);
    const klynge_span *spans = self->tokenizer.words.items;
    size_t count = self->tokenizer.words.count;
    bool quoted = words.kind == KL_QUOTED;
    kl_query_node *all = NULL;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && (quoted || is_ascii_gap(self, &spans[end - 1])))
            end++;
        adopt(self, &all, self->any_word && !self->negated ? KL_ANY : KL_ALL,
              make_term(self, spans + start, end - start, quoted));
    }
    if (all && !self->negated) {
        kl_put(&self->wanted_text, " ", self->wanted_text.count > 0);
        kl_put(&self->wanted_text, self->text.bytes + words.span.start,
               words.span.end - words.span.start);
    }
    return simplify(all);
}

/* ---- The grammar ---- */

static kl_query_node *parse_any(parser *self);
static kl_query_node *parse_factor(parser *self);

static kl_query_piece peek(const parser *self) {
    return kl_query_piece_at(self->text, self->at);
}

static kl_query_node *parse_negation(parser *self) {
    self->negated = !self->negated;
    kl_query_node *excluded = parse_factor(self);
    self->negated = !self->negated;
    return excluded ? make_node(self, KL_NOT, excluded) : NULL;
}

static kl_query_node *parse_group(parser *self) {
    kl_query_node *inside = parse_any(self);
    self->at = peek(self).after;
    return inside;
}

static kl_query_node *parse_factor(parser *self) {
    kl_query_piece next = peek(self);
    if (next.kind == KL_QUERY_END || next.kind == KL_CLOSING)
        return NULL;
    self->at = next.after;
    if (next.kind != KL_OPENING && next.kind != KL_MINUS &&
        !kl_is_operator(self->text, next, "NOT"))
        return parse_words(self, next);
    if (self->depth == KL_MOST_QUERY_DEPTH) {
        kl_fail(self->error, KLYNGE_TOO_LARGE, "the query nests more than %d deep",
                KL_MOST_QUERY_DEPTH);
        return NULL;
    }
    self->depth++;
    kl_query_node *node = next.kind == KL_OPENING ? parse_group(self) : parse_negation(self);
    self->depth--;
    return node;
}

static kl_query_node *parse_all(parser *self) {
    kl_query_node *all = NULL;
    kl_query_node *any = NULL;
    for (bool required = false, begun = false; !self->error->status;) {
        kl_query_piece next = peek(self);
        if (next.kind == KL_QUERY_END || (next.kind == KL_CLOSING && self->depth) ||
            (begun && kl_is_operator(self->text, next, "OR")))
            break;
        if (next.kind == KL_CLOSING || (begun && kl_is_operator(self->text, next, "AND"))) {
            self->at = next.after;
            required = next.kind != KL_CLOSING;
            continue;
        }
        kl_query_node *factor = parse_factor(self);
        if (self->any_word && !required && factor && factor->kind != KL_NOT)
            adopt(self, &any, KL_ANY, factor);
        else
            adopt(self, &all, KL_ALL, factor);
        required = false;
        begun = true;
    }
    adopt(self, &all, KL_ALL, simplify(any));
    return simplify(all);
}

static kl_query_node *parse_any(parser *self) {
    kl_query_node *any = NULL;
    adopt(self, &any, KL_ANY, parse_all(self));
    for (kl_query_piece next;
         !self->error->status && kl_is_operator(self->text, next = peek(self), "OR");) {
        self->at = next.after;
        adopt(self, &any, KL_ANY, parse_all(self));
    }
    return simplify(any);
}

static bool finish(parser *self) {
    kl_query *query = self->query;
    query->wanted_text =
        kl_arena_string(self->arena, self->wanted_text.items, self->wanted_text.count);
    if (self->arena->failed || self->tokenizer.failed || self->wanted_text.failed)
        return kl_fail_memory(self->error);
    if (!query->root)
        return kl_fail(self->error, KLYNGE_BAD_INPUT, "the query has no words");
    if (!self->wanted_text.count)
        return kl_fail(self->error, KLYNGE_BAD_INPUT,
                       "the query only excludes words; add one to look for");
    return !self->error->status;
}

bool kl_parse_query(kl_query *query, klynge_text text, bool any_word, kl_stem_rules *rules,
                    kl_arena *arena, kl_error *error) {
    if (text.length > KL_MOST_QUERY_BYTES)
        return kl_fail(error, KLYNGE_TOO_LARGE, "the query is longer than %d KiB",
                       KL_MOST_QUERY_BYTES >> 10);
    char *padded = KL_ZEROS(arena, char, text.length + 1 + KL_STRING_PADDING);
    *query =
        (kl_query){.terms = KL_NEW(arena, kl_query_term, KL_MIN(text.length, KL_MOST_QUERY_WORDS))};
    if (arena->failed)
        return kl_fail_memory(error);
    if (text.length)
        memcpy(padded, text.bytes, text.length);
    parser self = {.query = query,
                   .text = {padded, text.length},
                   .any_word = any_word,
                   .rules = rules,
                   .arena = arena,
                   .error = error};
    query->root = parse_any(&self);
    bool parsed = finish(&self);
    kl_strings_free(&self.keys);
    kl_buffer_free(&self.key);
    kl_buffer_free(&self.wanted_text);
    kl_tokenizer_free(&self.tokenizer);
    return parsed;
}
