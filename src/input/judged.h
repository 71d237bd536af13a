/* Sets of documents with their true topics, and saved answers to hold against them. */
#ifndef KL_JUDGED_H
#define KL_JUDGED_H

#include "input/fields.h"
#include "input/reader.h"
#include "quality/score.h"

/* Where the truth comes from: exactly one of `field` and `phrases`. */
typedef struct {
    const char *field;
    const char *phrases;             /* a file, one a line */
    const kl_setting_list *settings; /* stronger than those of a request */
} kl_truth_source;

typedef struct {
    kl_sets sets;
    kl_truth *truths; /* one for each set; without topics where no document is judged */
} kl_judged_sets;

/* Fails unless some document has a topic. Free `judged` after a failure too. */
bool kl_read_judged(const kl_reader *reader, char *const *paths, size_t count,
                    const kl_truth_source *source, kl_judged_sets *judged, kl_error *error);
void kl_judged_sets_free(kl_judged_sets *judged);

/* The setting that holds for a set: the source's, else the request's own, else NULL. */
const kl_setting *kl_setting_for(const kl_truth_source *source, const kl_set *set,
                                 const char *name);

/* Of each top-level cluster, the first label and the documents, those of sub-clusters included. */
typedef struct {
    const klynge_cluster *clusters;
    size_t count;
    double ms; /* NaN if the answer was not timed */
} kl_saved_answer;

/* Reads one answer for each set, in their order. NULL after a failure. */
kl_saved_answer *kl_read_answers(const char *path, const kl_sets *sets, kl_arena *arena,
                                 kl_error *error);

#endif
