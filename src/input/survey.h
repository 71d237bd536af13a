/* What the values of each field are like. Only sums are kept, so a survey is the same in whatever
 * order and in however many parts the records came. A zeroed survey is empty. */
#ifndef KL_SURVEY_H
#define KL_SURVEY_H

#include "input/names.h"
#include "input/set.h"

enum { KL_SKETCH_BITS = 1024 };

/* Of a field whose name says that it holds text or URLs, only the bytes are counted. */
typedef struct {
    size_t bytes, words;
    size_t looks[KL_LOOK_WORDS + 1];
    uint64_t sketch[KL_SKETCH_BITS / 64]; /* one bit for each value, by its hash */
    bool is_known_by_name, names_records;
} kl_profile;

typedef struct {
    KL_VECTOR(kl_profile) profiles; /* one for each field of the set */
    size_t record_count, cell_count;
    char *first_source;
    bool spans_files;  /* or holds a whole one: a row number does not tell which record is meant */
    bool has_nameless; /* a record without an id or URL */
} kl_survey;

/* Adds the records of a set whose fields keep their numbers from call to call. */
bool kl_survey_records(kl_survey *survey, const kl_set *set, kl_error *error);

/* Notes that some records came from `place`. */
bool kl_survey_place(kl_survey *survey, kl_place place, kl_error *error);

void kl_add_profile(kl_profile *sum, const kl_profile *part);
void kl_survey_free(kl_survey *survey);

/* Of the values that are not empty. */
bool kl_is_mostly(const kl_profile *field, kl_look look);
double kl_mean_words(const kl_profile *field);

/* Do a few short values recur? */
bool kl_is_category(const kl_profile *field);

#endif
