/* A rank's parcel holds its fields' weights, the forms and terms that its rows use, and the rows,
 * in which forms and terms of one row are numbered by their place in those lists. */
#include "text/quote.h"

#include "base/forest.h"
#include "base/sort.h"
#include "base/wire.h"

static bool is_term(uint32_t item) {
    return item < KL_VALUE;
}

static kl_token with_form(kl_token token, uint32_t form) {
    return kl_token_of(kl_token_gap(token), form);
}

/* ---- Packing ---- */

typedef struct {
    const kl_corpus *corpus;
    uint32_t *form_after, *term_after; /* one more than the place in the list; 0 if not listed */
    uint32_t form_count, term_count;
    kl_buffer forms, terms, rows;
} packer;

static kl_token list_form(packer *out, kl_token token) {
    uint32_t form = kl_token_number(token);
    if (!out->form_after[form]) {
        out->form_after[form] = ++out->form_count;
        kl_pack_text(&out->forms, kl_strings_get(&out->corpus->lexicon->forms, form));
    }
    return with_form(token, out->form_after[form] - 1);
}

static uint32_t list_term(packer *out, uint32_t item) {
    const kl_corpus *corpus = out->corpus;
    uint32_t term = item & ~KL_HINT;
    if (!out->term_after[term]) {
        out->term_after[term] = ++out->term_count;
        kl_pack_number(&out->terms, term < corpus->shared_count ? term : KL_NONE);
        kl_pack_number(&out->terms, corpus->kinds[term]);
        kl_pack_text(&out->terms, kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[term]));
    }
    return (out->term_after[term] - 1) | (item & KL_HINT);
}

static void pack_row(packer *out, uint32_t row) {
    const kl_corpus *corpus = out->corpus;
    const kl_token *tokens = kl_corpus_tokens(corpus, row, corpus->starts[row]);
    const uint32_t *items = corpus->items + corpus->starts[row];
    uint32_t length = corpus->starts[row + 1] - corpus->starts[row];
    kl_pack_number(&out->rows, corpus->rows.numbers[row]);
    kl_pack_number(&out->rows, length);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t both[] = {kl_token_is_word(tokens[i]) ? list_form(out, tokens[i]) : tokens[i],
                           is_term(items[i]) ? list_term(out, items[i]) : items[i]};
        kl_put(&out->rows, both, sizeof both);
    }
}

static void put_section(kl_buffer *out, uint32_t count, kl_buffer *section) {
    kl_pack_number(out, count);
    kl_put(out, section->items, section->count);
    out->failed |= section->failed;
    kl_buffer_free(section);
}

static kl_buffer pack(const kl_corpus *corpus, const uint32_t *rows, uint32_t count,
                      kl_arena *arena) {
    kl_mark mark = kl_arena_mark(arena);
    packer out = {corpus, KL_ZEROS(arena, uint32_t, kl_strings_count(&corpus->lexicon->forms)),
                  .term_after = KL_ZEROS(arena, uint32_t, corpus->term_count)};
    for (uint32_t i = 0; !arena->failed && i < count; i++)
        pack_row(&out, rows[i]);
    kl_arena_release(arena, mark);
    kl_buffer packed = {0};
    kl_pack_number(&packed, corpus->field_count);
    kl_put(&packed, corpus->field_weights, corpus->field_count * sizeof(float));
    put_section(&packed, out.form_count, &out.forms);
    put_section(&packed, out.term_count, &out.terms);
    put_section(&packed, count, &out.rows);
    return packed;
}

/* ---- Unpacking ---- */

typedef struct {
    uint32_t term; /* KL_NONE until a term of one row is met */
    uint32_t kind, lexeme;
} listed_term;

/* What one rank's numbers mean here. */
typedef struct {
    uint32_t first_field;
    uint32_t *forms;
    listed_term *terms;
} glossary;

typedef struct {
    const glossary *words;
    kl_parcel text;
    uint32_t length;
} packed_row;

