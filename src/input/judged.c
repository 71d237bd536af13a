#include "input/judged.h"

#include <stdlib.h>

#include "quality/plain_words.h"

const kl_setting *kl_setting_for(const kl_truth_source *source, const kl_set *set,
                                 const char *name) {
    const kl_setting *setting = kl_last_setting(source->settings, name);
    return setting ? setting : kl_last_setting(&set->settings, name);
}

/* ---- From a field ---- */

static bool judge_by_field(const kl_set *set, const char *name, kl_truth *truth) {
    uint32_t field = kl_set_find_field(set, kl_text_of(name));
    KL_VECTOR(klynge_text) topics = {0};
    bool added = true;
    for (size_t record = 0; added && record < set->records.count; record++) {
        topics.count = 0;
        klynge_text value;
        for (kl_cells cells = kl_set_cells(set, record); kl_next_value(&cells, field, &value);)
            added = added && (!kl_trim(value).length || KL_PUSH(&topics, kl_trim(value)));
        added = added && kl_truth_add(truth, topics.items, topics.count);
    }
    free(topics.items);
    for (size_t i = 0; added && i < set->topics.count; i++)
        added = kl_truth_describe(truth, kl_text_of(set->topics.items[i].name),
                                  kl_text_of(set->topics.items[i].value));
    return added;
}

static bool judge_all_by_field(const char *name, kl_judged_sets *judged, kl_error *error) {
    for (size_t i = 0; i < judged->sets.count; i++)
        if (!judge_by_field(&judged->sets.items[i], name, &judged->truths[i]))
            return kl_fail_memory(error);
    return true;
}

/* ---- From phrases ---- */

static bool read_phrases(const char *path, kl_strings *phrases, kl_error *error) {
    kl_setting_list lines = {0};
    kl_buffer words = {0};
    bool read = kl_read_list(path, "phrase", &lines, error);
    for (size_t i = 0; read && i < lines.count; i++) {
        words.count = 0;
        kl_phrase_words(&words, kl_text_of(lines.items[i].value));
        if (words.failed || kl_strings_add(phrases, kl_text_of(words.items)) == KL_NONE)
            read = kl_fail_memory(error);
        else if (!kl_trim(kl_text_of(words.items)).length)
            read = kl_fail_setting(error, &lines.items[i], "a phrase needs a word");
    }
    kl_buffer_free(&words);
    kl_setting_list_free(&lines);
    return read;
}

static bool judge_by_phrases(const kl_set *set, const kl_fields *fields, const kl_strings *phrases,
                             kl_truth *truth) {
    KL_VECTOR(klynge_text) texts = {0};
    bool added = true;
    for (size_t record = 0; added && record < set->records.count; record++) {
        texts.count = 0;
        for (kl_cells cells = kl_set_cells(set, record); added && cells.at != cells.end; cells.at++)
            if (fields->roles[cells.at->field] == KL_ROLE_TEXT)
                added = KL_PUSH(&texts, kl_cell_text(cells.at));
        added = added && kl_truth_add_by_phrases(truth, texts.items, texts.count, phrases);
    }
    free(texts.items);
    return added;
}

static bool judge_all_by_phrases(const kl_truth_source *source, kl_judged_sets *judged,
                                 kl_error *error) {
    kl_strings phrases = {0};
    bool done = read_phrases(source->phrases, &phrases, error);
    for (size_t i = 0; done && i < judged->sets.count; i++) {
        const kl_set *set = &judged->sets.items[i];
        kl_fields fields;
        done =
            kl_choose_fields(set, kl_setting_for(source, set, "fields"), NULL, &fields, error) &&
            (judge_by_phrases(set, &fields, &phrases, &judged->truths[i]) || kl_fail_memory(error));
        kl_fields_free(&fields);
    }
    kl_strings_free(&phrases);
    return done;
}

/* ---- Both ---- */

static bool check_topics(const kl_truth_source *source, const kl_judged_sets *judged,
                         kl_place place, kl_error *error) {
    for (size_t i = 0; i < judged->sets.count; i++)
        if (judged->truths[i].topics.count)
            return true;
    if (source->phrases)
        return kl_fail_at(error, KLYNGE_BAD_INPUT, place, "no document holds a phrase of %s",
                          source->phrases);
    kl_buffer list = {0};
    kl_set_list_fields(&judged->sets.items[0], &list);
    kl_fail_at(error, KLYNGE_BAD_INPUT, place,
               "no document has a topic in a field \"%s\"; --topics names another of: %s",
               source->field, list.failed ? "" : list.items);
    kl_buffer_free(&list);
    return false;
}

bool kl_read_judged(const kl_reader *reader, char *const *paths, size_t count,
                    const kl_truth_source *source, kl_judged_sets *judged, kl_error *error) {
    kl_place first = {paths[0], 0};
    *judged = (kl_judged_sets){0};
    if (!kl_read_sets(reader, paths, count, &judged->sets, error))
        return false;
    if (!judged->sets.count)
        return kl_fail_at(error, KLYNGE_BAD_INPUT, first, "there are no documents");
    judged->truths = calloc(judged->sets.count, sizeof *judged->truths);
    if (!judged->truths)
        return kl_fail_memory(error);
    return (source->phrases ? judge_all_by_phrases(source, judged, error)
                            : judge_all_by_field(source->field, judged, error)) &&
           check_topics(source, judged, first, error);
}

void kl_judged_sets_free(kl_judged_sets *judged) {
    for (size_t i = 0; judged->truths && i < judged->sets.count; i++)
        kl_truth_free(&judged->truths[i]);
    free(judged->truths);
    kl_sets_free(&judged->sets);
}
