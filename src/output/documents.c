/* The documents and the roles of their fields, which the page needs beside an answer. */
#include <stdlib.h>

#include "input/own_fields.h"
#include "input/shown.h"
#include "output/answer.h"
#include "output/escape.h"

static void put_name(kl_buffer *out, const kl_set *set, uint32_t field) {
    kl_put_json_string(out, kl_strings_get(&set->fields, field));
}

static void put_role(kl_buffer *out, const kl_set *set, const char *role, uint32_t field) {
    if (field == KL_NONE)
        return;
    kl_put_format(out, "\"%s\":", role);
    put_name(out, set, field);
    kl_put_string(out, ",");
}

/* With `roles`, only those of the text. */
static void put_names(kl_buffer *out, const kl_set *set, const kl_role *roles) {
    kl_put_string(out, "[");
    for (uint32_t field = 0, count = 0; field < kl_strings_count(&set->fields); field++) {
        if (roles && roles[field] != KL_ROLE_TEXT)
            continue;
        kl_put(out, ",", count++ > 0);
        put_name(out, set, field);
    }
    kl_put_string(out, "]");
}

static void put_naming_roles(kl_buffer *out, const kl_set *set, const kl_fields *fields) {
    put_role(out, set, "id", fields->id);
    put_role(out, set, "url", fields->url);
    put_role(out, set, "title", fields->title);
}

static void put_own_roles(kl_buffer *out, const kl_set *set, const kl_fields *fields) {
    size_t count = 0;
    for (size_t record = 0; record < set->records.count; record++) {
        kl_fields own = kl_own_fields(set, fields, record);
        if (own.id == fields->id && own.url == fields->url && own.title == fields->title)
            continue;
        kl_put_format(out, "%s\"%zu\":{", count++ ? "," : ",\"own\":{", record);
        put_naming_roles(out, set, &own);
        out->count -= !out->failed; /* the last comma */
        kl_put_string(out, "}");
    }
    kl_put(out, "}", count > 0);
}

static void put_roles(kl_buffer *out, const kl_set *set, const kl_fields *fields) {
    kl_put_string(out, ",\"fields\":{");
    put_naming_roles(out, set, fields);
    kl_put_string(out, "\"text\":");
    put_names(out, set, fields->roles);
    kl_put_string(out, ",\"all\":");
    put_names(out, set, NULL);
    put_own_roles(out, set, fields);
    kl_put_string(out, fields->needs_paths ? ",\"paths\":true" : "");
    kl_put_string(out, "}");
}

typedef struct {
    kl_buffer *out;
    const kl_set *set;
    const kl_role *roles;
    kl_cells *spans;
    bool plain; /* only the text fields, without their markup */
    kl_buffer room;
} writer;

static void put_value(writer *self, size_t record, klynge_text value) {
    if (self->plain)
        value = kl_shown_text(&self->set->records.items[record], value, &self->room);
    kl_put_json_string(self->out, value);
}

/* `first` is the field's first value, and its span holds any others, which make it a list. */
static void put_values(writer *self, size_t record, uint32_t field, klynge_text first) {
    klynge_text value;
    bool list = kl_next_value(&self->spans[field], field, &value);
    kl_put(self->out, "[", list);
    put_value(self, record, first);
    for (bool more = list; more; more = kl_next_value(&self->spans[field], field, &value)) {
        kl_put_string(self->out, ",");
        put_value(self, record, value);
    }
    kl_put(self->out, "]", list);
}

static void put_document(writer *self, size_t record) {
    kl_cells cells = kl_set_cells(self->set, record);
    kl_span_fields(cells, self->spans);
    kl_put_string(self->out, "{");
    for (size_t count = 0; cells.at != cells.end; cells.at++) {
        uint32_t field = cells.at->field;
        klynge_text first;
        if (self->plain && self->roles[field] != KL_ROLE_TEXT)
            self->spans[field] = (kl_cells){0};
        if (!kl_next_value(&self->spans[field], field, &first))
            continue;
        kl_put(self->out, ",", count++ > 0);
        put_name(self->out, self->set, field);
        kl_put_string(self->out, ":");
        put_values(self, record, field, first);
    }
    kl_put_string(self->out, "}");
}

static bool has_markup(writer *self, size_t record) {
    const kl_record *own = &self->set->records.items[record];
    for (kl_cells cells = kl_set_cells(self->set, record); cells.at != cells.end; cells.at++)
        if (self->roles[cells.at->field] == KL_ROLE_TEXT &&
            kl_shown_text(own, kl_cell_text(cells.at), &self->room).bytes != cells.at->bytes)
            return true;
    return false;
}

static void put_plain_texts(writer *self) {
    size_t count = 0;
    self->plain = true;
    for (size_t record = 0; record < self->set->records.count; record++) {
        if (!has_markup(self, record))
            continue;
        kl_put_format(self->out, "%s\"%zu\":", count++ ? "," : ",\"plain\":{", record);
        put_document(self, record);
    }
    kl_put(self->out, "}", count > 0);
}

static void put_all(writer *self) {
    kl_put_string(self->out, ",\"documents\":[");
    for (size_t record = 0; record < self->set->records.count; record++) {
        kl_put(self->out, ",", record > 0);
        put_document(self, record);
    }
    kl_put_string(self->out, "]");
}

void kl_put_documents(kl_buffer *out, const kl_answer *answer) {
    const kl_set *set = answer->set;
    if (answer->query) {
        kl_put_string(out, ",\"query\":");
        kl_put_json_string(out, kl_text_of(answer->query));
    }
    if (answer->hits) /* they are the documents */
        return;
    writer self = {.out = out,
                   .set = set,
                   .roles = answer->fields->roles,
                   .spans = calloc(kl_strings_count(&set->fields) + 1, sizeof(kl_cells))};
    put_roles(out, set, answer->fields);
    if (self.spans) {
        put_all(&self);
        put_plain_texts(&self);
    }
    out->failed |= !self.spans || self.room.failed;
    kl_buffer_free(&self.room);
    free(self.spans);
}