static void take_forms(kl_parcel *in, glossary *words, kl_lexicon *lexicon, kl_arena *arena) {
    uint32_t count = kl_unpack_number(in);
    words->forms = KL_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; !arena->failed && i < count; i++) {
        words->forms[i] = kl_strings_add(&lexicon->forms, kl_unpack_text(in));
        arena->failed = words->forms[i] >= KL_MOST_FORMS;
    }
}

static void take_terms(kl_parcel *in, glossary *words, kl_corpus *quoted, kl_arena *arena) {
    uint32_t count = kl_unpack_number(in);
    words->terms = KL_NEW(arena, listed_term, count);
    for (uint32_t i = 0; !arena->failed && i < count; i++) {
        listed_term *own = &words->terms[i];
        own->term = kl_unpack_number(in);
        own->kind = kl_unpack_number(in);
        klynge_text lexeme = kl_unpack_text(in);
        uint32_t *known = own->term == KL_NONE ? &own->lexeme : &quoted->lexemes[own->term];
        if (own->term == KL_NONE || *known == KL_NONE)
            *known = kl_strings_add(&quoted->lexicon->lexemes, lexeme);
        arena->failed = *known == KL_NONE;
    }
}

/* Reads a parcel up to its rows. */
static void take_glossary(kl_parcel *in, glossary *words, kl_corpus *quoted, kl_arena *arena) {
    uint32_t fields = kl_unpack_number(in);
    words->first_field = quoted->field_count;
    memcpy(quoted->field_weights + quoted->field_count, kl_unpack(in, fields * sizeof(float)),
           fields * sizeof(float));
    quoted->field_count += fields;
    take_forms(in, words, quoted->lexicon, arena);
    if (!arena->failed)
        take_terms(in, words, quoted, arena);
}

static uint32_t term_here(kl_corpus *quoted, listed_term *listed) {
    if (listed->term == KL_NONE) {
        listed->term = quoted->term_count++;
        quoted->frequencies[listed->term] = 1;
        quoted->kinds[listed->term] = (uint8_t)listed->kind;
        quoted->lexemes[listed->term] = listed->lexeme;
    }
    return listed->term;
}

static void append_row(kl_corpus *quoted, kl_token *tokens, packed_row row) {
    uint32_t place = quoted->starts[quoted->rows.count++];
    for (uint32_t end = place + row.length; place < end; place++) {
        kl_token token = kl_unpack_number(&row.text);
        uint32_t item = kl_unpack_number(&row.text);
        if (kl_token_is_word(token))
            token = with_form(token, row.words->forms[kl_token_number(token)]);
        if (is_term(item))
            item = term_here(quoted, &row.words->terms[item & ~KL_HINT]) | (item & KL_HINT);
        tokens[place] = token;
        quoted->items[place] = item + (kl_begins_value(item) ? row.words->first_field : 0);
    }
    quoted->starts[quoted->rows.count] = place;
}

static void take_rows(kl_corpus *quoted, kl_token *tokens, kl_parcel *in, int ranks, uint32_t count,
                      kl_arena *arena) {
    glossary *words = KL_NEW(arena, glossary, (size_t)ranks);
    packed_row *rows = KL_NEW(arena, packed_row, count);
    uint64_t *numbers = KL_NEW(arena, uint64_t, count);
    uint32_t listed = 0;
    for (int rank = 0; !arena->failed && rank < ranks; rank++) {
        take_glossary(&in[rank], &words[rank], quoted, arena);
        for (uint32_t left = arena->failed ? 0 : kl_unpack_number(&in[rank]); left; left--) {
            numbers[listed] = kl_unpack_number(&in[rank]);
            uint32_t length = kl_unpack_number(&in[rank]);
            rows[listed++] = (packed_row){&words[rank], in[rank], length};
            kl_unpack(&in[rank], 2 * sizeof(uint32_t) * length);
        }
    }
    const uint32_t *order = kl_order(arena, numbers, listed);
    for (uint32_t i = 0; order && i < listed; i++) {
        quoted->rows.numbers[i] = (uint32_t)numbers[order[i]];
        append_row(quoted, tokens, rows[order[i]]);
    }
}

