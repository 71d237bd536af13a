#include "input/set.h"

#include <stdlib.h>

#include "input/limits.h"

enum { RECORD_OVERHEAD = 128, CELL_OVERHEAD = 64 };

bool kl_next_value(kl_cells *cells, uint32_t field, klynge_text *value) {
    while (cells->at != cells->end) {
        const kl_set_cell *cell = cells->at++;
        if (cell->field == field && cell->length) {
            *value = kl_cell_text(cell);
            return true;
        }
    }
    return false;
}

void kl_span_fields(kl_cells cells, kl_cells *spans) {
    for (; cells.at != cells.end; cells.at++) {
        kl_cells *span = &spans[cells.at->field];
        *span = (kl_cells){span->at == span->end ? cells.at : span->at, cells.at + 1};
    }
}

uint32_t kl_set_find_field(const kl_set *set, klynge_text name) {
    uint32_t found = kl_strings_find(&set->fields, name);
    for (uint32_t field = 0; found == KL_NONE && field < kl_strings_count(&set->fields); field++)
        if (kl_same_name(name, kl_strings_get(&set->fields, field)))
            found = field;
    return found;
}

void kl_set_list_fields(const kl_set *set, kl_buffer *list) {
    kl_put_string(list, kl_strings_count(&set->fields) ? "" : "none");
    for (uint32_t field = 0; field < kl_strings_count(&set->fields); field++)
        kl_put_format(list, "%s%s", field ? ", " : "", kl_strings_get(&set->fields, field).bytes);
}

uint32_t kl_set_add_field(kl_set *set, klynge_text name, kl_place place, kl_error *error) {
    uint32_t field = kl_strings_add(&set->fields, name);
    if (field == KL_NONE)
        kl_fail_memory(error);
    else if (field >= KL_MOST_FIELDS)
        kl_fail_at(error, KLYNGE_TOO_LARGE, place, "more than %d different fields", KL_MOST_FIELDS);
    return field < KL_MOST_FIELDS ? field : KL_NONE;
}

bool kl_set_copy_fields(kl_set *set, const kl_set *from, kl_error *error) {
    for (uint32_t field = 0; field < kl_strings_count(&from->fields); field++)
        if (kl_strings_add(&set->fields, kl_strings_get(&from->fields, field)) == KL_NONE)
            return kl_fail_memory(error);
    return true;
}

bool kl_set_add_record(kl_set *set, kl_place place, kl_error *error) {
    if (set->records.count == KL_MOST_RECORDS)
        return kl_fail_at(error, KLYNGE_TOO_LARGE, place, "more than %d documents",
                          KL_MOST_RECORDS);
    set->size += RECORD_OVERHEAD;
    return KL_PUSH(&set->records, (kl_record){set->cells.count, place, NULL}) ||
           kl_fail_memory(error);
}

bool kl_set_add_record_anew(kl_set *set, kl_place place, bool is_page, kl_error *error) {
    static const kl_marked_text without_marks;
    const char *last =
        set->records.count ? set->records.items[set->records.count - 1].place.source : NULL;
    place.source = last && !strcmp(last, place.source)
                       ? last
                       : kl_arena_string(&set->text, place.source, strlen(place.source));
    if (!place.source)
        return kl_fail_memory(error);
    if (!kl_set_add_record(set, place, error))
        return false;
    set->records.items[set->records.count - 1].page = is_page ? &without_marks : NULL;
    return true;
}

bool kl_set_add_cell(kl_set *set, uint32_t field, klynge_text value, kl_error *error) {
    const char *copy = value.length ? kl_arena_string(&set->text, value.bytes, value.length) : "";
    set->size += value.length + CELL_OVERHEAD;
    return (copy && KL_PUSH(&set->cells, (kl_set_cell){copy, (uint32_t)value.length, field})) ||
           kl_fail_memory(error);
}

bool kl_set_add_text(kl_set *set, klynge_text text, kl_place place, kl_error *error) {
    uint32_t field = kl_set_add_field(set, kl_text_of("text"), place, error);
    return field != KL_NONE && kl_set_add_record(set, place, error) &&
           kl_set_add_cell(set, field, text, error);
}

static bool append_record(kl_set *whole, kl_set *part, size_t record, kl_error *error) {
    kl_place place = part->records.items[record].place;
    if (!kl_set_add_record(whole, place, error))
        return false;
    whole->records.items[whole->records.count - 1].page = part->records.items[record].page;
    for (kl_cells cells = kl_set_cells(part, record); cells.at != cells.end; cells.at++) {
        kl_set_cell cell = *cells.at;
        uint32_t *field = &part->field_in_whole.items[cell.field];
        if (*field == KL_NONE)
            *field =
                kl_set_add_field(whole, kl_strings_get(&part->fields, cell.field), place, error);
        cell.field = *field;
        whole->size += cell.length + CELL_OVERHEAD;
        if (cell.field == KL_NONE || !KL_PUSH(&whole->cells, cell))
            return kl_fail_memory(error);
    }
    return true;
}

bool kl_set_append(kl_set *whole, kl_set *part, size_t first, size_t end, kl_error *error) {
    while (part->field_in_whole.count < kl_strings_count(&part->fields))
        if (!KL_PUSH(&part->field_in_whole, KL_NONE))
            return kl_fail_memory(error);
    for (size_t record = first; record < end; record++)
        if (!append_record(whole, part, record, error))
            return false;
    return true;
}

bool kl_set_adopt(kl_set *whole, kl_set *part, kl_error *error) {
    bool room = KL_RESERVE(&whole->adopted_text, part->adopted_text.count + 1);
    if (room) {
        kl_arena *arenas = whole->adopted_text.items;
        arenas[whole->adopted_text.count++] = part->text;
        part->text = (kl_arena){0};
        while (part->adopted_text.count)
            arenas[whole->adopted_text.count++] =
                part->adopted_text.items[--part->adopted_text.count];
    }
    kl_set_free(part);
    return room || kl_fail_memory(error);
}

void kl_set_truncate(kl_set *set, size_t count) {
    if (count < set->records.count) {
        set->cells.count = set->records.items[count].first_cell;
        set->records.count = count;
    }
}

void kl_set_empty(kl_set *set) {
    kl_arena_free(&set->text);
    while (set->adopted_text.count)
        kl_arena_free(&set->adopted_text.items[--set->adopted_text.count]);
    set->records.count = set->cells.count = set->size = 0;
}

void kl_set_free(kl_set *set) {
    kl_set_empty(set);
    kl_strings_free(&set->fields);
    free(set->cells.items);
    free(set->records.items);
    kl_setting_list_free(&set->settings);
    kl_setting_list_free(&set->topics);
    free(set->adopted_text.items);
    free(set->field_in_whole.items);
    *set = (kl_set){0};
}

void kl_sets_free(kl_sets *sets) {
    for (size_t i = 0; i < sets->count; i++)
        kl_set_free(&sets->items[i]);
    free(sets->items);
    *sets = (kl_sets){0};
}
