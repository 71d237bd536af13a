/* An index under faults: the writer is killed, the disk fills or memory runs out at each call in
 * turn, and each byte of the files is changed. */
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/utf8.h"
#include "index/write/writer.h"
#include "support/indexing.h"

typedef enum { KILL, FULL_DISK, NO_MEMORY } fault;

static fault planned;
static long until_fault = -1;

static bool is_due(bool allocating) {
    return allocating == (planned == NO_MEMORY) && until_fault >= 0 && until_fault-- == 0;
}

static int strike(void) {
    if (planned == KILL)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

/* The linker sends the library's calls here, and names these functions. */
#define WRAP(type, name, parameters, arguments, allocating, instead)                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return is_due(allocating) ? (instead) : __real_##name arguments;                           \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses) */
WRAP(void *, malloc, (size_t size), (size), true, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), true, NULL)
WRAP(void *, realloc, (void *memory, size_t size), (memory, size), true, NULL)
WRAP(ssize_t, write, (int file, const void *bytes, size_t size), (file, bytes, size), false,
     (__real_write(file, bytes, size / 2), strike()))
WRAP(int, fsync, (int file), (file), false, strike())
WRAP(int, rename, (const char *from, const char *to), (from, to), false, strike())
WRAP(int, unlinkat, (int folder, const char *name, int flags), (folder, name, flags), false,
     planned == KILL ? strike() : __real_unlinkat(folder, name, flags))
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- Faults while writing ---- */

static const char before[] = "0 1 2 ";
static const char after[] = "0 3 4 5 6 ";
static const char query[] = "\"old oak\" OR trees -felled";

static void make_old_index(const scratch *place) {
    klynge_writer *writer = open_writer(place);
    put_text(writer, "0", "an old oak");
    put_text(writer, "1", "one tree");
    put_text(writer, "2", "two trees");
    commit_and_free(writer);
}

/* Adds, replaces, deletes, writes several segments and merges them. */
static klynge_status update(const scratch *place) {
    static const char *const documents[][2] = {{"0", "an old oak"}, {"1", "a felled tree"},
                                               {"3", "tree three"}, {"4", "tree four"},
                                               {"5", "tree five"},  {"6", "tree six"}};
    klynge_writer *writer = NULL;
    klynge_status status = klynge_open_writer(place->context, place->path, &writer);
    if (status != KLYNGE_OK)
        return status;
    writer->most_memory = 800;
    for (size_t i = 0; i < KL_COUNT(documents) && status == KLYNGE_OK; i++)
        status = klynge_put(writer,
                            &(klynge_document){.id = kl_text_of(documents[i][0]),
                                               .text = kl_text_of(documents[i][1])},
                            NULL);
    if (status == KLYNGE_OK) {
        klynge_delete(writer, kl_text_of("2"), NULL);
        status = klynge_commit(writer, true);
    }
    klynge_writer_free(writer);
    return status;
}

static int count_files(const scratch *place) {
    DIR *listing = opendir(place->path);
    int count = 0;
    for (const struct dirent *file; listing && (file = readdir(listing));)
        count += file->d_name[0] != '.';
    if (listing)
        closedir(listing);
    return count;
}

/* Returns whether the fault struck. */
static bool update_with_fault(const scratch *place, long call) {
    pid_t child = planned == KILL ? fork() : 0;
    if (child) {
        int outcome = 0;
        assert_int_equal(waitpid(child, &outcome, 0), child);
        assert_true(!outcome || WTERMSIG(outcome) == SIGKILL);
        return outcome;
    }
    until_fault = call;
    klynge_status status = update(place);
    if (planned == KILL)
        _exit((int)status);
    bool struck = until_fault < 0;
    until_fault = -1;
    if (status == KLYNGE_OK)
        assert_string_equal(ids_found(place, query), after);
    else
        assert_int_equal(status, planned == FULL_DISK ? KLYNGE_IO_ERROR : KLYNGE_NO_MEMORY);
    assert_in_range(count_files(place), 0, 2);
    return struck;
}

static void fail_each_call(const scratch *place, fault kind, bool exists) {
    planned = kind;
    long call = 0;
    for (bool struck = true; struck; call++) {
        remove_tree(place->path);
        if (exists)
            make_old_index(place);
        struck = update_with_fault(place, call);
        const char *found = ids_found(place, query);
        bool unchanged = exists ? !strcmp(found, before) : !*found || strstr(found, "not an index");
        if (!unchanged)
            assert_string_equal(found, after);
        assert_int_equal(update(place), KLYNGE_OK);
        assert_string_equal(ids_found(place, query), after);
        assert_int_equal(count_files(place), 2);
    }
    assert_true(call > 15);
}

static void a_kill_leaves_the_last_commit(void **state) {
    fail_each_call(*state, KILL, true);
    fail_each_call(*state, KILL, false);
}

