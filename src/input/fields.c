#include "input/fields.h"

#include <stdlib.h>
#include <xxhash.h>

#include "input/own_fields.h"

enum {
    WORDS_OF_TEXT = 3,    /* on average; people and places have fewer */
    WORDS_OF_PROSE = 6,   /* a value this long is no category, however often it recurs */
    USES_OF_CATEGORY = 2, /* of each value, on average */
    SKETCH_BITS = 1024,
};

/* Sums over the values of one field, so that their order does not matter. */
typedef struct {
    size_t looks[KL_LOOK_WORDS + 1];
    size_t words;
    uint64_t sketch[SKETCH_BITS / 64]; /* one bit for each value, by its hash */
} profile;

static size_t filled_count(const profile *field) {
    return field->looks[KL_LOOK_CODE] + field->looks[KL_LOOK_URL] + field->looks[KL_LOOK_WORDS];
}

static bool mostly(const profile *field, kl_look look) {
    return 2 * field->looks[look] > filled_count(field);
}

static double mean_words(const profile *field) {
    return (double)field->words / (double)KL_MAX(filled_count(field), 1);
}

static bool is_category(const profile *field) {
    size_t distinct = 0;
    for (size_t i = 0; i < KL_COUNT(field->sketch); i++)
        distinct += (size_t)__builtin_popcountll(field->sketch[i]);
    return distinct < SKETCH_BITS / 2 && distinct * USES_OF_CATEGORY <= filled_count(field) &&
           mean_words(field) < WORDS_OF_PROSE;
}

static void profile_unknown(const kl_set *set, const kl_role *roles, profile *profiles) {
    for (size_t i = 0; i < set->cells.count; i++) {
        const kl_set_cell *cell = &set->cells.items[i];
        if (roles[cell->field] != KL_ROLE_UNKNOWN)
            continue;
        profile *field = &profiles[cell->field];
        size_t words = 0;
        kl_look look = kl_look_of(kl_cell_text(cell), &words);
        field->looks[look]++;
        field->words += words;
        if (look == KL_LOOK_WORDS) {
            uint64_t bit = XXH3_64bits(cell->bytes, cell->length) % SKETCH_BITS;
            field->sketch[bit / 64] |= (uint64_t)1 << bit % 64;
        }
    }
}

static bool has_role(const kl_role *roles, size_t count, kl_role role) {
    for (size_t field = 0; field < count; field++)
        if (roles[field] == role)
            return true;
    return false;
}

/* Where nothing reads as text, the wordiest fields are the best there is. */
static void settle_for_wordiest(kl_role *roles, const profile *profiles, size_t count) {
    double most = 0;
    for (size_t field = 0; field < count; field++)
        if (mostly(&profiles[field], KL_LOOK_WORDS))
            most = KL_MAX(most, mean_words(&profiles[field]));
    for (size_t field = 0; field < count; field++)
        if (mostly(&profiles[field], KL_LOOK_WORDS) && mean_words(&profiles[field]) == most)
            roles[field] = KL_ROLE_TEXT;
}

/* A field that the user named is text unless it holds URLs. */
static bool judge_unknown(const kl_set *set, kl_role *roles, bool named, kl_error *error) {
    size_t count = kl_strings_count(&set->fields);
    if (!has_role(roles, count, KL_ROLE_UNKNOWN))
        return true;
    profile *profiles = calloc(count, sizeof *profiles);
    if (!profiles)
        return kl_fail_memory(error);
    profile_unknown(set, roles, profiles);
    for (size_t i = 0; i < count; i++) {
        const profile *field = &profiles[i];
        if (roles[i] != KL_ROLE_UNKNOWN)
            continue;
        bool text = mostly(field, KL_LOOK_WORDS) && mean_words(field) >= WORDS_OF_TEXT &&
                    !is_category(field);
        roles[i] = named || text ? KL_ROLE_TEXT : KL_ROLE_CARRIED;
        if (mostly(field, KL_LOOK_URL))
            roles[i] = KL_ROLE_URL;
    }
    if (!has_role(roles, count, KL_ROLE_TEXT))
        settle_for_wordiest(roles, profiles, count);
    free(profiles);
    return true;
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
    return judge_unknown(set, roles, true, error);
}

static bool has_content(const kl_set *set) {
    for (size_t i = 0; i < set->cells.count; i++)
        if (set->cells.items[i].length)
            return true;
    return false;
}

static bool choose_from_data(const kl_set *set, kl_role *roles, kl_error *error) {
    if (!judge_unknown(set, roles, false, error))
        return false;
    if (has_role(roles, kl_strings_count(&set->fields), KL_ROLE_TEXT) || !has_content(set))
        return true;
    kl_place place = set->place;
    if (!place.source)
        place.source = set->records.items[0].place.source;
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

bool kl_choose_fields(const kl_set *set, const kl_setting *named, const char *hidden,
                      kl_fields *fields, kl_error *error) {
    kl_role *roles = calloc(kl_strings_count(&set->fields) + 1, sizeof *roles);
    *fields = (kl_fields){roles, KL_NONE, KL_NONE, KL_NONE};
    if (!roles)
        return kl_fail_memory(error);
    if (!set->cells.count)
        return true;
    uint32_t hidden_field = hidden ? kl_set_find_field(set, kl_text_of(hidden)) : KL_NONE;
    read_names(set, hidden_field, fields);
    if (!(named ? choose_named(set, named, hidden_field, roles, error)
                : choose_from_data(set, roles, error)))
        return false;
    find_title(set, fields);
    return true;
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

bool kl_has_ids(const kl_set *set, const kl_fields *fields) {
    if (!set->records.count)
        return false;
    kl_place first = set->records.items[0].place;
    kl_place last = set->records.items[set->records.count - 1].place;
    return fields->id != KL_NONE || fields->url != KL_NONE || first.source != last.source ||
           !first.line;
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
