/* Queries as people type them, ids, and searching while a writer works. */
#include <pthread.h>
#include <stdio.h>

#include "support/indexing.h"

static void put_examples(const scratch *place) {
    klynge_writer *writer = open_writer(place);
    put_text(writer, "a", "C++ templates, and os.path.join in an e-mail");
    put_text(writer, "b", "C pointers or the path to Portland, OR");
    put_text(writer, "c", "C# and F(x): don't use --force\n\ntemplates");
    put_text(writer, "d", "如何清洗太阳能电池");
    commit_and_free(writer);
}

static void whatever_is_typed_is_a_query(void **state) {
    static const char *const cases[][2] = {
        {"C++", "a "},
        {"c", "b "},
        {"C#", "c "},
        {"path", "a b "},
        {"os.path", "a "},
        {"path.os", ""},
        {"e-mail", "a "},
        {"don’t", "c "},
        {"--force", "c "},
        {"f(x)", "c "},
        {"template", "a c "},
        {"\"template\"", ""},
        {"\"force templates\"", ""},
        {"\"path to", "b "},
        {"“path to”", "b "},
        {"path\"", "a b "},
        {"path - to", "b "},
        {"path -to", "a "},
        {"path NOT to", "a "},
        {"path -\"to portland\"", "a "},
        {"OR", "b "},
        {"Portland OR", "b "},
        {"OR path", "b "},
        {"AND", "a c "},
        {"NOT", ""},
        {"path or templates", ""},
        {"path to OR force", "b c "},
        {"path (to OR force)", "b "},
        {"((path", "a b "},
        {"path) to)", "b "},
        {"path () ?!", "a b "},
        {"path \xFF", "a b "},
        {"force OR NOT templates", "b c d "},
        {"电池清洗", "d "},
        {"\"电池清洗\"", ""},
        {"\"太阳能电池\"", "d "},
        {"", "the query has no words"},
        {"\"", "the query has no words"},
        {"( - * )", "the query has no words"},
        {"-path", "the query only excludes words; add one to look for"},
    };
    put_examples(*state);
    for (size_t i = 0; i < KL_COUNT(cases); i++)
        if (strcmp(ids_found(*state, cases[i][0]), cases[i][1]))
            fail_msg("%s finds '%s'", cases[i][0], ids_found(*state, cases[i][0]));
}

static void random_typing_gets_hits_or_a_message(void **state) {
    static const char *const keys[] = {"\"",   "(",    ")",     "-",      " ",      " ",
                                       " OR ", "NOT ", " AND ", "c",      "+",      "path",
                                       "电",   "\xE2", "'",     "\u3164", "\u00AD", "#"};
    const scratch *place = *state;
    put_examples(place);
    klynge_index *index = open_index(place);
    for (uint64_t round = 0, seed = 0; round < 5000; round++) {
        kl_buffer query = {0};
        for (uint32_t left = kl_random(&seed, 12); left--;)
            kl_put_string(&query, keys[kl_random(&seed, KL_COUNT(keys))]);
        klynge_hits *hits = NULL;
        klynge_search_options options = {3, 9, KLYNGE_BM25, round % 2};
        klynge_status status = klynge_search(
            place->context, index, (klynge_text){query.items, query.count}, &options, &hits);
        assert_int_equal(status, hits ? KLYNGE_OK : KLYNGE_BAD_INPUT);
        klynge_hits_free(hits);
        kl_buffer_free(&query);
    }
    klynge_index_free(index);
}

static void expect_for_repeated(void **state, const char *piece, int times, const char *expected) {
    kl_buffer query = {0};
    while (times--)
        kl_put_string(&query, piece);
    kl_put_string(&query, "path");
    assert_string_equal(ids_found(*state, query.items), expected);
    kl_buffer_free(&query);
}

static void a_query_has_limits(void **state) {
    put_examples(*state);
    expect_for_repeated(state, "path ", 1023, "a b ");
    expect_for_repeated(state, "path ", 1024, "the query has more than 1024 words");
    expect_for_repeated(state, "(", 32, "a b ");
    expect_for_repeated(state, "NOT ", 34, "the query nests more than 32 deep");
    expect_for_repeated(state, " ", 1 << 16, "the query is longer than 64 KiB");
}

static bool refuse(void *user, const char *stage, double done) {
    (void)user, (void)stage, (void)done;
    return false;
}

static void a_search_can_be_cancelled(void **state) {
    const scratch *place = *state;
    put_examples(place);
    klynge_on_progress(place->context, refuse, NULL);
    assert_string_equal(ids_found(place, "path"), "the search was cancelled");
}

static void ids_replace_repeat_and_delete(void **state) {
    const scratch *place = *state;
    klynge_writer *writer = open_writer(place);
    assert_int_equal(put_text(writer, "x", "oak"), KLYNGE_ADDED);
    assert_int_equal(put_text(writer, "x", "oak"), KLYNGE_UNCHANGED);
    assert_int_equal(put_text(writer, "x", "elm"), KLYNGE_ID_REPEATED);
    assert_string_equal(ids_found(place, "oak"), "");
    assert_int_equal(klynge_commit(writer, false), KLYNGE_OK);
    assert_string_equal(ids_found(place, "oak OR elm"), "x x ");

    assert_int_equal(put_text(writer, "x", "elm"), KLYNGE_UNCHANGED);
    assert_int_equal(put_text(writer, "x", "oak"), KLYNGE_ID_REPEATED);
    assert_int_equal(klynge_commit(writer, false), KLYNGE_OK);
    assert_string_equal(ids_found(place, "oak OR elm"), "x x ");

    size_t deleted = 0;
    assert_int_equal(put_text(writer, "x", "ash"), KLYNGE_REPLACED);
    assert_int_equal(klynge_delete(writer, kl_text_of("x"), &deleted), KLYNGE_OK);
    assert_int_equal(deleted, 1);
    assert_int_equal(put_text(writer, "x", "ash"), KLYNGE_ADDED);
    klynge_document bad = {.id = kl_text_of("y"), .links = &(klynge_span){0, 1}, .link_count = 1};
    assert_int_equal(klynge_put(writer, &bad, NULL), KLYNGE_BAD_INPUT);
    assert_int_equal(klynge_put(writer, &(klynge_document){0}, NULL), KLYNGE_BAD_INPUT);
    commit_and_free(writer);
    assert_string_equal(ids_found(place, "oak OR elm"), "");
    assert_string_equal(ids_found(place, "ash"), "x ");
}

