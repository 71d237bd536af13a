#include "text/corpus.h"

#include "base/forest.h"
#include "base/sort.h"
#include "text/sites.h"
#include "text/steering.h"

/* Each part counts in arrays as long as the lexicon, so there are not many. */
enum { MOST_PARTS = 8 };

typedef struct {
    uint32_t rows, last_row; /* last_row is one more than the row, 0 for none */
} tally;

typedef struct {
    uint32_t lexeme, place;
} sighting;

/* A run of rows, with the lexemes that it holds in order of first appearance. */
typedef struct {
    uint32_t first_row, end_row;
    tally *tallies;
    sighting *seen;
    uint32_t seen_count;
} part;

static kl_language_set want_lexemes(const kl_corpus *corpus, kl_lexicon *lexicon, const part *own,
                                    int except) {
    kl_language_set with_new_forms = 0;
    for (uint32_t row = own->first_row; row < own->end_row; row++) {
        const kl_token *tokens = kl_corpus_tokens(corpus, row, corpus->starts[row]);
        int language = corpus->rows.languages[row];
        if (language == except)
            continue;
        for (uint32_t i = 0, count = corpus->starts[row + 1] - corpus->starts[row]; i < count; i++)
            if (kl_token_is_word(tokens[i]) &&
                kl_lexicon_want(lexicon, language, kl_token_number(tokens[i])))
                with_new_forms |= kl_only(language);
    }
    return with_new_forms;
}

static bool find_lexemes(const kl_corpus *corpus, kl_lexicon *lexicon, const kl_steering *steering,
                         const part *parts, int part_count, kl_arena *arena) {
    kl_language_set unresolved = 0;
    for (kl_language_set left = corpus->rows.present; left; left &= left - 1) {
        int language = __builtin_ctzll(left);
        if (!kl_lexicon_open(lexicon, language))
            return false;
        if (kl_steering_want(steering, lexicon, language))
            unresolved |= kl_only(language);
    }
    /* Stemming every new form in the main language is less work than looking for those in use,
     * unless earlier runs left many behind. */
    int whole = corpus->rows.main_language;
    if (lexicon->facts.count - lexicon->all_known[whole] > corpus->starts[corpus->rows.count])
        whole = -1;
    else if (kl_lexicon_want_all(lexicon, whole))
        unresolved |= kl_only(whole);
#pragma omp parallel for num_threads(part_count) reduction(| : unresolved)
    for (int i = 0; i < part_count; i++)
        unresolved |= want_lexemes(corpus, lexicon, &parts[i], whole);
    for (; unresolved; unresolved &= unresolved - 1)
        if (!kl_lexicon_resolve(lexicon, __builtin_ctzll(unresolved), part_count, arena))
            return false;
    return true;
}

/* A field of weight 0 is not read at all. */
static void write_row(kl_corpus *corpus, uint32_t row) {
    const kl_token *tokens = kl_corpus_tokens(corpus, row, corpus->starts[row]);
    const uint32_t *lexeme_of = corpus->lexicon->lexeme_of[corpus->rows.languages[row]].items;
    uint32_t *items = corpus->items + corpus->starts[row];
    uint32_t flags = 0;
    for (uint32_t i = 0, count = corpus->starts[row + 1] - corpus->starts[row]; i < count; i++) {
        if (kl_token_gap(tokens[i]) == KL_GAP_FIELD) {
            uint32_t field = tokens[i] & (KL_URL_FIELD - 1);
            flags = tokens[i] & KL_URL_FIELD ? KL_HINT : 0;
            flags = corpus->field_weights[field] > 0 ? flags : KL_BREAK;
            items[i] = KL_VALUE | field;
        } else {
            bool word = kl_token_is_word(tokens[i]);
            items[i] = kl_pick(
                word, lexeme_of[kl_pick(word, kl_token_number(tokens[i]), 0)] | flags, KL_BREAK);
        }
    }
}

static void write_lexemes(kl_corpus *corpus, const kl_steering *steering, uint32_t row) {
    uint32_t start = corpus->starts[row];
    write_row(corpus, row);
    if (steering->synonym_at)
        kl_steering_apply_synonyms(steering, corpus->items + start,
                                   corpus->starts[row + 1] - start);
}

/* Without steering, the items are written already. */
static void count_lexemes(kl_corpus *corpus, const kl_steering *steering, part *own,
                          size_t lexeme_count) {
    tally *tallies = memset(own->tallies, 0, lexeme_count * sizeof *tallies);
    const uint32_t *items = corpus->items;
    uint32_t no_word = (uint32_t)lexeme_count - 1; /* a spare tally, which is never new */
    tallies[no_word].rows = 1;
    uint32_t seen_count = 0;
    for (uint32_t row = own->first_row; row < own->end_row; row++) {
        if (steering)
            write_lexemes(corpus, steering, row);
        for (uint32_t place = corpus->starts[row], end = corpus->starts[row + 1]; place < end;
             place++) {
            uint32_t lexeme = kl_pick(items[place] < KL_VALUE, items[place] & ~KL_HINT, no_word);
            tally old = tallies[lexeme];
            own->seen[seen_count] = (sighting){lexeme, place};
            seen_count += !old.rows;
            tallies[lexeme] = (tally){old.rows + (old.last_row != row + 1), row + 1};
        }
    }
    own->seen_count = seen_count;
}

