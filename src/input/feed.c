#include "input/feed.h"

#include <stdlib.h>

#include "input/own_fields.h"
#include "input/shown.h"
#include "input/source.h"

typedef struct {
    const kl_setting *named;
    kl_feed_handler handle;
    void *user;
    KL_VECTOR(kl_role) roles; /* as each field had it in the first batch that showed its values */
    kl_arena arena;
} feeder;

static void free_feeder(feeder *self) {
    kl_arena_free(&self->arena);
    free(self->roles.items);
}

static bool keep_roles(feeder *self, const kl_set *set, kl_fields *fields) {
    while (self->roles.count < kl_strings_count(&set->fields))
        if (!KL_PUSH(&self->roles, KL_ROLE_UNKNOWN))
            return false;
    if (!self->roles.items)
        return true; /* without fields there are no cells */
    for (const kl_set_cell *cell = set->cells.items, *end = cell + set->cells.count; cell != end;
         cell++) {
        kl_role *kept = &self->roles.items[cell->field];
        if (*kept != KL_ROLE_UNKNOWN)
            fields->roles[cell->field] = *kept;
        else if (cell->length)
            *kept = fields->roles[cell->field];
    }
    return true;
}

/* The title goes on being the very value of its field. */
static void leave_out_markup(const kl_record *record, kl_fed_document *document,
                             kl_fed_field *values, kl_arena *arena) {
    kl_buffer room = {0};
    for (size_t i = 0; i < document->field_count; i++) {
        klynge_text *value = &values[i].value.text;
        klynge_text shown =
            values[i].role == KL_ROLE_TEXT ? kl_shown_text(record, *value, &room) : *value;
        if (shown.bytes == value->bytes)
            continue;
        shown.bytes = kl_arena_string(arena, shown.bytes, shown.length);
        if (document->title.bytes == value->bytes)
            document->title = shown;
        *value = shown;
    }
    arena->failed |= room.failed;
    kl_buffer_free(&room);
}

static kl_fed_document *describe(const kl_set *set, const kl_fields *fields, kl_arena *arena) {
    kl_fed_document *documents = KL_NEW(arena, kl_fed_document, set->records.count);
    kl_fed_field *values = KL_NEW(arena, kl_fed_field, set->cells.count);
    for (size_t i = 0; !arena->failed && i < set->cells.count; i++) {
        const kl_set_cell *cell = &set->cells.items[i];
        values[i] = (kl_fed_field){kl_strings_get(&set->fields, cell->field),
                                   {.text = kl_cell_text(cell)},
                                   fields->roles[cell->field]};
    }
    for (size_t i = 0; !arena->failed && i < set->records.count; i++) {
        const kl_record *record = &set->records.items[i];
        kl_cells cells = kl_set_cells(set, i);
        size_t count = (size_t)(cells.end - cells.at);
        kl_fields own = kl_own_fields(set, fields, i);
        if (record->page)
            values[record->first_cell + count - 1].value = *record->page;
        documents[i] = (kl_fed_document){
            .id = kl_keep_record_id(set, &own, i, arena),
            .url = kl_record_value(set, i, own.url),
            .title = kl_record_value(set, i, own.title),
            .fields = values + record->first_cell,
            .field_count = count,
            .place = record->place,
        };
        leave_out_markup(record, &documents[i], values + record->first_cell, arena);
    }
    return arena->failed ? NULL : documents;
}

static bool feed_batch(void *user, const kl_set *set, kl_error *error) {
    feeder *self = user;
    kl_fields fields;
    bool fed = kl_choose_fields(set, self->named, NULL, &fields, error);
    if (fed) {
        const kl_fed_document *documents =
            keep_roles(self, set, &fields) ? describe(set, &fields, &self->arena) : NULL;
        fed = documents ? self->handle(self->user, documents, set->records.count, error)
                        : kl_fail_memory(error);
    }
    kl_fields_free(&fields);
    kl_arena_reset(&self->arena);
    return fed;
}

static bool feed(kl_reader reader, kl_purpose purpose, char *const *paths, size_t count,
                 feeder self, kl_error *error) {
    reader.purpose = purpose;
    kl_set set = {0};
    kl_outlet outlet = {.handle = feed_batch, .user = &self};
    kl_source source = {.reader = &reader, .set = &set, .outlet = &outlet, .error = error};
    bool fed = kl_read_sources(&source, paths, count) &&
               (!set.records.count || feed_batch(&self, &set, error));
    kl_set_free(&set);
    free_feeder(&self);
    return fed;
}

bool kl_feed_documents(const kl_reader *reader, char *const *paths, size_t count,
                       const kl_setting *named, kl_feed_handler handle, void *user,
                       kl_error *error) {
    feeder self = {.named = named, .handle = handle, .user = user};
    return feed(*reader, KL_FOR_INDEXING, paths, count, self, error);
}

bool kl_feed_extracts(const kl_reader *reader, char *const *paths, size_t count,
                      const kl_setting *named, kl_feed_handler handle, void *user,
                      kl_error *error) {
    feeder self = {.named = named, .handle = handle, .user = user};
    return feed(*reader, KL_FOR_EXTRACTING, paths, count, self, error);
}

bool kl_feed_set(const kl_set *set, const kl_setting *named, kl_feed_handler handle, void *user,
                 kl_error *error) {
    feeder self = {.named = named, .handle = handle, .user = user};
    bool fed = !set->records.count || feed_batch(&self, set, error);
    free_feeder(&self);
    return fed;
}

klynge_page kl_page_of(const kl_fed_document *document, kl_buffer *room) {
    room->count = 0;
    kl_put(room, "", 0);
    for (size_t i = 0; i < document->field_count; i++) {
        klynge_text value = document->fields[i].value.text;
        if (document->fields[i].role != KL_ROLE_TEXT || value.bytes == document->title.bytes)
            continue;
        kl_put_string(room, room->count && value.length ? "\n\n" : "");
        kl_put(room, value.bytes, value.length);
    }
    return (klynge_page){document->url.length ? document->url : document->id, document->title,
                         (klynge_text){room->items, room->count}};
}