enum { ROWS, ITEMS, UNSHARED_TERMS, FIELDS, SIZES };

static void measure(const kl_corpus *corpus, const uint32_t *rows, uint32_t count,
                    uint64_t *sizes) {
    sizes[ROWS] = count;
    sizes[FIELDS] = corpus->field_count;
    for (const uint32_t *row = rows; row < rows + count; row++) {
        for (uint32_t place = corpus->starts[*row]; place < corpus->starts[*row + 1]; place++) {
            uint32_t item = corpus->items[place];
            sizes[UNSHARED_TERMS] += is_term(item) && (item & ~KL_HINT) >= corpus->shared_count;
            sizes[ITEMS]++;
        }
    }
}

static void *widened(kl_arena *arena, const void *by_term, const kl_corpus *corpus, size_t extra,
                     size_t size) {
    void *copy = kl_arena_take(arena, corpus->shared_count + extra, size);
    return copy ? memcpy(copy, by_term, corpus->shared_count * size) : NULL;
}

/* Returns the tokens. */
static kl_token *make_room(kl_corpus *quoted, const kl_corpus *corpus, const uint64_t *sizes,
                           kl_arena *arena) {
    *quoted = *corpus;
    quoted->team = NULL;
    quoted->rows = (kl_rows){.total = corpus->rows.total,
                             .numbers = KL_NEW(arena, uint32_t, sizes[ROWS]),
                             .documents = kl_sequence(arena, (uint32_t)sizes[ROWS]),
                             .main_language = corpus->rows.main_language,
                             .present = corpus->rows.present};
    quoted->starts = KL_ZEROS(arena, uint32_t, sizes[ROWS] + 1);
    quoted->items = KL_NEW(arena, uint32_t, sizes[ITEMS]);
    quoted->term_count = corpus->shared_count;
    size_t extra = sizes[UNSHARED_TERMS];
    quoted->frequencies = widened(arena, corpus->frequencies, corpus, extra, sizeof(uint32_t));
    quoted->lexemes = widened(arena, corpus->lexemes, corpus, extra, sizeof(uint32_t));
    quoted->kinds = widened(arena, corpus->kinds, corpus, extra, sizeof(uint8_t));
    quoted->first_places = NULL;
    quoted->field_count = 0;
    quoted->field_weights = KL_NEW(arena, float, sizes[FIELDS]);
    kl_documents *documents = KL_ZEROS(arena, kl_documents, 1);
    quoted->documents = documents;
    if (!documents)
        return NULL;
    documents->starts.items = quoted->starts;
    return documents->tokens.items = KL_NEW(arena, kl_token, sizes[ITEMS]);
}

bool kl_quote_rows(kl_corpus *quoted, const kl_corpus *corpus, const uint32_t *rows, uint32_t count,
                   kl_arena *arena) {
    uint64_t sizes[SIZES] = {0};
    if (!arena->failed)
        measure(corpus, rows, count, sizes);
    kl_combine(corpus->team, arena, KL_SUM_64, sizes, SIZES);
    arena->failed |= sizes[ITEMS] > INT32_MAX;
    if (arena->failed)
        return false;
    kl_token *tokens = make_room(quoted, corpus, sizes, arena);
    kl_mark mark = kl_arena_mark(arena);
    kl_buffer packed = pack(corpus, rows, count, arena);
    kl_parcel *in = kl_send_to_all(corpus->team, arena, kl_parcel_of(&packed, arena));
    kl_buffer_free(&packed);
    if (in)
        take_rows(quoted, tokens, in, corpus->team->size, (uint32_t)sizes[ROWS], arena);
    kl_arena_release(arena, mark);
    kl_error error = {0};
    arena->failed |= !kl_lexicon_update(corpus->lexicon, corpus->lexicon->stemming, 1, &error);
    return !arena->failed;
}