static void merge_into_first(part *parts, int part_count) {
    for (int i = 1; i < part_count; i++) {
        for (uint32_t j = 0; j < parts[i].seen_count; j++) {
            sighting seen = parts[i].seen[j];
            if (!parts[0].tallies[seen.lexeme].rows)
                parts[0].seen[parts[0].seen_count++] = seen;
            parts[0].tallies[seen.lexeme].rows += parts[i].tallies[seen.lexeme].rows;
        }
    }
}

/* A counting sort by falling frequency. Returns each lexeme's term. */
static uint32_t *number_terms(kl_corpus *corpus, const part *all, size_t lexeme_count,
                              kl_arena *arena) {
    uint32_t rows = corpus->rows.count;
    uint32_t *term_of = KL_NEW(arena, uint32_t, lexeme_count);
    uint32_t *next = KL_ZEROS(arena, uint32_t, rows + 1);
    if (arena->failed)
        return NULL;
    memset(term_of, 0xFF, lexeme_count * sizeof *term_of);
    for (uint32_t i = 0; i < all->seen_count; i++)
        next[rows - all->tallies[all->seen[i].lexeme].rows]++;
    corpus->term_count = kl_sizes_to_starts(next, rows);
    corpus->shared_count = rows ? next[rows - 1] : 0;
    for (uint32_t i = 0; i < all->seen_count; i++) {
        sighting seen = all->seen[i];
        uint32_t term = next[rows - all->tallies[seen.lexeme].rows]++;
        term_of[seen.lexeme] = term;
        corpus->lexemes[term] = seen.lexeme;
        corpus->frequencies[term] = all->tallies[seen.lexeme].rows;
        corpus->first_places[term] = seen.place;
    }
    return term_of;
}

static void write_terms(kl_corpus *corpus, const part *own, const uint32_t *term_of) {
    uint32_t *end = corpus->items + corpus->starts[own->end_row];
    for (uint32_t *at = corpus->items + corpus->starts[own->first_row]; at < end; at++) {
        uint32_t item = *at;
        bool word = item < KL_VALUE;
        *at = kl_pick(word, term_of[kl_pick(word, item & ~KL_HINT, 0)] | (item & KL_HINT), item);
    }
}

static void make_room_for_terms(kl_corpus *corpus, size_t lexeme_count, kl_arena *arena) {
    size_t most = KL_MIN(lexeme_count, corpus->starts[corpus->rows.count]);
    corpus->frequencies = KL_NEW(arena, uint32_t, most);
    corpus->lexemes = KL_NEW(arena, uint32_t, most);
    corpus->first_places = KL_NEW(arena, uint32_t, most);
    corpus->kinds = KL_NEW(arena, uint8_t, most);
}

/* Returns each lexeme's term. All that it takes from the arena can be released afterwards. */
static const uint32_t *find_terms(kl_corpus *corpus, const kl_steering *steering, part *parts,
                                  int part_count, size_t lexeme_count, kl_arena *arena) {
    for (int i = 0; i < part_count; i++) {
        parts[i].tallies = KL_NEW(arena, tally, lexeme_count);
        parts[i].seen =
            KL_NEW(arena, sighting, KL_MIN(lexeme_count, corpus->starts[corpus->rows.count]) + 1);
    }
    if (arena->failed)
        return NULL;
#pragma omp parallel for num_threads(part_count)
    for (int i = 0; i < part_count; i++)
        count_lexemes(corpus, steering, &parts[i], lexeme_count);
    merge_into_first(parts, part_count);
    const uint32_t *term_of = number_terms(corpus, &parts[0], lexeme_count, arena);
    if (!term_of)
        return NULL;
#pragma omp parallel for num_threads(part_count)
    for (int i = 0; i < part_count; i++)
        write_terms(corpus, &parts[i], term_of);
    return term_of;
}

static bool lay_out(kl_corpus *corpus, kl_arena *arena) {
    const kl_documents *documents = corpus->documents;
    corpus->starts = KL_NEW(arena, uint32_t, corpus->rows.count + 1);
    if (!corpus->starts)
        return false;
    for (uint32_t row = 0; row < corpus->rows.count; row++) {
        uint32_t document = corpus->rows.documents[corpus->rows.first_copy[row]];
        corpus->starts[row] =
            documents->starts.items[document + 1] - documents->starts.items[document];
    }
    corpus->items = KL_NEW(arena, uint32_t, kl_sizes_to_starts(corpus->starts, corpus->rows.count));
    return !arena->failed;
}

