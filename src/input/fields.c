#include "input/fields.h"

#include <stdlib.h>

#include "input/own_fields.h"

enum { WORDS_OF_TEXT = 3 }; /* on average; people and places have fewer */

static bool has_role(const kl_role *roles, size_t count, kl_role role) {
    for (size_t field = 0; field < count; field++)
        if (roles[field] == role)
            return true;
    return false;
}

static kl_role role_by_profile(const kl_profile *field, bool named) {
    if (kl_is_mostly(field, KL_LOOK_URL))
        return KL_ROLE_URL;
    bool is_text = kl_is_mostly(field, KL_LOOK_WORDS) && kl_mean_words(field) >= WORDS_OF_TEXT &&
                   !kl_is_category(field);
    return named || is_text ? KL_ROLE_TEXT : KL_ROLE_CARRIED;
}

/* A field that the user named is text unless it holds URLs. Where nothing reads as text, the
 * wordiest fields are the best there is. */
static void judge_unknown(const kl_survey *survey, kl_role *roles, bool named) {
    const kl_profile *profiles = survey->profiles.items;
    size_t count = survey->profiles.count;
    bool has_text = has_role(roles, count, KL_ROLE_TEXT);
    double most_words = 0;
    for (size_t i = 0; i < count; i++) {
        if (roles[i] != KL_ROLE_UNKNOWN)
            continue;
        has_text |= role_by_profile(&profiles[i], named) == KL_ROLE_TEXT;
        if (kl_is_mostly(&profiles[i], KL_LOOK_WORDS))
            most_words = KL_MAX(most_words, kl_mean_words(&profiles[i]));
    }
    for (size_t i = 0; i < count; i++) {
        bool is_wordiest =
            kl_is_mostly(&profiles[i], KL_LOOK_WORDS) && kl_mean_words(&profiles[i]) == most_words;
        if (roles[i] == KL_ROLE_UNKNOWN)
            roles[i] = role_by_profile(&profiles[i], named || (!has_text && is_wordiest));
    }
}

static bool fail_named(const kl_set *set, const kl_setting *named, klynge_text name, bool hidden,
                       kl_error *error) {
    kl_buffer cause = {0};
    kl_put_format(&cause,
                  hidden ? "the field \"%.*s\" must not be clustered; the fields are: "
                         : "there is no field \"%.*s\"; the fields are: ",
                  (int)name.length, name.bytes);
    kl_set_list_fields(set, &cause);
    cause.failed ? kl_fail_memory(error) : kl_fail_setting(error, named, cause.items);
    kl_buffer_free(&cause);
    return false;
}

/* The name of a column may hold commas itself, as a survey's questions do. */
static klynge_text take_name(const kl_set *set, klynge_text *names) {
    enum { LONGEST_NAME = 1000 };
    for (size_t end = KL_MIN(names->length, LONGEST_NAME); end; end--) {
        klynge_text name = {names->bytes, end};
        if ((end == names->length || names->bytes[end] == ',') &&
            kl_strings_find(&set->fields, name) != KL_NONE) {
            *names = kl_text_after(*names, KL_MIN(end + 1, names->length));
            return name;
        }
    }
    return kl_trim(kl_take_until(names, ','));
}

static bool choose_named(const kl_set *set, const kl_setting *named, uint32_t hidden,
                         kl_role *roles, kl_error *error) {
    for (size_t field = 0; field < kl_strings_count(&set->fields); field++)
        roles[field] = roles[field] == KL_ROLE_ID ? KL_ROLE_ID : KL_ROLE_CARRIED;
    klynge_text rest = kl_text_of(named->value);
    do {
        klynge_text name = take_name(set, &rest);
        uint32_t field = kl_set_find_field(set, name);
        if (field == KL_NONE || field == hidden)
            return fail_named(set, named, name, field != KL_NONE, error);
        kl_role role = kl_role_of_name(name);
        roles[field] = role == KL_ROLE_TEXT || role == KL_ROLE_URL ? role : KL_ROLE_UNKNOWN;
    } while (rest.length);
    return true;
}

static bool check_for_text(const kl_set *set, const kl_survey *survey, const kl_role *roles,
                           kl_error *error) {
    bool has_content = false;
    for (size_t field = 0; field < survey->profiles.count; field++)
        has_content |= survey->profiles.items[field].bytes > 0;
    if (!has_content || has_role(roles, survey->profiles.count, KL_ROLE_TEXT))
        return true;
    kl_place place = set->place;
    if (!place.source)
        place.source = survey->first_source;
    kl_buffer list = {0};
    kl_set_list_fields(set, &list);
    kl_fail_at(error, KLYNGE_BAD_INPUT, place,
               "no field seems to hold text; name some with --fields. The fields are: %s",
               list.failed ? "" : list.items);
    kl_buffer_free(&list);
    return false;
}

