/* Files, folders and standard input to sets of records. */
#ifndef KL_READER_H
#define KL_READER_H

#include "input/set.h"

typedef enum { KL_SPLIT_USUAL, KL_SPLIT_LINES, KL_SPLIT_FILES } kl_split;
typedef enum { KL_HEADER_FOUND, KL_HEADER_PRESENT, KL_HEADER_ABSENT } kl_header;

/* An index gets whole pages with their marks. An extract gets empty ones for those that fail. */
typedef enum { KL_FOR_CLUSTERING, KL_FOR_INDEXING, KL_FOR_EXTRACTING } kl_purpose;

/* A zeroed reader finds everything from the data, in silence. */
typedef struct {
    kl_split split;
    const char *charset;
    char separator; /* of a table */
    kl_header header;
    klynge_page_text text;
    kl_purpose purpose;
    int threads; /* 0 for all */
    size_t
        most_size; /* of the records of WARC or JSON Lines, whose pages may be packed; 0 for any */

    /* Both are called on the calling thread, and may be NULL. `progress` can cancel the reading of
     * WARC and JSON Lines only. */
    void (*note)(void *user, const char *message);
    klynge_progress progress;
    void *user;
} kl_reader;

__attribute__((format(printf, 2, 3))) void kl_note(const kl_reader *reader, const char *format,
                                                   ...);

/* Records keep pointers to `paths`. Free what these fill after a failure too. */

/* Reads all sources into one set, with the settings of any requests among them. */
bool kl_read_set(const kl_reader *reader, char *const *paths, size_t count, kl_set *set,
                 kl_error *error);

/* Reads `bytes` as a file called `name` would be read, but for gzip. No file is opened. */
bool kl_read_bytes(const kl_reader *reader, const char *name, klynge_text bytes, kl_set *set,
                   kl_error *error);

/* Makes one set of each request, and a last one of the other documents if there are any. */
bool kl_read_sets(const kl_reader *reader, char *const *paths, size_t count, kl_sets *sets,
                  kl_error *error);

/* Hands over each line as a request, before the next is read. Ends when `handle` fails. */
typedef bool (*kl_request_handler)(void *user, const kl_set *request, kl_error *error);
bool kl_read_batch(const kl_reader *reader, const char *path, kl_request_handler handle, void *user,
                   kl_error *error);

/* Adds the members of a JSON object, as for a request's "parameters". */
bool kl_read_parameters(const char *path, kl_setting_list *settings, kl_error *error);

/* Adds each line as an entry of the list `name`; blank lines and # comments aside. */
bool kl_read_list(const char *path, const char *name, kl_setting_list *settings, kl_error *error);

#endif
