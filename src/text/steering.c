#include "text/steering.h"

#include <stdlib.h>

#include "base/forest.h"
#include "base/number.h"

enum { LONGEST_SYNONYM = 8, HEAVIEST_FIELD = 100 };

static bool add_note(kl_documents *notes, klynge_text text, kl_error *error) {
    return kl_documents_add(notes, &(klynge_field){.value = text}, 1, 1, error);
}

bool kl_steering_read(kl_steering *steering, kl_documents *notes, const kl_text_options *options,
                      kl_error *error) {
    *steering = (kl_steering){.notes = notes,
                              .first_synonym = 1 + (uint32_t)options->stop_words.count,
                              .continuation = KL_NONE};
    kl_documents_clear(notes);
    bool read = add_note(notes, kl_text_of(options->query ? options->query : ""), error);
    for (size_t i = 0; read && i < options->stop_words.count; i++)
        read = add_note(notes, kl_text_of(options->stop_words.items[i]), error);
    for (size_t i = 0; i < options->synonyms.count; i++) {
        for (const char *at = options->synonyms.items[i], *end = at; read && *end; at = end + 1) {
            end = strchrnul(at, ',');
            klynge_field field = {
                kl_text_of(options->synonyms.items[i]), {at, (size_t)(end - at)}, false};
            read = kl_documents_add(notes, &field, 1, 1, error);
        }
    }
    return read && kl_documents_flush(notes, 1, error);
}

bool kl_steering_want(const kl_steering *steering, kl_lexicon *lexicon, int language) {
    bool any_new = false;
    for (size_t i = 0; i < steering->notes->tokens.count; i++) {
        kl_token token = steering->notes->tokens.items[i];
        if (kl_token_is_word(token))
            any_new |= kl_lexicon_want(lexicon, language, kl_token_number(token));
    }
    return any_new;
}

/* A synonym's note has its group as the name of its field. */
static kl_synonym read_synonym(const kl_documents *notes, uint32_t note, const uint32_t *lexeme_of,
                               uint32_t *lexemes) {
    const kl_token *tokens = notes->tokens.items + notes->starts.items[note];
    kl_synonym synonym = {.lexemes = lexemes, .meaning = kl_token_number(tokens[0])};
    for (tokens++; kl_token_is_word(*tokens) && synonym.length < LONGEST_SYNONYM; tokens++)
        lexemes[synonym.length++] = lexeme_of[kl_token_number(*tokens)];
    return synonym;
}

static bool begins_with(const uint32_t *items, const kl_synonym *synonym) {
    for (uint32_t i = 0; i < synonym->length; i++)
        if (items[i] != synonym->lexemes[i])
            return false;
    return true;
}

/* Longer synonyms come first in a chain. Groups that share a synonym become one. */
static void chain_synonym(kl_steering *steering, uint32_t index, uint32_t *groups) {
    kl_synonym *added = &steering->synonyms[index];
    uint32_t *link = &steering->synonym_at[added->lexemes[0]];
    for (; *link != KL_NONE && steering->synonyms[*link].length >= added->length;
         link = &steering->synonyms[*link].next) {
        const kl_synonym *known = &steering->synonyms[*link];
        if (known->length == added->length && begins_with(known->lexemes, added)) {
            kl_unite(groups, known->meaning, added->meaning);
            return;
        }
    }
    added->next = *link;
    *link = index;
}

/* One lexeme for each group, named after it, and last the continuation. */
static uint32_t *add_meanings(kl_lexicon *lexicon, const kl_strings *groups, kl_arena *arena) {
    uint32_t count = (uint32_t)kl_strings_count(groups);
    uint32_t *meanings = KL_NEW(arena, uint32_t, count + 1);
    kl_buffer name = {0};
    for (uint32_t group = 0; meanings && group <= count; group++) {
        name.count = 0;
        kl_put_format(&name, "%c=%s", group < count ? KL_WORD : KL_STOP,
                      group < count ? kl_strings_get(groups, group).bytes : "");
        meanings[group] =
            name.failed ? KL_NONE
                        : kl_strings_add(&lexicon->lexemes, (klynge_text){name.items, name.count});
        if (meanings[group] == KL_NONE)
            meanings = NULL;
    }
    kl_buffer_free(&name);
    return meanings;
}

