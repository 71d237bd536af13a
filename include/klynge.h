/* klynge: sorts search results and document collections into named topics.
 *
 * Make a context, set parameters, add documents, run. The same documents give the same answer in
 * any order and on any number of threads. A context serves one thread at a time; contexts share
 * nothing mutable. The library never prints or exits, and borrows its inputs for one call only.
 */
#ifndef KLYNGE_H
#define KLYNGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KLYNGE_VERSION "0.1.0"

/* After any status but KLYNGE_OK, klynge_message() gives the cause, and the context still works. */
typedef enum {
    KLYNGE_OK,
    KLYNGE_BAD_INPUT,
    KLYNGE_BAD_PARAMETER,
    KLYNGE_TOO_LARGE,
    KLYNGE_NO_MEMORY,
    KLYNGE_IO_ERROR,
    KLYNGE_DAMAGED,
    KLYNGE_CANCELLED
} klynge_status;

/* UTF-8 that need not end in NUL. An invalid byte separates words. */
typedef struct {
    const char *bytes;
    size_t length;
} klynge_text;

/* ---- Context ---- */

typedef struct klynge_context klynge_context;

/* NULL when out of memory. */
klynge_context *klynge_new(void);
void klynge_free(klynge_context *context);

/* The cause of the last failure; valid until the next call on the context. */
const char *klynge_message(const klynge_context *context);

/* Called on the calling thread between the steps of a run; `done` goes from 0 to 1 within a stage.
 * Returning false ends the run with KLYNGE_CANCELLED. */
typedef bool (*klynge_progress)(void *user, const char *stage, double done);
void klynge_on_progress(klynge_context *context, klynge_progress progress, void *user);

/* Called on the calling thread for the labels that a run considers, where the ban parameters cannot
 * express a rule. Returning false rules the label out. */
typedef bool (*klynge_label_filter)(void *user, const char *label);
void klynge_on_label(klynge_context *context, klynge_label_filter filter, void *user);

/* ---- Parameters ---- */

typedef enum {
    KLYNGE_FLAG,    /* true or false */
    KLYNGE_INTEGER, /* from `least` to `most` */
    KLYNGE_REAL,    /* from `least` to `most` */
    KLYNGE_CHOICE,  /* one of `choices` */
    KLYNGE_STRING,
    KLYNGE_LIST /* each klynge_set() adds one entry */
} klynge_type;

typedef struct {
    const char *name; /* "stc.overlap" belongs to one algorithm, "depth" to all */
    klynge_type type;
    const char *initial; /* the default, as klynge_set() takes it */
    double least, most;
    const char *choices; /* separated by '|' */
    const char *meaning;
} klynge_parameter;

/* The parameter table, which never changes; NULL past its end. */
const klynge_parameter *klynge_parameter_at(size_t index);

/* NULL for an unknown name. Here and in klynge_set(), '_' may stand for '-' in a name. */
const klynge_parameter *klynge_parameter_named(const char *name);

/* Parameters apply to the next run, whether they are set before or after documents are added. */
klynge_status klynge_set(klynge_context *context, const char *name, const char *value);

/* Puts every parameter back to its default. */
void klynge_reset(klynge_context *context);

/* ---- Documents ---- */

/* One value of a document. No phrase spans two values, so a list is several fields of one name. */
typedef struct {
    klynge_text name;
    klynge_text value;
    bool is_url; /* its words help to group documents and never become labels */
} klynge_field;

/* Documents are numbered from 0 as they are added. HTML tags in a value are left out, and entities
 * read as their characters. A failed call adds nothing. */
klynge_status klynge_add(klynge_context *context, const klynge_field *fields, size_t count);

/* Adds a document whose only field is "text". */
klynge_status klynge_add_text(klynge_context *context, const char *text, size_t length);

/* Forgets the documents. Parameters and caches stay, which makes the next run faster. */
void klynge_clear(klynge_context *context);

/* ---- Web pages ---- */

typedef enum {
    KLYNGE_PAGE_MAIN,       /* without menus, footers, comments and notices */
    KLYNGE_PAGE_PARAGRAPHS, /* those of 40 words or more, of which 60% are English */
    KLYNGE_PAGE_FULL        /* all that is visible */
} klynge_page_text;

/* In `text`, an empty line sets paragraphs, headings and other blocks apart. */
typedef struct {
    klynge_text url, title, text;
} klynge_page;

/* Reads HTML in any character set. `content_type` is the server's header, or NULL. The page has no
 * URL, outlives its context, and is NULL after a failure. Its texts end in NUL. */
klynge_status klynge_extract(klynge_context *context, const char *html, size_t length,
                             const char *content_type, klynge_page_text choice, klynge_page **page);