static void a_full_disk_leaves_the_last_commit(void **state) {
    fail_each_call(*state, FULL_DISK, true);
    fail_each_call(*state, FULL_DISK, false);
}

static void a_writer_without_memory_leaves_the_last_commit(void **state) {
    fail_each_call(*state, NO_MEMORY, true);
}

/* ---- Faults while reading ---- */

/* Everything that reads an index. */
static klynge_status read_all(const scratch *place) {
    klynge_context *context = klynge_new();
    klynge_index *index = NULL;
    klynge_hits *hits = NULL;
    klynge_terms *terms = NULL;
    klynge_search_options options = {2, 12, KLYNGE_COSINE, false};
    klynge_status status =
        context ? klynge_open_index(context, place->path, &index) : KLYNGE_NO_MEMORY;
    for (int round = 0; round < 2 && !status; round++) {
        status = klynge_search(context, index, kl_text_of(query), round ? &options : NULL, &hits);
        for (size_t i = 0; hits && i < hits->count; i++)
            for (klynge_text rest = hits->hits[i].snippet; rest.length;)
                assert_true(kl_take_character(&rest) >= 0);
        status = status
                     ? status
                     : klynge_use_hits(context, hits, round ? KLYNGE_FULL_TEXT : KLYNGE_SNIPPETS);
        status = status ? status : klynge_set(context, "stemmer", "none");
        klynge_hits_free(hits);
    }
    status = status ? status : klynge_list_terms(context, index, 0, &terms);
    klynge_terms_free(terms);
    klynge_index_free(index);
    klynge_free(context);
    return status;
}

static void a_search_without_memory_says_so(void **state) {
    make_old_index(*state);
    planned = NO_MEMORY;
    for (long call = 0, struck = true; struck; call++) {
        until_fault = call;
        klynge_status status = read_all(*state);
        struck = until_fault < 0;
        until_fault = -1;
        assert_int_equal(status, struck ? KLYNGE_NO_MEMORY : KLYNGE_OK);
    }
}

typedef struct {
    uint8_t *bytes;
    size_t size;
} mapped;

static mapped map_file(const scratch *place, const char *name) {
    char path[2 * sizeof place->path];
    snprintf(path, sizeof path, "%s/%s", place->path, name);
    FILE *file = fopen(path, "r+");
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    mapped map = {mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0), size};
    fclose(file);
    return map;
}

static void any_changed_byte_is_reported(void **state) {
    static const char *const names[] = {KL_COMMIT_NAME, "000001.segment"};
    make_old_index(*state);
    for (size_t i = 0; i < KL_COUNT(names); i++) {
        mapped file = map_file(*state, names[i]);
        for (size_t at = 0; at < file.size; at++) {
            file.bytes[at] ^= 1U << at % 8;
            assert_non_null(strstr(ids_found(*state, query), "the index is damaged"));
            file.bytes[at] ^= 1U << at % 8;
        }
        munmap(file.bytes, file.size);
    }
}

/* With the checksum made right again, only the bounds checks stand in the way. */
static void forged_bytes_are_never_followed_out_of_bounds(void **state) {
    static const uint8_t changes[] = {1, 2, 8, 0x40, 0x80, 0xFF};
    make_old_index(*state);
    mapped commit = map_file(*state, KL_COMMIT_NAME);
    mapped file = map_file(*state, "000001.segment");
    const kl_segment_entry *entry = (const void *)(commit.bytes + sizeof(kl_commit_head));
    assert_true(entry->size <= KL_PAGE_SIZE);
    size_t refused = 0;
    for (size_t at = 0; at < entry->size; at++) {
        for (size_t i = 0; i < KL_COUNT(changes); i++) {
            file.bytes[at] ^= changes[i];
            uint32_t checksum = kl_page_checksum(file.bytes, entry->size, entry->salt, 0);
            memcpy(file.bytes + entry->size, &checksum, sizeof checksum);
            klynge_status status = read_all(*state);
            assert_true(status == KLYNGE_OK || status == KLYNGE_DAMAGED);
            refused += status == KLYNGE_DAMAGED;
            file.bytes[at] ^= changes[i];
        }
    }
    assert_in_range(refused, entry->size, entry->size * (KL_COUNT(changes) - 1));
    munmap(commit.bytes, commit.size);
    munmap(file.bytes, file.size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_kill_leaves_the_last_commit),
        SCRATCH_TEST(a_full_disk_leaves_the_last_commit),
        SCRATCH_TEST(a_writer_without_memory_leaves_the_last_commit),
        SCRATCH_TEST(a_search_without_memory_says_so),
        SCRATCH_TEST(any_changed_byte_is_reported),
        SCRATCH_TEST(forged_bytes_are_never_followed_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
