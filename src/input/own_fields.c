#include "input/own_fields.h"

static bool is_of_kind(const kl_set *set, const kl_role *roles, uint32_t field, kl_role kind) {
    if (roles[field] != kind)
        return false;
    klynge_text name = kl_strings_get(&set->fields, field);
    /* "user.url" is not the record's own. */
    return !strchr(name.bytes, '.') && (kind != KL_ROLE_TEXT || kl_is_title_name(name));
}

static uint32_t own_field(const kl_set *set, const kl_role *roles, size_t record, uint32_t usual,
                          kl_role kind) {
    if (usual == KL_NONE || kl_record_value(set, record, usual).length)
        return usual;
    for (kl_cells cells = kl_set_cells(set, record); cells.at != cells.end; cells.at++)
        if (cells.at->length && is_of_kind(set, roles, cells.at->field, kind))
            return cells.at->field;
    return usual;
}

kl_fields kl_own_fields(const kl_set *set, const kl_fields *usual, size_t record) {
    kl_fields own = *usual;
    own.id = own_field(set, own.roles, record, own.id, KL_ROLE_ID);
    own.url = own_field(set, own.roles, record, own.url, KL_ROLE_URL);
    own.title = own_field(set, own.roles, record, own.title, KL_ROLE_TEXT);
    return own;
}
