/* klynge index and klynge terms */
#include <unistd.h>

#include "console.h"
#include "index/write/sources.h"
#include "output/hits.h"

/* ---- klynge index ---- */

static bool delete_documents(const kl_call *call, klynge_writer *writer, size_t *total,
                             kl_error *error) {
    for (size_t i = 0; i < call->options.count; i++) {
        const kl_setting *option = &call->options.items[i];
        size_t deleted = 0;
        if (strcmp(option->name, "delete") != 0)
            continue;
        if (!kl_check_call(call, klynge_delete(writer, kl_text_of(option->value), &deleted), error))
            return false;
        if (!deleted)
            kl_note(&call->reader, "no document has the id \"%s\"", option->value);
        *total += deleted;
    }
    return true;
}

static bool update(const kl_call *call, char *const *sources, size_t count, kl_error *error) {
    klynge_writer *writer = NULL;
    klynge_changes changes = {{0}};
    size_t deleted = 0;
    bool done = kl_check_call(call, klynge_open_writer(call->context, call->arguments[0], &writer),
                              error) &&
                delete_documents(call, writer, &deleted, error) &&
                kl_put_sources(writer, &call->reader, sources, count,
                               kl_last_setting(&call->parameters, "fields"), &changes, error) &&
                kl_check_call(call, klynge_commit(writer, kl_option_value(call, "merge")), error);
    klynge_writer_free(writer);
    const size_t *of = changes.of;
    if (done && of[KLYNGE_ID_REPEATED])
        kl_note(&call->reader, "documents that repeat an id: %zu", of[KLYNGE_ID_REPEATED]);
    if (done)
        kl_note(&call->reader, "%s: %zu added, %zu replaced, %zu unchanged, %zu deleted",
                call->arguments[0], of[KLYNGE_ADDED] + of[KLYNGE_ID_REPEATED], of[KLYNGE_REPLACED],
                of[KLYNGE_UNCHANGED], deleted);
    return done;
}

/* Reads all of the index if `thoroughly`. */
static bool inspect(const kl_call *call, bool thoroughly, kl_error *error) {
    klynge_index *index = NULL;
    klynge_status status = klynge_open_index(call->context, call->arguments[0], &index);
    if (index && thoroughly)
        status = klynge_check_index(call->context, index);
    klynge_index_free(index);
    if (status == KLYNGE_OK && thoroughly)
        kl_note(&call->reader, "%s: no damage found", call->arguments[0]);
    return kl_check_call(call, status, error);
}

static bool run_index(const kl_call *call, kl_error *error) {
    char *const standard_input[] = {(char[]){"-"}};
    bool tidies = kl_option_value(call, "delete") || kl_option_value(call, "merge");
    bool checks = kl_option_value(call, "check");
    bool has_sources = call->argument_count > 1;
    if (!call->argument_count || (!has_sources && !tidies && !checks && isatty(STDIN_FILENO)))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "index needs DIR SOURCE...");
    if (!has_sources && !tidies)
        return checks ? inspect(call, true, error) : update(call, standard_input, 1, error);
    return (has_sources || inspect(call, false, error)) &&
           update(call, call->arguments + 1, call->argument_count - 1, error) &&
           (!checks || inspect(call, true, error));
}

static const kl_option index_options[] = {
    {"delete", "ID", "remove a document, before any are added (repeatable)"},
    {"merge", NULL, "rewrite the index as one segment, without the text of deleted documents"},
    {"check", NULL, "read all of the index against its checksums"},
    {0},
};

const kl_command kl_index_command = {
    .name = "index",
    .usage = "DIR SOURCE...",
    .summary = "Makes or updates a search index.",
    .options = index_options,
    .reads_documents = true,
    .sources_are_optional = true,
    .parameters = "language|threads",
    .prints_nothing = true,
    .run = run_index,
};

/* ---- klynge terms ---- */

static bool deliver_terms(const kl_call *call, klynge_terms terms, double top, kl_error *error) {
    kl_buffer out = {0};
    terms.count = KL_MIN(terms.count, (size_t)top);
    if (kl_option_value(call, "stop-list"))
        kl_write_stop_list(&out, &terms);
    else if (kl_option_is(call, "format", "json"))
        kl_write_terms_json(&out, &terms);
    else
        (kl_option_is(call, "format", "csv") ? kl_write_terms_csv : kl_write_terms_text)(&out,
                                                                                         &terms);
    bool delivered = kl_deliver(kl_option_value(call, "output"), &out, error);
    kl_buffer_free(&out);
    return delivered;
}

static bool run_terms(const kl_call *call, kl_error *error) {
    static const double usual_stop_share = 0.25;
    bool stop_list = kl_option_value(call, "stop-list");
    double top = UINT32_MAX;
    double share = stop_list && !kl_option_value(call, "top") ? usual_stop_share : 0;
    if (call->argument_count != 1)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "terms needs DIR, and nothing more");
    if (stop_list && kl_option_value(call, "format"))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--stop-list does not go with --format");
    klynge_index *index = NULL;
    klynge_terms *terms = NULL;
    bool done =
        kl_option_number(call, "top", (kl_option_range){.most = UINT32_MAX}, &top, error) &&
        kl_option_number(call, "share", (kl_option_range){.most = 1}, &share, error) &&
        kl_check_target(call, "output", error) &&
        kl_check_call(call, klynge_open_index(call->context, call->arguments[0], &index), error) &&
        kl_check_call(call, klynge_list_terms(call->context, index, share, &terms), error) &&
        deliver_terms(call, *terms, top, error);
    klynge_terms_free(terms);
    klynge_index_free(index);
    return done;
}

static const kl_option terms_options[] = {
    {"top", "N", "only the N most common words"},
    {"share", "NUMBER", "only words in more than this part of the documents"},
    {"stop-list", NULL, "the words alone, for --stop-words; --share 0.25 unless --top is given"},
    {"format", "text|json|csv", "how the list is written (default text)"},
    {0},
};

const kl_command kl_terms_command = {
    .name = "terms",
    .usage = "DIR",
    .summary = "Lists an index's words with document frequency and idf, or as a stop list.",
    .options = terms_options,
    .run = run_terms,
};