bool kl_steering_link_synonyms(kl_steering *steering, kl_lexicon *lexicon,
                               const kl_text_options *options, kl_language_set present,
                               kl_arena *arena) {
    if (!options->synonyms.count)
        return true;
    const kl_documents *notes = steering->notes;
    uint32_t group_count = (uint32_t)kl_strings_count(&notes->field_names);
    size_t most = (size_t)kl_documents_count(notes) * (size_t)__builtin_popcountll(present);
    const uint32_t *meanings = add_meanings(lexicon, &notes->field_names, arena);
    uint32_t *groups = kl_sequence(arena, group_count);
    uint32_t *lexemes = KL_NEW(arena, uint32_t, most * LONGEST_SYNONYM);
    steering->synonyms = KL_NEW(arena, kl_synonym, most);
    steering->synonym_at = KL_NEW(arena, uint32_t, kl_strings_count(&lexicon->lexemes));
    if (!meanings || arena->failed)
        return false;
    memset(steering->synonym_at, 0xFF, kl_strings_count(&lexicon->lexemes) * sizeof(uint32_t));
    steering->continuation = meanings[group_count];

    uint32_t count = 0;
    for (; present; present &= present - 1) {
        const uint32_t *lexeme_of = lexicon->lexeme_of[__builtin_ctzll(present)].items;
        for (uint32_t note = steering->first_synonym; note < kl_documents_count(notes); note++) {
            steering->synonyms[count] =
                read_synonym(notes, note, lexeme_of, lexemes + (size_t)count * LONGEST_SYNONYM);
            if (steering->synonyms[count].length)
                chain_synonym(steering, count++, groups);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        steering->synonyms[i].meaning = meanings[kl_root(groups, steering->synonyms[i].meaning)];
    return true;
}

void kl_steering_apply_synonyms(const kl_steering *steering, uint32_t *items, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        uint32_t index = items[at] < KL_HINT ? steering->synonym_at[items[at]] : KL_NONE;
        while (index != KL_NONE && !begins_with(items + at, &steering->synonyms[index]))
            index = steering->synonyms[index].next;
        if (index == KL_NONE)
            continue;
        items[at] = steering->synonyms[index].meaning;
        for (uint32_t i = 1; i < steering->synonyms[index].length; i++)
            items[++at] = steering->continuation;
    }
}

static void mark_lexeme(kl_corpus *corpus, uint32_t term, kl_kind kind) {
    if (term != KL_NONE && corpus->kinds[term] != KL_STOP)
        corpus->kinds[term] = (uint8_t)kind;
}

static void mark_notes(const kl_steering *steering, kl_corpus *corpus, const uint32_t *term_of,
                       int language) {
    const kl_documents *notes = steering->notes;
    for (uint32_t i = 0; i < notes->starts.items[steering->first_synonym]; i++) {
        if (!kl_token_is_word(notes->tokens.items[i]))
            continue;
        uint32_t form = kl_token_number(notes->tokens.items[i]);
        uint32_t word[LONGEST_SYNONYM] = {corpus->lexicon->lexeme_of[language].items[form],
                                          KL_BREAK};
        if (steering->synonym_at)
            kl_steering_apply_synonyms(steering, word, 1);
        mark_lexeme(corpus, term_of[word[0]], i < notes->starts.items[1] ? KL_QUERY : KL_STOP);
    }
}

bool kl_parse_field_weight(const char *entry, klynge_text *name, float *weight) {
    const char *sign = strrchr(entry, '=');
    double value = 0;
    if (!sign || sign == entry || !kl_parse_real(sign + 1, &value))
        return false;
    *name = (klynge_text){entry, (size_t)(sign - entry)};
    *weight = (float)value;
    return value >= 0 && value <= HEAVIEST_FIELD;
}

void kl_weigh_fields(kl_corpus *corpus, const kl_text_options *options, kl_arena *arena) {
    const kl_strings *names = &corpus->documents->field_names;
    corpus->field_count = (uint32_t)kl_strings_count(names);
    float *weights = corpus->field_weights = KL_NEW(arena, float, corpus->field_count);
    for (uint32_t field = 0; weights && field < corpus->field_count; field++)
        weights[field] = 1;
    for (size_t i = 0; weights && i < options->field_weights.count; i++) {
        klynge_text name;
        float weight = 1;
        if (kl_parse_field_weight(options->field_weights.items[i], &name, &weight) &&
            kl_strings_find(names, name) != KL_NONE)
            weights[kl_strings_find(names, name)] = weight;
        corpus->heaviest_field = KL_MAX(corpus->heaviest_field, KL_MAX(weight, 1));
    }
}

void kl_steering_mark(const kl_steering *steering, kl_corpus *corpus, const uint32_t *term_of,
                      const kl_text_options *options) {
    static const kl_kind number_kinds[] = {[KL_NUMBERS_IN_PHRASES] = KL_NUMBER,
                                           [KL_NUMBERS_KEPT] = KL_WORD,
                                           [KL_NUMBERS_DROPPED] = KL_IGNORED};
    for (uint32_t term = 0; term < corpus->term_count; term++) {
        uint32_t lexeme = corpus->lexemes[term];
        kl_kind kind = lexeme == KL_NONE ? KL_IGNORED : kl_lexeme_kind(corpus->lexicon, lexeme);
        corpus->kinds[term] = (uint8_t)(kind == KL_NUMBER ? number_kinds[options->numbers] : kind);
    }
    for (kl_language_set left = corpus->rows.present; left; left &= left - 1)
        mark_notes(steering, corpus, term_of, __builtin_ctzll(left));
    corpus->continuation = steering->continuation;
}
