#include "input/survey.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    WORDS_OF_PROSE = 6,   /* a value this long is no category, however often it recurs */
    USES_OF_CATEGORY = 2, /* of each value, on average */
};

static void add_value(kl_profile *field, klynge_text value) {
    field->bytes += value.length;
    if (field->is_known_by_name)
        return;
    size_t words = 0;
    kl_look look = kl_look_of(value, &words);
    field->looks[look]++;
    field->words += words;
    if (look == KL_LOOK_WORDS) {
        uint64_t bit = XXH3_64bits(value.bytes, value.length) % KL_SKETCH_BITS;
        field->sketch[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

bool kl_survey_place(kl_survey *survey, kl_place place, kl_error *error) {
    if (!survey->first_source)
        survey->first_source = strdup(place.source);
    if (!survey->first_source)
        return kl_fail_memory(error);
    survey->spans_files |= !place.line || strcmp(place.source, survey->first_source) != 0;
    return true;
}

static kl_profile empty_profile(klynge_text name) {
    kl_role role = kl_role_of_name(name);
    return (kl_profile){.is_known_by_name = role == KL_ROLE_TEXT || role == KL_ROLE_URL,
                        .names_records = (role == KL_ROLE_ID || role == KL_ROLE_URL) &&
                                         !strchr(name.bytes, '.')};
}

static void add_record(kl_survey *survey, kl_cells cells) {
    bool has_name = false;
    for (; survey->profiles.items && cells.at != cells.end; cells.at++) {
        kl_profile *field = &survey->profiles.items[cells.at->field];
        add_value(field, kl_cell_text(cells.at));
        has_name |= field->names_records && cells.at->length;
    }
    survey->has_nameless |= !has_name;
}

bool kl_survey_records(kl_survey *survey, const kl_set *set, kl_error *error) {
    for (size_t field = survey->profiles.count; field < kl_strings_count(&set->fields); field++)
        if (!KL_PUSH(&survey->profiles,
                     empty_profile(kl_strings_get(&set->fields, (uint32_t)field))))
            return kl_fail_memory(error);
    const kl_record *records = set->records.items;
    for (size_t i = 0; i < set->records.count; i++) {
        add_record(survey, kl_set_cells(set, i));
        if ((!i || records[i].place.source != records[i - 1].place.source) &&
            !kl_survey_place(survey, records[i].place, error))
            return false;
    }
    survey->record_count += set->records.count;
    survey->cell_count += set->cells.count;
    return true;
}

void kl_add_profile(kl_profile *sum, const kl_profile *part) {
    sum->bytes += part->bytes;
    sum->words += part->words;
    for (size_t look = 0; look < KL_COUNT(sum->looks); look++)
        sum->looks[look] += part->looks[look];
    for (size_t i = 0; i < KL_COUNT(sum->sketch); i++)
        sum->sketch[i] |= part->sketch[i];
}

void kl_survey_free(kl_survey *survey) {
    free(survey->profiles.items);
    free(survey->first_source);
    *survey = (kl_survey){0};
}

static size_t filled_count(const kl_profile *field) {
    return field->looks[KL_LOOK_CODE] + field->looks[KL_LOOK_URL] + field->looks[KL_LOOK_WORDS];
}

bool kl_is_mostly(const kl_profile *field, kl_look look) {
    return 2 * field->looks[look] > filled_count(field);
}

double kl_mean_words(const kl_profile *field) {
    return (double)field->words / (double)KL_MAX(filled_count(field), 1);
}

bool kl_is_category(const kl_profile *field) {
    size_t distinct = 0;
    for (size_t i = 0; i < KL_COUNT(field->sketch); i++)
        distinct += (size_t)__builtin_popcountll(field->sketch[i]);
    return distinct < KL_SKETCH_BITS / 2 && distinct * USES_OF_CATEGORY <= filled_count(field) &&
           kl_mean_words(field) < WORDS_OF_PROSE;
}
