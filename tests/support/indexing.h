/* Short ways to make an index in a scratch folder and to search it. */
#ifndef TEST_INDEXING_H
#define TEST_INDEXING_H

#include "support/clustering.h"

typedef struct {
    char folder[256];
    char path[300]; /* of the index, which does not exist at first */
    klynge_context *context;
} scratch;

/* cmocka's setup and teardown; the state is a scratch. */
int make_scratch(void **state);
int remove_scratch(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, make_scratch, remove_scratch)

void remove_tree(const char *path);

klynge_writer *open_writer(const scratch *place);
klynge_index *open_index(const scratch *place);
klynge_change put_text(klynge_writer *writer, const char *id, const char *text);
void commit_and_free(klynge_writer *writer);

klynge_hits *search_ok(const scratch *place, klynge_index *index, const char *query,
                       klynge_search_options options);

/* The hits' ids in byte order with a space after each, or the message of a failure. Opens the index
 * afresh. Valid until the next call. */
const char *ids_found(const scratch *place, const char *query);

#endif
