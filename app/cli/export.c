/* klynge export */
#include <limits.h>
#include <stdio.h>

#include "console.h"
#include "index/request.h"
#include "input/own_fields.h"
#include "output/matrix.h"

static const kl_export_file *files_of(const kl_call *call) {
    if (kl_option_is(call, "format", "words"))
        return kl_word_list_files;
    return kl_option_is(call, "format", "mtx") ? kl_market_files : kl_ccs_files;
}

/* NULL for standard output. */
static const char *prefix_of(const kl_call *call) {
    return kl_option_is(call, "output", "-") ? NULL : kl_option_value(call, "output");
}

static const char *path_of(const kl_call *call, const kl_export_file *file, char path[PATH_MAX]) {
    if (!prefix_of(call))
        return NULL;
    snprintf(path, PATH_MAX, "%s%s", prefix_of(call), file->suffix);
    return path;
}

static bool check_targets(const kl_call *call, kl_error *error) {
    if (!prefix_of(call) && files_of(call) == kl_ccs_files)
        return kl_fail(error, KLYNGE_BAD_PARAMETER,
                       "ccs is several files, and needs --output PREFIX");
    char path[PATH_MAX];
    for (const kl_export_file *file = files_of(call); file->suffix; file++)
        if (!kl_check_target_path(call, "output", path_of(call, file, path), error))
            return false;
    return true;
}

/* Standard output gets the first file only. */
static bool write_files(const kl_call *call, const klynge_hit *documents, kl_error *error) {
    klynge_matrix *matrix = NULL;
    bool done = kl_check_call(call, klynge_export(call->context, &matrix), error);
    char path[PATH_MAX];
    for (const kl_export_file *file = files_of(call); done && file->suffix; file++) {
        kl_buffer out = {0};
        file->write(&out, &(kl_export){matrix, documents});
        done = kl_deliver(path_of(call, file, path), &out, error);
        kl_buffer_free(&out);
        if (!prefix_of(call))
            break;
    }
    klynge_matrix_free(matrix);
    return done;
}

static const klynge_hit *name_records(const kl_set *set, const kl_fields *fields, kl_arena *arena) {
    klynge_hit *documents = KL_NEW(arena, klynge_hit, set->records.count);
    for (size_t i = 0; documents && i < set->records.count; i++) {
        kl_fields own = kl_own_fields(set, fields, i);
        documents[i] = (klynge_hit){.id = kl_keep_record_id(set, fields, i, arena),
                                    .url = kl_record_value(set, i, own.url),
                                    .title = kl_record_value(set, i, own.title)};
    }
    return documents;
}

/* Options outrank a request. */
static bool set_parameters(const kl_call *call, const kl_set *set, kl_error *error) {
    klynge_reset(call->context);
    return kl_apply_settings(&set->settings, call->context, error) &&
           kl_apply_settings(&call->parameters, call->context, error);
}

static bool export_sources(const kl_call *call, kl_error *error) {
    kl_set set = {0};
    kl_fields fields = {0};
    kl_arena arena = {0};
    bool done = kl_read_set(&call->reader, call->arguments, call->argument_count, &set, error) &&
                set_parameters(call, &set, error);
    const kl_setting *named = kl_last_setting(&call->parameters, "fields");
    done = done &&
           kl_choose_fields(&set, named ? named : kl_last_setting(&set.settings, "fields"), NULL,
                            &fields, error) &&
           kl_add_records(call->context, &set, &fields, error);
    if (done) {
        const klynge_hit *documents = name_records(&set, &fields, &arena);
        done = arena.failed ? kl_fail_memory(error) : write_files(call, documents, error);
    }
    kl_arena_free(&arena);
    kl_fields_free(&fields);
    kl_set_free(&set);
    return done;
}

static bool read_request(const kl_call *call, kl_search_request *request, kl_error *error) {
    kl_setting_list settings = {0};
    bool read = true;
    for (size_t i = 0; read && i < call->options.count; i++) {
        const kl_setting *option = &call->options.items[i];
        if (kl_name_among(kl_text_of(option->name), KL_SEARCH_SETTINGS))
            read = kl_add_setting(&settings, kl_text_of(option->name), kl_text_of(option->value),
                                  option->place, error);
    }
    read = read && kl_apply_search_settings(&settings, request, call->context, error);
    kl_setting_list_free(&settings);
    return read;
}

static bool export_hits(const kl_call *call, const char *folder, kl_error *error) {
    if (call->argument_count != 1 || !strcmp(call->arguments[0], "-"))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "export --index DIR needs one QUERY");
    klynge_context *context = call->context;
    klynge_text query = kl_text_of(call->arguments[0]);
    kl_search_request request = KL_SEARCH_REQUEST_DEFAULTS;
    klynge_index *index = NULL;
    klynge_hits *hits = NULL;
    bool done =
        read_request(call, &request, error) &&
        kl_check_call(call, klynge_open_index(context, folder, &index), error) &&
        kl_check_call(call, klynge_search(context, index, query, &request.options, &hits), error) &&
        kl_check_call(call, klynge_use_hits(context, hits, request.text), error) &&
        write_files(call, hits->hits, error);
    klynge_hits_free(hits);
    klynge_index_free(index);
    return done;
}

static bool run_export(const kl_call *call, kl_error *error) {
    const char *folder = kl_option_value(call, "index");
    if (!folder && kl_option_value(call, "top"))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--top needs --index");
    return check_targets(call, error) &&
           (folder ? export_hits(call, folder, error) : export_sources(call, error));
}

static const kl_option options[] = {
    {"format", "ccs|mtx|words", "compressed columns, Matrix Market or word lists (default ccs)"},
    {"index", "DIR", "export the hits of a query, given in place of the sources"},
    {"top", "N", "the most hits (default 500)"},
    {0},
};

const kl_command kl_export_command = {
    .name = "export",
    .usage = "SOURCE... --output PREFIX",
    .summary = "Writes the term-document matrix for other programs.",
    .options = options,
    .reads_documents = true,
    .run = run_export,
};
