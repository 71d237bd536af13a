/* Every document of any sources, a few megabytes at a time, so that memory stays level. */
#ifndef KL_FEED_H
#define KL_FEED_H

#include "input/names.h"
#include "input/page/marks.h"
#include "input/reader.h"

/* A page has the fields "url" (from a WARC record), "title" and "text": all its text, with runs. */
typedef struct {
    klynge_text name;
    kl_marked_text value; /* ends in NUL */
    kl_role role;         /* never KL_ROLE_UNKNOWN */
} kl_fed_field;

typedef struct {
    klynge_text id;             /* its id field, else its URL, else its path and row */
    klynge_text url;            /* empty if it has none */
    klynge_text title;          /* its title field; empty if it has none */
    const kl_fed_field *fields; /* all of them, those above included */
    size_t field_count;
    kl_place place;
} kl_fed_document;

/* Called on the calling thread, outside any parallel region, with the next documents in the order
 * of the input. They last for the call only. Failing ends the reading. */
typedef bool (*kl_feed_handler)(void *user, const kl_fed_document *documents, size_t count,
                                kl_error *error);

/* `named` is the setting "fields", or NULL to find the text fields from the first documents that
 * have them. */
bool kl_feed_documents(const kl_reader *reader, char *const *paths, size_t count,
                       const kl_setting *named, kl_feed_handler handle, void *user,
                       kl_error *error);

/* The same, but a page has only the text that the reader asks for, and no runs. One that cannot be
 * read comes without text. */
bool kl_feed_extracts(const kl_reader *reader, char *const *paths, size_t count,
                      const kl_setting *named, kl_feed_handler handle, void *user, kl_error *error);

/* The records of a set that is in memory already, as one batch. */
bool kl_feed_set(const kl_set *set, const kl_setting *named, kl_feed_handler handle, void *user,
                 kl_error *error);

/* The text fields but the title are joined in `room`, and the id stands in for a missing URL. */
klynge_page kl_page_of(const kl_fed_document *document, kl_buffer *room);

#endif