void klynge_page_free(klynge_page *page);

/* Called on the calling thread, in the order of the input, with a page that lasts for the call.
 * Returning false ends the reading with KLYNGE_CANCELLED. */
typedef bool (*klynge_page_handler)(void *user, const klynge_page *page);

/* Reads an HTML file, a WARC file or a folder, on the context's threads and in level memory. A
 * file's URL is its path. A page that cannot be read comes with empty text. */
klynge_status klynge_extract_all(klynge_context *context, const char *path, klynge_page_text choice,
                                 klynge_page_handler handle, void *user);

/* ---- Results ---- */

typedef struct klynge_cluster {
    const char *const *labels; /* at least one, best first */
    size_t label_count;
    const char *const *words; /* the heaviest words of the centroid; k-means algorithms only */
    size_t word_count;
    double score;
    const uint32_t *documents; /* strongest first, those of sub-clusters included */
    const float *strengths;    /* one for each document, above 0 and at most 1 */
    size_t size;
    const struct klynge_cluster *clusters;
    size_t cluster_count;
} klynge_cluster;

/* A row of SciPy's linkage matrix: with n documents, row i makes node n + i. */
typedef struct {
    uint32_t left, right;
    double height;
    uint32_t size;
} klynge_merge;

/* Owns all that it points to, and outlives its context. */
typedef struct {
    const klynge_cluster *clusters; /* best first */
    size_t cluster_count;
    const uint32_t *unassigned; /* ascending */
    size_t unassigned_count;
    size_t document_count;
    const klynge_merge *merges; /* with the parameter agglomerative.dendrogram only */
    size_t merge_count;
} klynge_result;

/* Clusters all documents added so far. More can be added afterwards: the next run gives what a
 * fresh context would. `*result` is NULL after a failure. */
klynge_status klynge_run(klynge_context *context, klynge_result **result);
void klynge_result_free(klynge_result *result);

/* ---- The term-document matrix ---- */

typedef struct {
    const char *text; /* the shortest of the forms that share a stem, case-folded */
    uint32_t documents;
    double idf; /* ln((1 + all documents) / documents); 0 for a stop word */
} klynge_word;

/* Owns all that it points to, and outlives its context. */
typedef struct {
    const klynge_word *words; /* those of the rows in byte order, then the stop words */
    size_t word_count, row_count, document_count;

    /* Compressed columns: document d has the cells from column_starts[d] up to the next start, by
     * ascending row. A column has length 1, or no cells. */
    const uint32_t *column_starts, *rows;
    const float *values;

    /* In the same way, each document's words in their order, stop words included. */
    const uint32_t *sequence_starts, *sequence;
} klynge_matrix;

/* Of all documents added so far, without their URLs, and weighted as the parameter kmeans.weighting
 * says. `*matrix` is NULL after a failure. */
klynge_status klynge_export(klynge_context *context, klynge_matrix **matrix);
void klynge_matrix_free(klynge_matrix *matrix);

/* ---- Models ---- */

/* Saved clusters, in which new documents can be placed. Contexts may share one. */
typedef struct klynge_model klynge_model;

/* `result` is that of the context's last run, with its documents and parameters unchanged since.
 * The file is replaced whole or not at all. */
klynge_status klynge_save_model(klynge_context *context, const klynge_result *result,
                                const char *path);
klynge_status klynge_load_model(klynge_context *context, const char *path, klynge_model **model);
void klynge_model_free(klynge_model *model);

/* Places the context's documents in the model's clusters, and leaves out those that get none. Text
 * is read as it was for the model; of the context's parameters, assign-all and threads apply. */
klynge_status klynge_assign(klynge_context *context, const klynge_model *model,
                            klynge_result **result);

/* ---- Searching an index ---- */

/* A folder of documents, open for reading. Any number of threads may search one index at once, each
 * with a context of its own, and each search sees the newest commit. */
typedef struct klynge_index klynge_index;

klynge_status klynge_open_index(klynge_context *context, const char *path, klynge_index **index);
void klynge_index_free(klynge_index *index);

/* From `start` up to but not including `end`. */
typedef struct {
    uint32_t start, end;
} klynge_span;

typedef enum { KLYNGE_BM25, KLYNGE_COSINE } klynge_ranking;

typedef struct {
    uint32_t top;            /* the most hits */
    uint32_t snippet_length; /* in code points; 0 for no snippets */
    klynge_ranking ranking;
    bool any_word; /* one of the words is enough */
} klynge_search_options;

#define KLYNGE_SEARCH_DEFAULTS                                                                     \
    { 500, 320, KLYNGE_BM25, false }

