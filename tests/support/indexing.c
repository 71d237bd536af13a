#include "support/indexing.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "index/store/segment.h"

int make_scratch(void **state) {
    scratch *place = *state = calloc(1, sizeof *place);
    const char *parent = getenv("TMPDIR");
    snprintf(place->folder, sizeof place->folder, "%s/klynge-XXXXXX", parent ? parent : P_tmpdir);
    assert_non_null(mkdtemp(place->folder));
    snprintf(place->path, sizeof place->path, "%s/index", place->folder);
    place->context = klynge_new();
    return 0;
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_tree(const char *path) {
    nftw(path, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

int remove_scratch(void **state) {
    scratch *place = *state;
    remove_tree(place->folder);
    klynge_free(place->context);
    free(place);
    return 0;
}

klynge_writer *open_writer(const scratch *place) {
    klynge_writer *writer = NULL;
    klynge_open_writer(place->context, place->path, &writer);
    assert_string_equal(klynge_message(place->context), "");
    return writer;
}

klynge_index *open_index(const scratch *place) {
    klynge_index *index = NULL;
    klynge_open_index(place->context, place->path, &index);
    assert_string_equal(klynge_message(place->context), "");
    return index;
}

klynge_change put_text(klynge_writer *writer, const char *id, const char *text) {
    klynge_change change = KLYNGE_ADDED;
    klynge_document document = {.id = kl_text_of(id), .text = kl_text_of(text)};
    assert_int_equal(klynge_put(writer, &document, &change), KLYNGE_OK);
    return change;
}

void commit_and_free(klynge_writer *writer) {
    assert_int_equal(klynge_commit(writer, false), KLYNGE_OK);
    klynge_writer_free(writer);
}

klynge_hits *search_ok(const scratch *place, klynge_index *index, const char *query,
                       klynge_search_options options) {
    klynge_hits *hits = NULL;
    klynge_search(place->context, index, kl_text_of(query), &options, &hits);
    assert_string_equal(klynge_message(place->context), "");
    return hits;
}

static int by_id(const void *a, const void *b) {
    return kl_compare_words(((const klynge_hit *)a)->id, ((const klynge_hit *)b)->id);
}

const char *ids_found(const scratch *place, const char *query) {
    static char listed[4096];
    klynge_hit sorted[500];
    klynge_index *index = NULL;
    klynge_hits *hits = NULL;
    if (klynge_open_index(place->context, place->path, &index) == KLYNGE_OK)
        klynge_search(place->context, index, kl_text_of(query), NULL, &hits);
    klynge_index_free(index);
    if (!hits)
        return klynge_message(place->context);
    memcpy(sorted, hits->hits, hits->count * sizeof *sorted);
    qsort(sorted, hits->count, sizeof *sorted, by_id);
    kl_buffer ids = {0};
    for (size_t i = 0; i < hits->count; i++)
        kl_put_format(&ids, "%.*s ", (int)sorted[i].id.length, sorted[i].id.bytes);
    snprintf(listed, sizeof listed, "%s", ids.count ? ids.items : "");
    kl_buffer_free(&ids);
    klynge_hits_free(hits);
    return listed;
}
