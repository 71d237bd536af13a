/* A result, written for people or for programs. Writers append, and leave `out->failed` to check.
 */
#ifndef KL_ANSWER_H
#define KL_ANSWER_H

#include "input/fields.h"

/* Where other ranks hold the records, a writer sees some at a time. This fills the answer's set
 * with those from `first` on, and may send off what `out` holds. False after a failure. */
typedef bool (*kl_turn_window)(void *user, size_t first, kl_buffer *out);

typedef struct {
    const klynge_result *result;
    const kl_set *set;
    const kl_fields *fields;
    bool timed;
    double ms;
    bool with_documents;     /* in JSON, as they were read: all that the page needs */
    const char *query;       /* goes with the documents; may be NULL */
    const klynge_hits *hits; /* of a search, one for each record; else NULL */

    kl_turn_window turn; /* for JSON and CSV; NULL if `set` has all records */
    void *user;
    const uint32_t *shown; /* for text: NULL, or `set` has only the records of kl_list_shown() */
} kl_answer;

/* Calls `put` with each document, and its record in the answer's set. */
void kl_put_each_record(kl_buffer *out, const kl_answer *answer,
                        void (*put)(void *user, size_t document, size_t record), void *user);

/* The documents whose titles kl_write_text() may show, in ascending order. */
uint32_t *kl_list_shown(const klynge_result *result, size_t *count, kl_arena *arena);

/* A tree of labels and sizes, with a few titles under each leaf. */
void kl_write_text(kl_buffer *out, const kl_answer *answer);

/* One line. */
void kl_write_json(kl_buffer *out, const kl_answer *answer);

/* The members "query", "fields", "documents" and "plain" of that line, each after a comma. */
void kl_put_documents(kl_buffer *out, const kl_answer *answer);

/* The records in their order, with their topics in added columns. */
void kl_write_csv(kl_buffer *out, const kl_answer *answer);

/* The browser view with the answer and its documents inside. Fails if no browser could open it. */
bool kl_write_html(kl_buffer *out, const kl_answer *answer, kl_error *error);

/* The merges, one a line, as numpy.loadtxt() reads SciPy's linkage matrix. */
void kl_write_linkage(kl_buffer *out, const klynge_result *result);

#endif
