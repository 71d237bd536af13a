#include "text/corpus.h"

#include "base/claims.h"
#include "base/sort.h"
#include "text/sites.h"
#include "text/steering.h"
#include "text/terms.h"

static kl_language_set want_lexemes(const kl_corpus *corpus, kl_lexicon *lexicon,
                                    const kl_part *own, int except) {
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
                         const kl_part *parts, int part_count, kl_arena *arena) {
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

static void write_lexemes(kl_corpus *corpus, const void *user, uint32_t row) {
    const kl_steering *steering = user;
    uint32_t start = corpus->starts[row];
    kl_prefetch_tokens_after(corpus, row);
    write_row(corpus, row);
    if (steering->synonym_at)
        kl_steering_apply_synonyms(steering, corpus->items + start,
                                   corpus->starts[row + 1] - start);
}

static bool lay_out(kl_corpus *corpus, kl_arena *arena) {
    const uint32_t *starts = corpus->documents->starts.items;
    corpus->starts = KL_NEW(arena, uint32_t, corpus->rows.count + 1);
    if (arena->failed)
        return false;
    for (uint32_t row = 0; row < corpus->rows.count; row++) {
        uint32_t document = corpus->rows.documents[row];
        corpus->starts[row] = starts[document + 1] - starts[document];
    }
    uint32_t count = kl_sizes_to_starts(corpus->starts, corpus->rows.count);
    corpus->items = KL_NEW(arena, uint32_t, count);
    corpus->item_total = kl_team_sum(corpus->team, arena, count);
    return !arena->failed;
}

static bool read_words(kl_corpus *corpus, kl_steering *steering, const kl_text_options *options,
                       kl_crew crew, kl_pulse pulse) {
    kl_arena *arena = crew.arena;
    kl_lexicon *lexicon = corpus->lexicon;
    kl_census census = kl_plan_census(corpus, crew.threads);
    if (!kl_goes_on(pulse, KL_READING_WORDS, 0.25) ||
        !find_lexemes(corpus, lexicon, steering, census.parts, census.part_count, arena) ||
        !kl_steering_link_synonyms(steering, lexicon, options, corpus->rows.present, arena) ||
        !kl_goes_on(pulse, KL_READING_WORDS, 0.6))
        return false;
    census.write_row = write_lexemes;
    census.user = steering;
    census.word_count = (uint32_t)kl_strings_count(&lexicon->lexemes);
    kl_mark mark = kl_make_room_for_terms(corpus, &census, arena);
    const uint32_t *term_of = kl_find_terms(corpus, &census, arena);
    if (!term_of)
        return false;
    kl_steering_mark(steering, corpus, term_of, options);
    kl_agree_on_kinds(corpus, arena);
    kl_weaken_site_names(corpus, census.part_count, arena);
    kl_arena_release(arena, mark);
    return !arena->failed;
}

bool kl_corpus_build(kl_corpus *corpus, kl_documents *documents, kl_documents *notes,
                     kl_lexicon *lexicon, const kl_text_options *options, kl_crew crew,
                     kl_pulse pulse, kl_error *error) {
    *corpus = (kl_corpus){.documents = documents, .lexicon = lexicon, .team = crew.team};
    kl_steering steering;
    if (!kl_documents_flush(documents, crew.threads, error) ||
        !kl_steering_read(&steering, notes, options, error) ||
        !kl_lexicon_update(lexicon, options->stemming, crew.threads, error))
        return false;
    kl_weigh_fields(corpus, options, crew.arena);
    return (kl_rows_find(&corpus->rows, documents, lexicon, options, crew) &&
            lay_out(corpus, crew.arena) && read_words(corpus, &steering, options, crew, pulse)) ||
           kl_fail_memory(error);
}

static void number_selection(kl_rows *some, const kl_corpus *whole, const uint32_t *rows,
                             kl_arena *arena) {
    some->numbers = KL_NEW(arena, uint32_t, some->count);
    kl_mark mark = kl_arena_mark(arena);
    kl_claim *claims = KL_NEW(arena, kl_claim, some->count);
    for (uint32_t i = 0; claims && i < some->count; i++)
        claims[i] =
            (kl_claim){.key = UINT64_MAX / whole->rows.total * whole->rows.numbers[rows[i]]};
    some->total = kl_settle_claims(whole->team, arena, claims, some->count);
    for (uint32_t i = 0; !arena->failed && i < some->count; i++)
        some->numbers[i] = claims[i].number;
    kl_arena_release(arena, mark);
}

static bool copy_rows(kl_corpus *some, const kl_corpus *whole, const uint32_t *rows, uint32_t count,
                      kl_arena *arena) {
    some->rows =
        (kl_rows){count, count, .documents = KL_NEW(arena, uint32_t, count),
                  .main_language = whole->rows.main_language, .present = whole->rows.present};
    if (whole->team)
        number_selection(&some->rows, whole, rows, arena);
    for (uint32_t i = 0; !arena->failed && i < count; i++)
        some->rows.documents[i] = whole->rows.documents[rows[i]];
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
    kl_census census = kl_plan_census(some, 1);
    census.word_count = whole->term_count;
    census.lexemes = whole->lexemes;
    kl_mark mark = kl_make_room_for_terms(some, &census, arena);
    const uint32_t *term_of = kl_find_terms(some, &census, arena);
    if (!term_of)
        return false;
    for (uint32_t term = 0; term < some->term_count; term++) {
        uint32_t old = some->lexemes[term];
        some->kinds[term] = old == KL_NONE ? 0 : whole->kinds[old];
        some->lexemes[term] = old == KL_NONE ? KL_NONE : whole->lexemes[old];
    }
    for (const uint32_t *old = query; old < query + query_length; old++)
        if (*old < whole->shared_count && term_of[*old] != KL_NONE && whole->kinds[*old] != KL_STOP)
            some->kinds[term_of[*old]] = KL_QUERY;
    kl_agree_on_kinds(some, arena);
    kl_arena_release(arena, mark);
    return !arena->failed;
}

void kl_agree_on_kinds(kl_corpus *corpus, kl_arena *arena) {
    for (uint32_t term = 0; corpus->team && term < corpus->shared_count; term++)
        corpus->kinds[term] *= corpus->first_places[term] != KL_NONE;
    kl_combine(corpus->team, arena, KL_OR, corpus->kinds, corpus->shared_count);
}

uint32_t kl_terms_as_frequent(const kl_corpus *corpus, uint32_t frequency) {
    uint32_t count = corpus->shared_count;
    while (count && corpus->frequencies[count - 1] < frequency)
        count--;
    return count;
}

klynge_text kl_corpus_first_form(const kl_corpus *corpus, uint32_t term) {
    uint32_t place = corpus->first_places[term];
    if (place == KL_NONE)
        return kl_text_of("");
    uint32_t row = kl_first_at_least(corpus->starts, corpus->rows.count, place + 1) - 1;
    kl_token token = *kl_corpus_tokens(corpus, row, place);
    return kl_strings_get(&corpus->lexicon->forms, kl_token_number(token));
}
