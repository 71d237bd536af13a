/* Which fields of a set are clustered, and which name its records. */
#ifndef KL_FIELDS_H
#define KL_FIELDS_H

#include "input/survey.h"

typedef struct {
    kl_role *roles;          /* one for each field of the set */
    uint32_t id, url, title; /* fields, or KL_NONE */
    bool has_ids;     /* the records have ids or URLs of their own, or come from several files */
    bool needs_paths; /* only its path tells some record from those of other files */
} kl_fields;

/* `named` is the setting "fields", or NULL to find the text from the data, whatever the order of
 * the records. The field called `hidden`, if any, is never clustered. Free `fields` in any case. */
bool kl_choose_fields(const kl_set *set, const kl_setting *named, const char *hidden,
                      kl_fields *fields, kl_error *error);

/* The same by a survey of the records, of which `set` need only name the fields. */
bool kl_judge_fields(const kl_set *set, const kl_survey *survey, const kl_setting *named,
                     const char *hidden, kl_fields *fields, kl_error *error);
void kl_fields_free(kl_fields *fields);

/* Adds every record as a document. */
bool kl_add_records(klynge_context *context, const kl_set *set, const kl_fields *fields,
                    kl_error *error);

/* Its id, else its URL, else its path and row, which are written in `room`. */
klynge_text kl_record_id(const kl_set *set, const kl_fields *fields, size_t record,
                         kl_buffer *room);

/* The same in `arena`, which is left failed when out of memory. */
klynge_text kl_keep_record_id(const kl_set *set, const kl_fields *fields, size_t record,
                              kl_arena *arena);

/* The field's first value that is not empty, else "". `field` may be KL_NONE. */
klynge_text kl_record_value(const kl_set *set, size_t record, uint32_t field);

/* Its title, else its first text. */
klynge_text kl_record_title(const kl_set *set, const kl_fields *fields, size_t record);

#endif