typedef struct {
    klynge_text id, url, title;    /* the last two may be empty */
    klynge_text snippet;           /* one line of plain, valid UTF-8 */
    const klynge_span *highlights; /* code points of the snippet; ascending and apart */
    size_t highlight_count;
    double score;
} klynge_hit;

/* Keeps alive all that it points to, and outlives its context and its index. */
typedef struct {
    const klynge_hit *hits; /* best first */
    size_t count;
    size_t total; /* documents that match */
} klynge_hits;

/* The query holds words, "phrases", OR, NOT and brackets; one with nothing to look for is
 * KLYNGE_BAD_INPUT. The parameters stemmer, wordnet-synonyms and language say which forms of a word
 * match. `options` may be NULL for the defaults. `*hits` is NULL after a failure. */
klynge_status klynge_search(klynge_context *context, klynge_index *index, klynge_text query,
                            const klynge_search_options *options, klynge_hits **hits);
void klynge_hits_free(klynge_hits *hits);

typedef enum {
    KLYNGE_SNIPPETS,
    KLYNGE_PARAGRAPHS, /* those of 40 words or more, of which 60% are in the dictionary */
    KLYNGE_MAIN_TEXT,  /* all that was searched */
    KLYNGE_FULL_TEXT
} klynge_hit_text;

/* Makes the hits the context's documents, with the fields "title", "text" and "url", and the words
 * searched for its parameter "query". klynge_run() then clusters them. */
klynge_status klynge_use_hits(klynge_context *context, const klynge_hits *hits,
                              klynge_hit_text text);

typedef struct {
    klynge_text word; /* case-folded, not stemmed */
    uint32_t documents;
    double idf; /* ln((1 + all documents) / documents) */
} klynge_term;

typedef struct {
    const klynge_term *terms; /* the most common first, then in byte order */
    size_t count;
    size_t document_count;
} klynge_terms;

/* The words that are in more than `share` of the documents; 0 lists all. */
klynge_status klynge_list_terms(klynge_context *context, klynge_index *index, double share,
                                klynge_terms **terms);
void klynge_terms_free(klynge_terms *terms);

/* Reads all of the index against its checksums. A search checks only what it reads. */
klynge_status klynge_check_index(klynge_context *context, klynge_index *index);

/* ---- Writing an index ---- */

/* Nothing that a writer does shows before its commit, or survives without it. It reports through
 * its context, which must outlive it. */
typedef struct klynge_writer klynge_writer;

/* Makes the index if `path` is absent or an empty folder. Refuses any other folder that is not an
 * index, and an index that has a writer. The parameter language, unless auto, becomes the index's.
 */
klynge_status klynge_open_writer(klynge_context *context, const char *path, klynge_writer **writer);
void klynge_writer_free(klynge_writer *writer);

typedef struct {
    klynge_text id;           /* not empty */
    klynge_text url, title;   /* may be empty */
    klynge_text text;         /* an empty line ends a paragraph, and no phrase spans two */
    const klynge_span *links; /* bytes of `text` that are link text; ascending and apart */
    size_t link_count;
    klynge_text rest; /* kept but not searched, such as the menus around a page's main text */
} klynge_document;

typedef enum {
    KLYNGE_ADDED,
    KLYNGE_REPLACED,
    KLYNGE_UNCHANGED,
    KLYNGE_ID_REPEATED /* another text has come with this id since the last commit; both are kept */
} klynge_change;

/* Adds a document in place of the committed ones with its id. `change` may be NULL. A document that
 * is refused as KLYNGE_BAD_INPUT or KLYNGE_TOO_LARGE changes nothing; after any other failure the
 * writer can only be freed. */
klynge_status klynge_put(klynge_writer *writer, const klynge_document *document,
                         klynge_change *change);

typedef struct {
    size_t of[KLYNGE_ID_REPEATED + 1]; /* documents, by klynge_change */
} klynge_changes;

/* Puts every document of a file or folder, read as `klynge index` reads it. Of a web page, the text
 * that is not `searched` is kept as its rest. `counts` may be NULL. */
klynge_status klynge_put_all(klynge_writer *writer, const char *path, klynge_page_text searched,
                             klynge_changes *counts);

/* `deleted`, which may be NULL, gets the number of documents that had the id. */
klynge_status klynge_delete(klynge_writer *writer, klynge_text id, size_t *deleted);

/* Makes all changes durable and visible at once. Small segments are merged on the way; with
 * `merge_all` all are, which also takes the text of deleted documents off the disk. */
klynge_status klynge_commit(klynge_writer *writer, bool merge_all);

#ifdef __cplusplus
}
#endif
#endif
