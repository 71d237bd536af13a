#include "harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "cli/command.h"
#include "output/answer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz((klynge_text){(const char *)bytes, size});
    return 0;
}

void fail_requirement(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: it is not true that %s\n", file, line, condition);
    abort();
}

bool succeeded(klynge_status status, const char *message) {
    REQUIRE(status != KLYNGE_NO_MEMORY);
    REQUIRE(status == KLYNGE_OK || *message);
    return status == KLYNGE_OK;
}

bool call_succeeded(const klynge_context *context, klynge_status status) {
    return succeeded(status, klynge_message(context));
}

klynge_context *blank_context(void) {
    static klynge_context *context;
    context = context ? context : klynge_new();
    klynge_clear(context);
    klynge_reset(context);
    REQUIRE(klynge_set(context, "threads", "1") == KLYNGE_OK);
    return context;
}

void add_sample_documents(klynge_context *context) {
    static const char *const texts[] = {"solar panel prices fall", "cleaning a solar panel",
                                        "tea: green leaves",       "tea: green powder",
                                        "crème brûlée recipes",    "crème brûlée at home"};
    for (size_t i = 0; i < KL_COUNT(texts); i++)
        REQUIRE(klynge_add_text(context, texts[i], strlen(texts[i])) == KLYNGE_OK);
}

const char *take_address(klynge_text *input, kl_setting_list *arguments) {
    static char path[NAME_MAX];
    klynge_text line = kl_take_until(input, '\n');
    klynge_text name = kl_take_until(&line, '?');
    snprintf(path, sizeof path, "%.*s", (int)name.length, name.bytes);
    while (line.length) {
        klynge_text value = kl_take_until(&line, '&');
        klynge_text key = kl_take_until(&value, '=');
        kl_add_setting(arguments, key, value, (kl_place){0}, &(kl_error){0});
    }
    return path;
}

/* ---- Files ---- */

static char folder[PATH_MAX / 2];

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    static char path[PATH_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/klynge-fuzz-XXXXXX", parent ? parent : P_tmpdir);
        REQUIRE(mkdtemp(folder) && !atexit(remove_folder));
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *write_scratch(const char *name, klynge_text content) {
    const char *path = scratch_path(name);
    remove(path); /* ext4 syncs a file that is written over */
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    fwrite(content.bytes, 1, content.length, file);
    REQUIRE(!fclose(file));
    return path;
}

/* ---- Checks ---- */

static uint32_t count_characters(klynge_text text) {
    uint32_t count = 0;
    for (; text.length; count++)
        REQUIRE(kl_take_character(&text) >= 0);
    return count;
}

void require_utf8(klynge_text text) {
    count_characters(text);
}

static void check_clusters(const klynge_cluster *clusters, size_t count, size_t documents) {
    for (const klynge_cluster *cluster = clusters; count--; cluster++) {
        REQUIRE(cluster->label_count && cluster->size);
        for (size_t i = 0; i < cluster->size; i++)
            REQUIRE(cluster->documents[i] < documents && cluster->strengths[i] > 0 &&
                    cluster->strengths[i] <= 1);
        check_clusters(cluster->clusters, cluster->cluster_count, documents);
    }
}

void check_result(const klynge_result *result) {
    check_clusters(result->clusters, result->cluster_count, result->document_count);
}

static void write_answer(const kl_set *set, const kl_fields *fields) {
    static void (*const writers[])(kl_buffer *, const kl_answer *) = {kl_write_json, kl_write_csv,
                                                                      kl_write_text};
    uint32_t *all = malloc((set->records.count + 1) * sizeof *all);
    for (uint32_t i = 0; i < set->records.count; i++)
        all[i] = i;
    klynge_result result = {.unassigned = all,
                            .unassigned_count = set->records.count,
                            .document_count = set->records.count};
    for (size_t i = 0; i < KL_COUNT(writers); i++) {
        kl_buffer out = {0};
        writers[i](&out, &(kl_answer){&result, set, fields, .with_documents = true});
        require_utf8((klynge_text){out.items, out.count});
        kl_buffer_free(&out);
    }
    free(all);
}

void read_and_write(const char *name, const kl_setting_list *arguments, klynge_text content) {
    kl_reader reader = {.threads = 1};
    kl_error error = {0};
    kl_set set = {0};
    kl_fields fields = {0};
    bool read =
        kl_set_up_reader(arguments, &reader, &error) &&
        kl_read_bytes(&reader, name, content, &set, &error) &&
        kl_choose_fields(&set, kl_last_setting(arguments, "fields"), NULL, &fields, &error) &&
        kl_add_records(blank_context(), &set, &fields, &error);
    REQUIRE(read == succeeded(error.status, error.message));
    if (read)
        write_answer(&set, &fields);
    kl_fields_free(&fields);
    kl_set_free(&set);
}

static void check_hit(const klynge_hit *hit, uint32_t snippet_length) {
    uint32_t length = count_characters(hit->snippet);
    REQUIRE(length <= snippet_length);
    for (size_t i = 0; i < hit->highlight_count; i++) {
        klynge_span span = hit->highlights[i];
        REQUIRE(span.start < span.end && span.end <= length);
        REQUIRE(!i || hit->highlights[i - 1].end <= span.start);
    }
}

bool search_and_check(klynge_context *context, klynge_index *index, klynge_text query,
                      klynge_search_options options) {
    klynge_hits *hits = NULL;
    if (!call_succeeded(context, klynge_search(context, index, query, &options, &hits)))
        return false;
    REQUIRE(hits->count <= options.top && hits->count <= hits->total);
    for (size_t i = 0; i < hits->count; i++)
        check_hit(&hits->hits[i], options.snippet_length);
    klynge_hit_text text = options.ranking == KLYNGE_BM25 ? KLYNGE_SNIPPETS : KLYNGE_FULL_TEXT;
    bool used = call_succeeded(context, klynge_use_hits(context, hits, text));
    klynge_hits_free(hits);
    return used;
}
