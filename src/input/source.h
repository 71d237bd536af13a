/* One file on its way into a set: what the readers of the formats share.
 *
 * reader.c and folder.c walk the sources, and formats.c picks a reader for each file: json/,
 * table/, office/, page/, carrot2_xml.c or pdf.c. Then fields.c and names.c find the text among the
 * fields.
 */
#ifndef KL_SOURCE_H
#define KL_SOURCE_H

#include "input/reader.h"
#include "input/stream.h"
#include "text/dictionary.h"

/* Takes the records of a set whenever they make a batch, after which the set is emptied. */
typedef struct {
    bool (*handle)(void *user, const kl_set *set, kl_error *error);
    void *user;
    size_t batch_count;
    bool failed;
} kl_outlet;

/* What one rank reads of one source: the lines, or a folder's files, that begin in a range of
 * bytes. */
typedef struct {
    size_t start, end;
    size_t size; /* of the whole source */
    size_t lines_before;
} kl_share;

typedef struct {
    const kl_reader *reader;
    const kl_share *shares;          /* one for each source, or NULL to read all */
    const kl_dictionary *dictionary; /* for the paragraph filter only */
    kl_outlet *outlet;               /* NULL to keep all records */
    kl_set *set;
    kl_sets *requests; /* NULL to read a request's documents into `set` too */
    bool in_folder;
    size_t skipped;
    const klynge_text *bytes; /* read in place of the file, whose path must then not be opened */
    kl_error *error;
    kl_stream stream;
} kl_source;

/* The most that is looked at to tell formats apart, and the least that a thread takes at once. */
enum { KL_SAMPLE_SIZE = 32 << 10, KL_BLOCK_SIZE = 128 << 10 };
enum { KL_BATCH_SIZE = 16 << 20 };

bool kl_read_sources(kl_source *source, char *const *paths, size_t count);

bool kl_is_folder(const char *path);

/* Opens `source->stream`, finds the format, reads all of it and closes the stream. */
bool kl_read_file(kl_source *source, const char *path);

/* The same for a share of a file of lines. */
bool kl_read_part_of_file(kl_source *source, const char *path, const kl_share *share);

/* Reads what is left of `source->stream`. */
typedef bool kl_format(kl_source *source);
kl_format kl_read_json_lines, kl_read_text_lines, kl_read_carrot2_xml, kl_read_pdf;

/* The first two steps of kl_read_file(). NULL after a failure; close the stream in any case. */
kl_format *kl_open_file(kl_source *source, const char *path);
kl_format *kl_format_of_json(kl_source *source);

/* `usual` is the separator that the file's name suggests: a comma or a tab. */
bool kl_read_csv(kl_source *source, char usual);

/* Is this the start of a table, rather than of lines of text? */
bool kl_has_columns(klynge_text sample, kl_error *error);

/* These two skip the files that cannot be read. */
bool kl_read_folder(kl_source *source, const char *path, const kl_share *share);
bool kl_read_named_pages(kl_source *source, char *const *paths, size_t count);

/* How much there is to read in a source, and a hash by which ranks tell that they see the same. */
typedef struct {
    size_t size, largest_file;
    uint64_t hash;
} kl_extent;

bool kl_measure_folder(const char *path, kl_extent *extent, kl_error *error);

/* "csv" of both "a.csv" and "a.csv.gz". */
klynge_text kl_extension_of(const char *path);
bool kl_is_page_name(const char *path);

/* Reports and counts something that is left out. False if the fault is a lack of memory. */
bool kl_skip(kl_source *source, const kl_error *fault);

/* Moves `request` to `source->requests`. */
bool kl_keep_request(kl_source *source, kl_set *request);

/* Called between records. */
bool kl_hand_on_if_full(kl_source *source);

bool kl_report_reading(const kl_reader *reader, double done);

/* The same, and fails the source if its reading is cancelled. */
bool kl_go_on_reading(const kl_source *source, double done);
int kl_reader_threads(const kl_reader *reader);

#endif
