#include "cluster/label.h"

#include <xxhash.h>

#include "base/sort.h"
#include "text/edges.h"

enum { ROWS_SEARCHED = 8, ITEMS_SEARCHED = 200, LONGEST_RUN = 4 };

static kl_kind kind_at(const kl_corpus *corpus, const uint32_t *terms, uint32_t i) {
    return (kl_kind)corpus->kinds[terms[i]];
}

float kl_readability(const kl_corpus *corpus, const kl_phrase *phrase) {
    static const float by_length[KL_LONGEST_PHRASE + 1] = {0,     1,     1,    1,    0.9F,
                                                           0.75F, 0.55F, 0.4F, 0.25F};
    static const float WEAK_END = 0.6F;
    static const float NUMBER_FIRST = 0.5F;
    static const float FRAGMENT = 0.9F;
    const uint32_t *terms = phrase->terms;
    kl_kind first = kind_at(corpus, terms, 0);
    kl_kind last = kind_at(corpus, terms, phrase->length - 1U);
    if (phrase->length == 1 && first == KL_CHARACTER)
        return 0;
    float ends = (first == KL_WEAK     ? WEAK_END
                  : first == KL_NUMBER ? NUMBER_FIRST
                                       : 1) *
                 (last == KL_WEAK ? WEAK_END : 1);
    return phrase->weight * by_length[phrase->length] * ends *
           (1 - FRAGMENT * phrase->dependence * phrase->dependence);
}

static bool holds_term(const kl_label *label, uint32_t term) {
    for (uint32_t i = 0; i < label->length; i++)
        if (label->terms[i] == term)
            return true;
    return false;
}

/* The term itself, or one that a stemmer missed: "Israel" and "Israeli". */
static bool holds_relative(const kl_corpus *corpus, const kl_label *label, uint32_t term) {
    enum { SHORTEST_ROOT = 1 + 4 }; /* after the lexeme's kind */
    klynge_text word = kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[term]);
    for (uint32_t i = 0; i < label->length; i++) {
        klynge_text other =
            kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[label->terms[i]]);
        size_t shorter = KL_MIN(word.length, other.length);
        if (label->terms[i] == term ||
            (shorter >= SHORTEST_ROOT && !memcmp(word.bytes, other.bytes, shorter)))
            return true;
    }
    return false;
}

static bool said_above(const kl_level *level, uint32_t term) {
    for (; level; level = level->above)
        if (level->parent->label_count && holds_term(&level->parent->labels[0], term))
            return true;
    return false;
}

/* A hash of the set of words that the label adds to those above; 0 if it adds none, or shares one
 * with the group's labels. Filler counts only in a label that has nothing else. */
static uint64_t new_meaning(const kl_corpus *corpus, const kl_level *level, const kl_group *group,
                            const kl_label *label, bool has_topical) {
    uint64_t meaning = 0;
    for (uint32_t i = 0; i < label->length; i++) {
        uint32_t term = label->terms[i];
        bool counts = has_topical ? kl_is_topical(corpus, term) : corpus->kinds[term] != KL_QUERY;
        if (!counts || said_above(level, term) ||
            holds_term(&(kl_label){.terms = label->terms, .length = i}, term))
            continue;
        for (uint32_t own = 0; own < group->label_count; own++)
            if (holds_relative(corpus, &group->labels[own], term))
                return 0;
        klynge_text word = kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[term]);
        meaning += XXH3_64bits(word.bytes, word.length);
    }
    return meaning;
}

static bool taken_by_sibling(const kl_level *level, const kl_label *label) {
    for (uint32_t i = 0; i < level->parent->child_count; i++) {
        const kl_group *sibling = &level->parent->children[i];
        for (uint32_t j = 0; j < sibling->label_count; j++)
            if (sibling->labels[j].meaning == label->meaning ||
                sibling->labels[j].spelling == label->spelling)
                return true;
    }
    return false;
}

/* Two languages can give one spelling different terms. */
static uint64_t hash_spelling(const kl_corpus *corpus, kl_spelling written) {
    uint64_t hash = 1;
    for (uint32_t i = 0; i < written.length; i++)
        hash = kl_mix(hash + corpus->lexicon->facts.items[kl_token_number(written.tokens[i])].hash);
    return hash;
}

/* A row may have been taken for the wrong language, or hold words of a second one. */
static bool reads_as_stop_word(const kl_corpus *corpus, const kl_label *label, kl_spelling written,
                               uint32_t i) {
    uint32_t form = kl_token_number(written.tokens[i]);
    return corpus->kinds[label->terms[i]] == KL_WORD && corpus->lexicon->facts.items[form].signs &&
           kl_reads_as_stop_word(kl_strings_get(&corpus->lexicon->forms, form),
                                 corpus->rows.main_language, corpus->rows.present,
                                 label->length == 1);
}

static bool is_path(kl_spelling written) {
    uint32_t slashes = 0;
    for (uint32_t i = 1; i < written.length; i++)
        slashes += kl_token_gap(written.tokens[i]) == KL_GAP_SLASH;
    return slashes > 1;
}

