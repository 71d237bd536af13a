#include "index/search/query.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "index/store/words.h"
#include "text/tokenizer.h"

typedef enum { END, TEXT, QUOTED, OPEN, CLOSE, MINUS } piece_kind;

typedef struct {
    piece_kind kind;
    klynge_span span;
    uint32_t after;
} piece;

typedef struct {
    kl_query *query;
    const char *text; /* padded for the tokenizer */
    uint32_t length, at;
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

/* ---- Pieces ---- */

static UChar32 take_character(const parser *self, uint32_t *at) {
    UChar32 code = 0;
    U8_NEXT((const uint8_t *)self->text, *at, self->length, code);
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

static uint32_t find(const parser *self, uint32_t at, bool (*is_wanted)(UChar32)) {
    for (uint32_t next = at; at < self->length && !is_wanted(take_character(self, &next));)
        at = next;
    return at;
}

static piece piece_at(const parser *self, uint32_t at) {
    uint32_t start = find(self, at, is_visible);
    if (start == self->length)
        return (piece){END, {start, start}, start};
    at = start;
    UChar32 first = take_character(self, &at);
    if (first == '(' || first == ')')
        return (piece){first == '(' ? OPEN : CLOSE, {start, at}, at};
    if (is_quote(first)) {
        piece quoted = {QUOTED, {at, find(self, at, is_quote)}, 0};
        quoted.after = quoted.span.end;
        if (quoted.after < self->length)
            take_character(self, &quoted.after);
        return quoted;
    }
    /* Not the dashes of "a - b", "--help" or "(a)-b". */
    bool stands_first =
        !start || (uint8_t)self->text[start - 1] <= ' ' || self->text[start - 1] == '(';
    if (first == '-' && stands_first && (uint8_t)self->text[at] > ' ' && self->text[at] != '-')
        return (piece){MINUS, {start, at}, at};
    at = find(self, at, ends_text);
    return (piece){TEXT, {start, at}, at};
}

static klynge_text text_of(const parser *self, klynge_span span) {
    return (klynge_text){self->text + span.start, span.end - span.start};
}

static bool is_operator(const parser *self, piece word, const char *name) {
    if (word.kind != TEXT || !kl_text_equal(text_of(self, word.span), kl_text_of(name)))
        return false;
    piece_kind operand = piece_at(self, word.after).kind;
    return operand != END && operand != CLOSE;
}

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
        kl_term_of(text_of(self, spans[i]), &folded);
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
    return word[0].end < word[1].start && (uint8_t)self->text[word[0].end] < 0x80;
}

/* "e-mail" and "os.path" are phrases. Words that are written without spaces are each a term. */
static kl_query_node *parse_words(parser *self, piece words) {
    kl_find_words(&self->tokenizer, self->text, words.span);
    const klynge_span *spans = self->tokenizer.words.items;
    size_t count = self->tokenizer.words.count;
    bool quoted = words.kind == QUOTED;
    kl_query_node *all = NULL;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && (quoted || is_ascii_gap(self, &spans[end - 1])))
            end++;
        adopt(self, &all, self->any_word && !self->negated ? KL_ANY : KL_ALL,
              make_term(self, spans + start, end - start, quoted));
    }
    if (all && !self->negated) {
        kl_put(&self->wanted_text, " ", self->wanted_text.count > 0);
        kl_put(&self->wanted_text, self->text + words.span.start,
               words.span.end - words.span.start);
    }
    return simplify(all);
}

/* ---- The grammar ---- */

static kl_query_node *parse_any(parser *self);
static kl_query_node *parse_factor(parser *self);

static kl_query_node *parse_negation(parser *self) {
    self->negated = !self->negated;
    kl_query_node *excluded = parse_factor(self);
    self->negated = !self->negated;
    return excluded ? make_node(self, KL_NOT, excluded) : NULL;
}

static kl_query_node *parse_group(parser *self) {
    kl_query_node *inside = parse_any(self);
    self->at = piece_at(self, self->at).after;
    return inside;
}

static kl_query_node *parse_factor(parser *self) {
    piece next = piece_at(self, self->at);
    if (next.kind == END || next.kind == CLOSE)
        return NULL;
    self->at = next.after;
    if (next.kind != OPEN && next.kind != MINUS && !is_operator(self, next, "NOT"))
        return parse_words(self, next);
    if (self->depth == KL_MOST_QUERY_DEPTH) {
        kl_fail(self->error, KLYNGE_TOO_LARGE, "the query nests more than %d deep",
                KL_MOST_QUERY_DEPTH);
        return NULL;
    }
    self->depth++;
    kl_query_node *node = next.kind == OPEN ? parse_group(self) : parse_negation(self);
    self->depth--;
    return node;
}

static kl_query_node *parse_all(parser *self) {
    kl_query_node *all = NULL;
    kl_query_node *any = NULL;
    for (bool required = false, begun = false; !self->error->status;) {
        piece next = piece_at(self, self->at);
        if (next.kind == END || (next.kind == CLOSE && self->depth) ||
            (begun && is_operator(self, next, "OR")))
            break;
        if (next.kind == CLOSE || (begun && is_operator(self, next, "AND"))) {
            self->at = next.after;
            required = next.kind != CLOSE;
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
    for (piece next;
         !self->error->status && is_operator(self, next = piece_at(self, self->at), "OR");) {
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
                   .text = padded,
                   .length = (uint32_t)text.length,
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