static void read_names(const kl_set *set, uint32_t hidden, kl_fields *fields) {
    for (uint32_t field = (uint32_t)kl_strings_count(&set->fields); field--;) {
        klynge_text name = kl_strings_get(&set->fields, field);
        kl_role role = field == hidden ? KL_ROLE_CARRIED : kl_role_of_name(name);
        fields->roles[field] = role;
        if (role == KL_ROLE_ID)
            fields->id = field;
        if (role == KL_ROLE_URL)
            fields->url = field;
    }
}

static void find_title(const kl_set *set, kl_fields *fields) {
    for (uint32_t field = (uint32_t)kl_strings_count(&set->fields); field--;)
        if (fields->roles[field] == KL_ROLE_TEXT &&
            kl_is_title_name(kl_strings_get(&set->fields, field)))
            fields->title = field;
}

bool kl_judge_fields(const kl_set *set, const kl_survey *survey, const kl_setting *named,
                     const char *hidden, kl_fields *fields, kl_error *error) {
    kl_role *roles = calloc(kl_strings_count(&set->fields) + 1, sizeof *roles);
    *fields = (kl_fields){roles,
                          KL_NONE,
                          KL_NONE,
                          KL_NONE,
                          survey->spans_files,
                          survey->spans_files && survey->has_nameless};
    if (!roles)
        return kl_fail_memory(error);
    if (!survey->cell_count)
        return true;
    uint32_t hidden_field = hidden ? kl_set_find_field(set, kl_text_of(hidden)) : KL_NONE;
    read_names(set, hidden_field, fields);
    fields->has_ids |= fields->id != KL_NONE || fields->url != KL_NONE;
    if (named && !choose_named(set, named, hidden_field, roles, error))
        return false;
    judge_unknown(survey, roles, named);
    find_title(set, fields);
    return named || check_for_text(set, survey, roles, error);
}

bool kl_choose_fields(const kl_set *set, const kl_setting *named, const char *hidden,
                      kl_fields *fields, kl_error *error) {
    kl_survey survey = {0};
    *fields = (kl_fields){0};
    bool chosen = kl_survey_records(&survey, set, error) &&
                  kl_judge_fields(set, &survey, named, hidden, fields, error);
    kl_survey_free(&survey);
    return chosen;
}

void kl_fields_free(kl_fields *fields) {
    free(fields->roles);
    fields->roles = NULL;
}

/* ---- Records, by their fields ---- */

bool kl_add_records(klynge_context *context, const kl_set *set, const kl_fields *fields,
                    kl_error *error) {
    KL_VECTOR(klynge_field) values = {0};
    bool added = true;
    for (size_t record = 0; added && record < set->records.count; record++) {
        values.count = 0;
        for (kl_cells cells = kl_set_cells(set, record); cells.at != cells.end; cells.at++) {
            kl_role role = fields->roles[cells.at->field];
            klynge_field value = {kl_strings_get(&set->fields, cells.at->field),
                                  kl_cell_text(cells.at), role == KL_ROLE_URL};
            if ((role == KL_ROLE_TEXT || value.is_url) && !KL_PUSH(&values, value))
                added = kl_fail_memory(error);
        }
        klynge_status status = added ? klynge_add(context, values.items, values.count) : KLYNGE_OK;
        if (status != KLYNGE_OK)
            added = kl_fail_at(error, status, set->records.items[record].place, "%s",
                               klynge_message(context));
    }
    free(values.items);
    return added;
}

static bool first_value(const kl_set *set, size_t record, uint32_t field, klynge_text *value) {
    kl_cells cells = kl_set_cells(set, record);
    return kl_next_value(&cells, field, value);
}

klynge_text kl_record_id(const kl_set *set, const kl_fields *fields, size_t record,
                         kl_buffer *room) {
    klynge_text id;
    kl_fields own = kl_own_fields(set, fields, record);
    if (first_value(set, record, own.id, &id) || first_value(set, record, own.url, &id))
        return id;
    kl_place place = set->records.items[record].place;
    if (!place.line)
        return kl_text_of(place.source);
    room->count = 0;
    kl_put_format(room, "%s:%zu", place.source, place.line);
    return (klynge_text){room->items, room->count};
}

klynge_text kl_keep_record_id(const kl_set *set, const kl_fields *fields, size_t record,
                              kl_arena *arena) {
    kl_buffer room = {0};
    klynge_text id = kl_record_id(set, fields, record, &room);
    arena->failed |= room.failed;
    id.bytes = kl_arena_string(arena, id.length ? id.bytes : "", id.length);
    kl_buffer_free(&room);
    return id;
}

klynge_text kl_record_value(const kl_set *set, size_t record, uint32_t field) {
    klynge_text value = {"", 0};
    first_value(set, record, field, &value);
    return value;
}

klynge_text kl_record_title(const kl_set *set, const kl_fields *fields, size_t record) {
    klynge_text title = {"", 0};
    if (first_value(set, record, kl_own_fields(set, fields, record).title, &title))
        return title;
    for (kl_cells cells = kl_set_cells(set, record); cells.at != cells.end; cells.at++)
        if (fields->roles[cells.at->field] == KL_ROLE_TEXT && cells.at->length)
            return kl_cell_text(cells.at);
    return title;
}