bool kl_corpus_build(kl_corpus *corpus, kl_documents *documents, kl_documents *notes,
                     kl_lexicon *lexicon, const kl_text_options *options, int threads,
                     kl_arena *arena, kl_error *error) {
    *corpus = (kl_corpus){.documents = documents, .lexicon = lexicon};
    kl_steering steering;
    if (!kl_documents_flush(documents, threads, error) ||
        !kl_steering_read(&steering, notes, options, error) ||
        !kl_lexicon_update(lexicon, options->stemming, threads, error))
        return false;
    corpus->field_weights = kl_field_weights(&documents->field_names, options, arena);
    if (!kl_rows_find(&corpus->rows, documents, lexicon, options, threads, arena) ||
        !lay_out(corpus, arena))
        return kl_fail_memory(error);

    uint32_t rows = corpus->rows.count;
    int count =
        kl_threads_for(KL_MIN(threads, MOST_PARTS), corpus->starts[rows], KL_LEAST_TOKENS_A_THREAD);
    part parts[MOST_PARTS] = {0};
    for (int i = 0; i < count; i++) {
        parts[i].first_row = kl_part_start(corpus->starts, rows, i, count);
        parts[i].end_row = kl_part_start(corpus->starts, rows, i + 1, count);
    }
    if (!find_lexemes(corpus, lexicon, &steering, parts, count, arena) ||
        !kl_steering_link_synonyms(&steering, lexicon, options, corpus->rows.present, arena))
        return kl_fail_memory(error);

    size_t lexeme_count = kl_strings_count(&lexicon->lexemes) + 1;
    make_room_for_terms(corpus, lexeme_count, arena);
    kl_mark mark = kl_arena_mark(arena);
    const uint32_t *term_of = find_terms(corpus, &steering, parts, count, lexeme_count, arena);
    if (!term_of)
        return kl_fail_memory(error);
    kl_steering_mark(&steering, corpus, term_of, options);
    kl_weaken_site_names(corpus, count, arena);
    kl_arena_release(arena, mark);
    return !arena->failed || kl_fail_memory(error);
}

/* Each row keeps its first document alone. */
static bool copy_rows(kl_corpus *some, const kl_corpus *whole, const uint32_t *rows, uint32_t count,
                      kl_arena *arena) {
    some->rows.count = count;
    some->rows.documents = KL_NEW(arena, uint32_t, count);
    some->rows.first_copy = kl_sequence(arena, count + 1);
    some->rows.hashes = NULL;
    some->rows.languages = NULL;
    if (arena->failed)
        return false;
    for (uint32_t i = 0; i < count; i++)
        some->rows.documents[i] = whole->rows.documents[whole->rows.first_copy[rows[i]]];
    if (!lay_out(some, arena))
        return false;
    for (uint32_t i = 0; i < count; i++)
        memcpy(some->items + some->starts[i], whole->items + whole->starts[rows[i]],
               (some->starts[i + 1] - some->starts[i]) * sizeof *some->items);
    return true;
}

/* The whole's terms take the place of lexemes while the new terms are counted. */
bool kl_corpus_select(kl_corpus *some, const kl_corpus *whole, const uint32_t *rows, uint32_t count,
                      const uint32_t *query, uint32_t query_length, kl_arena *arena) {
    *some = *whole;
    if (!copy_rows(some, whole, rows, count, arena))
        return false;
    make_room_for_terms(some, whole->term_count + 1, arena);
    kl_mark mark = kl_arena_mark(arena);
    const uint32_t *term_of =
        find_terms(some, NULL, &(part){.end_row = count}, 1, whole->term_count + 1, arena);
    if (!term_of)
        return false;
    for (uint32_t term = 0; term < some->term_count; term++) {
        some->kinds[term] = whole->kinds[some->lexemes[term]];
        some->lexemes[term] = whole->lexemes[some->lexemes[term]];
    }
    for (uint32_t i = 0; i < query_length; i++)
        if (term_of[query[i]] != KL_NONE && whole->kinds[query[i]] != KL_STOP)
            some->kinds[term_of[query[i]]] = KL_QUERY;
    some->continuation = whole->continuation == KL_NONE ? KL_NONE : term_of[whole->continuation];
    kl_arena_release(arena, mark);
    return true;
}

klynge_text kl_corpus_first_form(const kl_corpus *corpus, uint32_t term) {
    uint32_t place = corpus->first_places[term];
    uint32_t row = kl_first_at_least(corpus->starts, corpus->rows.count, place + 1) - 1;
    kl_token token = *kl_corpus_tokens(corpus, row, place);
    return kl_strings_get(&corpus->lexicon->forms, kl_token_number(token));
}