bool kl_offer_label(const kl_job *job, const kl_level *level, kl_group *group,
                    const kl_phrase *phrase, const uint64_t *rows) {
    const kl_corpus *corpus = job->corpus;
    kl_label label = {.terms = phrase->terms, .length = phrase->length};
    label.meaning = new_meaning(corpus, level, group, &label, phrase->topical_words);
    if (!label.meaning || group->label_count == KL_MOST_LABELS || taken_by_sibling(level, &label))
        return false;
    kl_spelling written = kl_usual_spelling(job, phrase, rows);
    label.spelling = hash_spelling(corpus, written);
    if (!written.count || is_path(written) || taken_by_sibling(level, &label) ||
        reads_as_stop_word(corpus, &label, written, 0) ||
        reads_as_stop_word(corpus, &label, written, label.length - 1))
        return false;
    label.text = kl_write_out(job, written);
    if (!label.text || kl_is_banned(job->bans, label.text))
        return false;
    group->labels[group->label_count++] = label;
    return true;
}

static kl_word_role role_at(const kl_corpus *corpus, uint32_t place) {
    uint32_t item = corpus->items[place];
    return item < corpus->term_count ? kl_role_of((kl_kind)corpus->kinds[item]) : KL_SEPARATES;
}

/* Lists the short runs of words without a stop word in a row. A run that stands between stop words
 * or breaks is likely a name; a piece of one is not. */
static uint32_t list_runs(const kl_corpus *corpus, uint32_t row, kl_suffix *places, kl_phrase *runs,
                          float *scores) {
    static const float PIECE = 0.7F;
    static const float WITH_NUMBER = 0.2F;
    static const float FILLER_ONLY = 0.01F;
    uint32_t count = 0;
    uint32_t first = corpus->starts[row] + 1;
    for (uint32_t place = first; place < KL_MIN(corpus->starts[row + 1], first + ITEMS_SEARCHED);
         place++) {
        kl_suffix *at = &places[place - first];
        *at = (kl_suffix){place, row, 0};
        bool has_number = false; /* which may differ from copy to copy */
        kl_phrase run = {corpus->items + place, at, 1, 1, 1, .length = 1, .weight = 1};
        for (; run.length <= LONGEST_RUN && role_at(corpus, place + run.length - 1) >= KL_SUPPORTS;
             run.length++) {
            has_number |= corpus->kinds[corpus->items[place + run.length - 1]] == KL_NUMBER;
            run.topical_words += role_at(corpus, place + run.length - 1) == KL_TOPICAL;
            scores[count] = kl_readability(corpus, &run) * (run.topical_words ? 1 : FILLER_ONLY) *
                            (has_number ? WITH_NUMBER : 1) * (run.length > 1 ? 1 : PIECE) *
                            (role_at(corpus, place - 1) >= KL_SUPPORTS ? PIECE : 1) *
                            (role_at(corpus, place + run.length) >= KL_SUPPORTS ? PIECE : 1);
            runs[count++] = run;
        }
    }
    return count;
}

bool kl_label_from_text(const kl_job *job, const kl_level *level, kl_group *group, kl_vector rows) {
    kl_suffix places[ITEMS_SEARCHED];
    kl_phrase runs[ITEMS_SEARCHED * LONGEST_RUN];
    float scores[ITEMS_SEARCHED * LONGEST_RUN];
    for (uint32_t i = 0; i < KL_MIN(rows.size, ROWS_SEARCHED); i++) {
        uint32_t count = list_runs(job->corpus, rows.cells[i].index, places, runs, scores);
        const uint32_t *order = kl_order_descending(job->arena, scores, count);
        for (uint32_t j = 0; order && j < count; j++)
            if (kl_offer_label(job, level, group, &runs[order[j]], NULL))
                return true;
    }
    return false;
}

/* NULL if the word stands in URLs only. */
static const char *written_word(const kl_job *job, uint32_t term, kl_vector rows) {
    enum { OCCURRENCES_READ = 9 };
    const kl_corpus *corpus = job->corpus;
    kl_suffix places[OCCURRENCES_READ];
    kl_phrase word = {.occurrences = places, .length = 1};
    for (uint32_t i = 0; i < rows.size && word.occurrence_count < OCCURRENCES_READ; i++) {
        uint32_t row = rows.cells[i].index;
        uint32_t place = corpus->starts[row];
        while (place < corpus->starts[row + 1] && corpus->items[place] != term)
            place++;
        if (place < corpus->starts[row + 1])
            places[word.occurrence_count++] = (kl_suffix){place, row, 0};
    }
    return kl_written_form(job, &word);
}

void kl_give_words(const kl_job *job, kl_group *group, kl_vector terms, kl_vector rows) {
    const uint32_t *order = kl_order_cells(job->arena, terms);
    for (uint32_t i = 0; order && i < terms.size && group->word_count < KL_MOST_WORDS; i++) {
        uint32_t term = terms.cells[order[i]].index;
        const char *word = kl_is_topical(job->corpus, term) ? written_word(job, term, rows) : NULL;
        if (word && !kl_is_banned(job->bans, word))
            group->words[group->word_count++] = word;
    }
}
