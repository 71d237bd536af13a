/* Short ways to cluster texts and to state what should come out. */
#ifndef TEST_CLUSTERING_H
#define TEST_CLUSTERING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "base/common.h"
#include "cluster/context.h"

#define SET_A                                                                                      \
    "solar panel prices fall|cleaning a solar panel|solar panel roof mounts|"                      \
    "sourdough bread starter tips|baking sourdough bread overnight|"                               \
    "sourdough bread crust too hard|bicycle chain keeps slipping|oiling a bicycle chain|"          \
    "bicycle chain wear gauge"
#define SET_A_TOPICS "solar panel{0,1,2} sourdough bread{3,4,5} bicycle chain{6,7,8}"

enum { ALGORITHM_COUNT = 7 };
extern const char *const algorithms[ALGORITHM_COUNT];

/* `settings` is "name=value;name=value". In `texts`, '|' ends a document and '^' a value. */
klynge_context *context_with(const char *algorithm, const char *settings, const char *texts);
void set_all(klynge_context *context, const char *settings);
void add_all(klynge_context *context, const char *texts);
klynge_result *run_ok(klynge_context *context);
klynge_result *cluster_texts(const char *algorithm, const char *settings, const char *texts);

/* "label{0,1}[child{0}] label{2,3}", by first member and in lower case; without labels if
 * `labelled` is false. Valid until the next call. */
const char *outline(const klynge_result *result, bool labelled);

/* Expects an outline, with labels unless it begins with '{'. */
void expect_outline(const char *algorithm, const char *settings, const char *texts,
                    const char *expected);

/* A document's strength in a cluster; 0 for a non-member. */
float strength_in(const klynge_cluster *cluster, uint32_t document);

/* The first top-level cluster that holds the document, or NULL. */
const klynge_cluster *home_of(const klynge_result *result, uint32_t document);

/* Texts for add_all(). Document d is about topic d % topics: it has some of that topic's words and
 * its phrase, among words that all topics share. The caller frees the buffer. */
kl_buffer planted_texts(uint64_t seed, uint32_t documents, uint32_t topics);

/* Appends a pronounceable word that is different for each number, and a space. */
void put_made_up_word(kl_buffer *text, uint32_t number);

#endif