static void a_second_writer_is_refused(void **state) {
    const scratch *place = *state;
    klynge_writer *first = open_writer(place);
    klynge_writer *second = NULL;
    put_text(first, "x", "oak");
    assert_int_equal(klynge_open_writer(place->context, place->path, &second), KLYNGE_IO_ERROR);
    assert_non_null(strstr(klynge_message(place->context), "another writer"));
    commit_and_free(first);
    commit_and_free(open_writer(place));
    assert_string_equal(ids_found(place, "oak"), "x ");
}

static void a_file_is_put_and_its_hits_are_clustered(void **state) {
    const scratch *place = *state;
    char path[sizeof place->path];
    snprintf(path, sizeof path, "%s/lines.txt", place->folder);
    FILE *file = fopen(path, "w");
    for (const char *at = SET_A; *at; at++)
        fputs(*at == '|' ? " notes\n" : (char[]){*at, '\0'}, file);
    fputs(" notes\n", file);
    fclose(file);
    klynge_writer *writer = open_writer(place);
    klynge_changes changes;
    assert_int_equal(klynge_put_all(writer, path, KLYNGE_PAGE_MAIN, &changes), KLYNGE_OK);
    assert_int_equal(changes.of[KLYNGE_ADDED], 9);
    commit_and_free(writer);

    klynge_index *index = open_index(place);
    klynge_hits *hits =
        search_ok(place, index, "notes", (klynge_search_options)KLYNGE_SEARCH_DEFAULTS);
    klynge_index_free(index);
    remove_tree(place->path); /* the hits keep what they need */
    assert_int_equal(klynge_use_hits(place->context, hits, KLYNGE_FULL_TEXT), KLYNGE_OK);
    klynge_result *result = run_ok(place->context);
    assert_int_equal(result->cluster_count, 3);
    assert_int_equal(result->unassigned_count, 0);
    klynge_result_free(result);
    klynge_hits_free(hits);
}

enum { COMMITS = 40, READERS = 3 };

/* Commit n holds n documents with "oak", and exactly one with "tally". Returns NULL on a fault. */
static void *keep_searching(void *index) {
    klynge_context *context = klynge_new();
    bool sound = true;
    for (size_t seen = 0, round = 0; sound && seen < COMMITS + 1; round++) {
        klynge_hits *hits = NULL;
        klynge_search_options options = {500, 20, round % 2 ? KLYNGE_COSINE : KLYNGE_BM25, false};
        klynge_set(context, "stemmer", round % 3 ? "snowball" : "none");
        sound = !klynge_search(context, index, kl_text_of("oak OR tally"), &options, &hits) &&
                hits->total >= seen;
        seen = sound ? hits->total : 0;
        char expected[32];
        snprintf(expected, sizeof expected, "tally %zu", seen - 1);
        size_t tallies = 0;
        for (size_t i = 0; i < seen; i++)
            tallies += kl_text_equal(hits->hits[i].snippet, kl_text_of(expected));
        sound &= tallies == 1;
        klynge_hits_free(hits);
    }
    klynge_free(context);
    return sound ? index : NULL;
}

static void searches_see_whole_commits(void **state) {
    const scratch *place = *state;
    klynge_writer *writer = open_writer(place);
    put_text(writer, "tally", "tally 0");
    assert_int_equal(klynge_commit(writer, false), KLYNGE_OK);
    klynge_index *index = open_index(place);
    pthread_t readers[READERS];
    for (int i = 0; i < READERS; i++)
        assert_int_equal(pthread_create(&readers[i], NULL, keep_searching, index), 0);
    for (int n = 1; n <= COMMITS; n++) {
        char text[32];
        snprintf(text, sizeof text, "tally %d", n);
        put_text(writer, "tally", text);
        put_text(writer, text, "oak");
        assert_int_equal(klynge_commit(writer, n % 10 == 0), KLYNGE_OK);
    }
    for (int i = 0; i < READERS; i++) {
        void *outcome = NULL;
        pthread_join(readers[i], &outcome);
        assert_non_null(outcome);
    }
    klynge_writer_free(writer);
    klynge_index_free(index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(whatever_is_typed_is_a_query),
        SCRATCH_TEST(random_typing_gets_hits_or_a_message),
        SCRATCH_TEST(a_query_has_limits),
        SCRATCH_TEST(a_search_can_be_cancelled),
        SCRATCH_TEST(ids_replace_repeat_and_delete),
        SCRATCH_TEST(a_second_writer_is_refused),
        SCRATCH_TEST(a_file_is_put_and_its_hits_are_clustered),
        SCRATCH_TEST(searches_see_whole_commits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
