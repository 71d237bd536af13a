#include "text/lexicon.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/sort.h"
#include "text/documents.h"
#include "text/signs.h"
#include "text/stem.h"

enum { LEAST_FORMS_A_THREAD = 2000, PREFETCH_DISTANCE = 16 };

static void forget_lexemes(kl_lexicon *lexicon) {
    kl_strings_free(&lexicon->lexemes);
    for (int language = 0; language < KL_MOST_LANGUAGES; language++)
        lexicon->lexeme_of[language].count = lexicon->all_known[language] = 0;
}

bool kl_lexicon_load_wordnet(kl_lexicon *lexicon, kl_stemming stemming, kl_error *error) {
    if (lexicon->wordnet || (stemming.stemmer != KL_WORDNET && !stemming.wordnet_synonyms))
        return true;
    lexicon->wordnet = kl_wordnet_load(KL_WORDNET_DIR, error);
    return lexicon->wordnet;
}

static bool is_incidental(const kl_word *word) {
    bool found = false;
    for (size_t i = 0; i < word->length; i++)
        found |= (word->bytes[i] >= '0' && word->bytes[i] <= ':') || word->bytes[i] == '@';
    return found;
}

static kl_form facts_of(klynge_text written, bool first_rules) {
    kl_word word;
    kl_fold(written, KL_ENGLISH, &word);
    uint64_t hash = XXH3_64bits(word.bytes, word.length) << 1 | is_incidental(&word);
    return (kl_form){hash,
                     first_rules ? kl_first_signs(kl_word_text(&word)) : kl_signs(written, &word)};
}

bool kl_lexicon_update(kl_lexicon *lexicon, kl_stemming stemming, int threads, kl_error *error) {
    if (!kl_lexicon_load_wordnet(lexicon, stemming, error))
        return false;
    if (!kl_same_stemming(stemming, lexicon->stemming))
        forget_lexemes(lexicon);
    if (stemming.first_rules != lexicon->stemming.first_rules)
        lexicon->facts.count = 0;
    lexicon->stemming = stemming;

    size_t known = lexicon->facts.count;
    size_t count = kl_strings_count(&lexicon->forms);
    if (!KL_RESERVE(&lexicon->facts, count - known))
        return kl_fail_memory(error);
#pragma omp parallel for num_threads(kl_threads_for(threads, count - known, LEAST_FORMS_A_THREAD))
    for (size_t form = known; form < count; form++)
        lexicon->facts.items[form] =
            facts_of(kl_strings_get(&lexicon->forms, (uint32_t)form), stemming.first_rules);
    lexicon->facts.count = count;
    return true;
}

bool kl_lexicon_open(kl_lexicon *lexicon, int language) {
    size_t known = lexicon->lexeme_of[language].count;
    size_t count = kl_strings_count(&lexicon->forms);
    if (!KL_RESERVE(&lexicon->lexeme_of[language], count - known + 1))
        return false;
    for (size_t form = known; form < count; form++)
        lexicon->lexeme_of[language].items[form] = KL_UNSEEN;
    lexicon->lexeme_of[language].count = count;
    return true;
}

bool kl_lexicon_want_all(kl_lexicon *lexicon, int language) {
    size_t *known = &lexicon->all_known[language];
    size_t count = lexicon->lexeme_of[language].count;
    while (*known < count && lexicon->lexeme_of[language].items[*known] < KL_WANTED)
        ++*known;
    for (size_t form = *known; form < count; form++)
        kl_lexicon_want(lexicon, language, (uint32_t)form);
    return *known < count;
}

/* Spells out the lexemes of `forms` one after another, and notes where each ends. */
static kl_buffer spell_lexemes(const kl_lexicon *lexicon, int language, const uint32_t *forms,
                               uint32_t count, size_t *ends) {
    kl_buffer spelled = {0};
    kl_stem_rules rules = {
        .language = language, .stemming = lexicon->stemming, .wordnet = lexicon->wordnet};
    for (uint32_t i = 0; i < count && !spelled.failed; i++) {
        kl_put_lexeme(&spelled, &rules, kl_strings_get(&lexicon->forms, forms[i]));
        ends[i] = spelled.count;
    }
    kl_put(&spelled, (char[KL_STRING_PADDING]){0}, KL_STRING_PADDING);
    kl_stem_rules_free(&rules);
    return spelled;
}

static klynge_text spelled_at(const kl_buffer *spelled, const size_t *ends, uint32_t i) {
    size_t start = i ? ends[i - 1] : 0;
    return (klynge_text){spelled->items + start, ends[i] - start};
}

static bool number_lexemes(kl_lexicon *lexicon, int language, const uint32_t *forms, uint32_t count,
                           const kl_buffer *spelled, const size_t *ends) {
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            kl_strings_prefetch(&lexicon->lexemes,
                                spelled_at(spelled, ends, i + PREFETCH_DISTANCE));
        uint32_t lexeme = kl_strings_add_padded(&lexicon->lexemes, spelled_at(spelled, ends, i));
        if (lexeme == KL_NONE)
            return false;
        lexicon->lexeme_of[language].items[forms[i]] = lexeme;
    }
    return true;
}

bool kl_lexicon_resolve(kl_lexicon *lexicon, int language, int threads, kl_arena *arena) {
    kl_mark mark = kl_arena_mark(arena);
    uint32_t *wanted = KL_NEW(arena, uint32_t, lexicon->lexeme_of[language].count);
    uint32_t count = 0;
    for (uint32_t form = (uint32_t)lexicon->all_known[language];
         wanted && form < lexicon->lexeme_of[language].count; form++)
        if (lexicon->lexeme_of[language].items[form] == KL_WANTED)
            wanted[count++] = form;
    size_t *ends = KL_NEW(arena, size_t, count);
    if (arena->failed)
        return false;

    int parts = kl_threads_for(threads, count, LEAST_FORMS_A_THREAD);
    uint32_t share = (count + (uint32_t)parts - 1) / (uint32_t)parts;
    kl_buffer spelled[KL_MOST_THREADS];
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        uint32_t first = (uint32_t)part * share;
        spelled[part] = spell_lexemes(lexicon, language, wanted + first,
                                      KL_MIN(share, count - first), ends + first);
    }
    bool done = true;
    for (int part = 0; part < parts; part++) {
        uint32_t first = (uint32_t)part * share;
        done = done && !spelled[part].failed &&
               number_lexemes(lexicon, language, wanted + first, KL_MIN(share, count - first),
                              &spelled[part], ends + first);
        kl_buffer_free(&spelled[part]);
    }
    kl_arena_release(arena, mark);
    return done;
}

void kl_lexicon_clear(kl_lexicon *lexicon) {
    forget_lexemes(lexicon);
    kl_strings_free(&lexicon->forms);
    lexicon->facts.count = 0;
}

void kl_lexicon_free(kl_lexicon *lexicon) {
    kl_lexicon_clear(lexicon);
    free(lexicon->facts.items);
    for (int language = 0; language < KL_MOST_LANGUAGES; language++)
        free(lexicon->lexeme_of[language].items);
    kl_wordnet_free(lexicon->wordnet);
}
