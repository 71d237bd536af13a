/* Records that are clustered together, whatever format they came in. A zeroed set is empty.
 *
 * A record is a run of cells, and a cell one value of one field. A list is several cells.
 */
#ifndef KL_SET_H
#define KL_SET_H

#include "base/arena.h"
#include "base/strings.h"
#include "input/page/marks.h"
#include "input/settings.h"

typedef struct {
    const char *bytes; /* ends in NUL */
    uint32_t length, field;
} kl_set_cell;

typedef struct {
    size_t first_cell;
    kl_place place; /* its line; in a JSON array its number from 1; 0 for a whole file */
    const kl_marked_text *page; /* the last cell with its marks, if it has any */
} kl_record;

typedef struct {
    kl_strings fields; /* names, in order of first appearance */
    KL_VECTOR(kl_set_cell) cells;
    KL_VECTOR(kl_record) records;
    kl_setting_list settings; /* the query and parameters of a request */
    kl_setting_list topics;   /* the descriptions of its true topics, by name */
    kl_place place;           /* of a request; without a source for loose documents */

    size_t size; /* about as many bytes as its records take */
    kl_arena text;
    KL_VECTOR(kl_arena) adopted_text;
    KL_VECTOR(uint32_t) field_in_whole; /* while this set is a part: see kl_set_append() */
} kl_set;

typedef KL_VECTOR(kl_set) kl_sets;

typedef struct {
    const kl_set_cell *at, *end;
} kl_cells;

static inline klynge_text kl_cell_text(const kl_set_cell *cell) {
    return (klynge_text){cell->bytes, cell->length};
}

static inline kl_cells kl_set_cells(const kl_set *set, size_t record) {
    if (!set->cells.count)
        return (kl_cells){0};
    bool last = record + 1 == set->records.count;
    size_t end = last ? set->cells.count : set->records.items[record + 1].first_cell;
    return (kl_cells){set->cells.items + set->records.items[record].first_cell,
                      set->cells.items + end};
}

/* Steps to the next value of `field` that is not empty. A record's values are
 *     for (kl_cells cells = kl_set_cells(set, record); kl_next_value(&cells, field, &value);) */
bool kl_next_value(kl_cells *cells, uint32_t field, klynge_text *value);

/* Stretches spans[field], which is empty before, from the field's first cell to its last. */
void kl_span_fields(kl_cells cells, kl_cells *spans);

/* The field of that name, if need be in another case; KL_NONE if there is none. */
uint32_t kl_set_find_field(const kl_set *set, klynge_text name);

/* Writes "a, b, c" for a message. */
void kl_set_list_fields(const kl_set *set, kl_buffer *list);

/* ---- Building ---- */

/* The field's number, old or new; KL_NONE after a failure. */
uint32_t kl_set_add_field(kl_set *set, klynge_text name, kl_place place, kl_error *error);
bool kl_set_copy_fields(kl_set *set, const kl_set *from, kl_error *error);
bool kl_set_add_record(kl_set *set, kl_place place, kl_error *error);

/* The same with a copy of the place's source. */
bool kl_set_add_record_anew(kl_set *set, kl_place place, bool is_page, kl_error *error);

/* Copies a value into the last record. */
bool kl_set_add_cell(kl_set *set, uint32_t field, klynge_text value, kl_error *error);

/* Adds a record whose only field is "text". */
bool kl_set_add_text(kl_set *set, klynge_text text, kl_place place, kl_error *error);

/* Threads read into parts of their own. Runs of records are then appended to the whole in the order
 * of the input, without their text, and at last the whole adopts each part, which frees it. */
bool kl_set_append(kl_set *whole, kl_set *part, size_t first, size_t end, kl_error *error);
bool kl_set_adopt(kl_set *whole, kl_set *part, kl_error *error);

/* Keeps the first `count` records. */
void kl_set_truncate(kl_set *set, size_t count);

/* Gives back the records and their text. Fields keep their numbers. */
void kl_set_empty(kl_set *set);

void kl_set_free(kl_set *set);
void kl_sets_free(kl_sets *sets);

#endif
