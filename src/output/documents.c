#include <stdlib.h>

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

static void put_roles(kl_buffer *out, const kl_set *set, const kl_fields *fields) {
    kl_put_string(out, ",\"fields\":{");
    put_role(out, set, "id", fields->id);
    put_role(out, set, "url", fields->url);
    put_role(out, set, "title", fields->title);
    kl_put_string(out, "\"text\":");
    put_names(out, set, fields->roles);
    kl_put_string(out, ",\"all\":");
    put_names(out, set, NULL);
    kl_put_string(out, "}");
}

/* `first` is the field's first value, and `rest` holds any others, which make it a list. */
static void put_values(kl_buffer *out, klynge_text first, kl_cells *rest, uint32_t field) {
    klynge_text value;
    bool list = kl_next_value(rest, field, &value);
    kl_put(out, "[", list);
    kl_put_json_string(out, first);
    for (bool more = list; more; more = kl_next_value(rest, field, &value)) {
        kl_put_string(out, ",");
        kl_put_json_string(out, value);
    }
    kl_put(out, "]", list);
}

static void put_document(kl_buffer *out, const kl_set *set, size_t record, kl_cells *spans) {
    kl_cells cells = kl_set_cells(set, record);
    kl_span_fields(cells, spans);
    kl_put_string(out, "{");
    for (size_t count = 0; cells.at != cells.end; cells.at++) {
        uint32_t field = cells.at->field;
        klynge_text first;
        if (!kl_next_value(&spans[field], field, &first))
            continue;
        kl_put(out, ",", count++ > 0);
        put_name(out, set, field);
        kl_put_string(out, ":");
        put_values(out, first, &spans[field], field);
    }
    kl_put_string(out, "}");
}

void kl_put_documents(kl_buffer *out, const kl_answer *answer) {
    const kl_set *set = answer->set;
    if (answer->query) {
        kl_put_string(out, ",\"query\":");
        kl_put_json_string(out, kl_text_of(answer->query));
    }
    if (answer->hits) /* they are the documents */
        return;
    kl_cells *spans = calloc(kl_strings_count(&set->fields) + 1, sizeof *spans);
    out->failed |= !spans;
    put_roles(out, set, answer->fields);
    kl_put_string(out, ",\"documents\":[");
    for (size_t record = 0; spans && record < set->records.count; record++) {
        kl_put(out, ",", record > 0);
        put_document(out, set, record, spans);
    }
    kl_put_string(out, "]");
    free(spans);
}
