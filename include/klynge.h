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

/* Documents are numbered from 0 as they are added. A failed call adds nothing. */
klynge_status klynge_add(klynge_context *context, const klynge_field *fields, size_t count);

/* Adds a document whose only field is "text". */
klynge_status klynge_add_text(klynge_context *context, const char *text, size_t length);

/* Forgets the documents. Parameters and caches stay, which makes the next run faster. */
void klynge_clear(klynge_context *context);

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

#ifdef __cplusplus
}
#endif
#endif
