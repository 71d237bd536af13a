#include "input/feed.h"

#include "input/fields.h"

static klynge_text first_value(const kl_set *set, size_t record, uint32_t field) {
    klynge_text value = {"", 0};
    kl_cells cells = kl_set_cells(set, record);
    kl_next_value(&cells, field, &value);
    return value;
}

static kl_fed_document *describe(const kl_set *set, const kl_fields *fields, kl_arena *arena) {
    kl_fed_document *documents = KL_NEW(arena, kl_fed_document, set->records.count);
    kl_fed_field *values = KL_NEW(arena, kl_fed_field, set->cells.count);
    kl_buffer room = {0};
    for (size_t i = 0; !arena->failed && i < set->cells.count; i++) {
        const kl_set_cell *cell = &set->cells.items[i];
        values[i] = (kl_fed_field){kl_strings_get(&set->fields, cell->field),
                                   {.text = kl_cell_text(cell)},
                                   fields->roles[cell->field]};
    }
    for (size_t i = 0; !arena->failed && i < set->records.count; i++) {
        klynge_text id = kl_record_id(set, fields, i, &room);
        kl_cells cells = kl_set_cells(set, i);
        documents[i] = (kl_fed_document){
            .id = {kl_arena_string(arena, id.bytes, id.length), id.length},
            .url = first_value(set, i, fields->url),
            .title = first_value(set, i, fields->title),
            .fields = values + set->records.items[i].first_cell,
            .field_count = (size_t)(cells.end - cells.at),
            .place = set->records.items[i].place,
        };
    }
    bool failed = arena->failed || room.failed;
    kl_buffer_free(&room);
    return failed ? NULL : documents;
}

bool kl_feed_documents(const kl_reader *reader, char *const *paths, size_t count,
                       const kl_setting *named, kl_feed_handler handle, void *user,
                       kl_error *error) {
    kl_set set = {0};
    kl_fields fields = {0};
    kl_arena arena = {0};
    bool fed = kl_read_set(reader, paths, count, &set, error) &&
               kl_choose_fields(&set, named, NULL, &fields, error);
    if (fed && set.records.count) {
        const kl_fed_document *documents = describe(&set, &fields, &arena);
        fed = documents ? handle(user, documents, set.records.count, error) : kl_fail_memory(error);
    }
    kl_arena_free(&arena);
    kl_fields_free(&fields);
    kl_set_free(&set);
    return fed;
}
