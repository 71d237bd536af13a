#include "cluster/context.h"

#include <omp.h>
#include <stdlib.h>

/* A larger cache would cost a small request more than it saves. */
enum { MOST_CACHED_FORMS = 1 << 17 };

klynge_context *klynge_new(void) {
    klynge_context *context = calloc(1, sizeof *context);
    if (!context)
        return NULL;
    kl_settings_reset(&context->settings);
    context->documents.forms = context->notes.forms = &context->lexicon.forms;
    return context;
}

void klynge_free(klynge_context *context) {
    if (!context)
        return;
    kl_settings_reset(&context->settings);
    kl_documents_free(&context->documents);
    kl_documents_free(&context->notes);
    kl_lexicon_free(&context->lexicon);
    kl_dictionary_free(context->dictionary);
    kl_arena_free(&context->scratch);
    kl_arena_free(&context->kept);
    free(context);
}

const char *klynge_message(const klynge_context *context) {
    return context->error.message;
}

void klynge_on_progress(klynge_context *context, klynge_progress progress, void *user) {
    context->progress = progress;
    context->user = user;
}

void klynge_on_label(klynge_context *context, klynge_label_filter filter, void *user) {
    context->filter = (kl_label_filter){filter, user};
}

klynge_status klynge_set(klynge_context *context, const char *name, const char *value) {
    kl_error_clear(&context->error);
    kl_settings_set(&context->settings, name, value, &context->error);
    return context->error.status;
}

void klynge_reset(klynge_context *context) {
    kl_settings_reset(&context->settings);
}

/* Unless asked for, threads wait for enough text to repay the milliseconds of starting them. */
static int threads_of(const klynge_context *context) {
    enum { LEAST_TOKENS = 100000, BYTES_A_TOKEN = 5 };
    const kl_documents *documents = &context->documents;
    size_t tokens = documents->tokens.count + documents->waiting_text.count / BYTES_A_TOKEN;
    int usual = tokens < LEAST_TOKENS ? 1 : omp_get_max_threads();
    return KL_MIN(context->settings.threads ? context->settings.threads : usual, KL_MOST_THREADS);
}

klynge_status klynge_add(klynge_context *context, const klynge_field *fields, size_t count) {
    kl_error_clear(&context->error);
    kl_documents_add(&context->documents, fields, count, threads_of(context), &context->error);
    return context->error.status;
}

klynge_status klynge_add_text(klynge_context *context, const char *text, size_t length) {
    return klynge_add(context, &(klynge_field){kl_text_of("text"), {text, length}, false}, 1);
}

void klynge_clear(klynge_context *context) {
    kl_documents_clear(&context->documents);
    if (kl_strings_count(&context->lexicon.forms) > MOST_CACHED_FORMS)
        kl_lexicon_clear(&context->lexicon);
}

bool kl_job_begin(kl_job *job, klynge_context *context, kl_corpus *corpus,
                  const kl_settings *reading) {
    kl_error_clear(&context->error);
    *job = (kl_job){.corpus = corpus,
                    .settings = &context->settings,
                    .wanted = (uint32_t)context->settings.clusters,
                    .threads = threads_of(context),
                    .arena = &context->scratch,
                    .kept = &context->kept,
                    .error = &context->error,
                    .progress = context->progress,
                    .user = context->user,
                    .document_numbers = context->document_numbers};
    kl_crew crew = {job->arena, job->threads, context->team};
    if (crew.team)
        crew.team->watched = job->error;
    if (!kl_job_step(job, KL_READING_WORDS, 0) ||
        !kl_corpus_build(corpus, &context->documents, &context->notes, &context->lexicon,
                         &reading->text, crew, kl_job_pulse(job), job->error) ||
        !kl_bans_open(&job->bans, &reading->bans, context->filter, kl_job_pulse(job), job->arena,
                      job->error))
        return false;
    if (job->bans) {
        kl_ignore_banned_words(job->bans, corpus);
        kl_agree_on_kinds(corpus, job->arena);
    }
    return kl_job_ok(job);
}

klynge_status kl_job_end(kl_job *job, bool succeeded) {
    if (!succeeded)
        kl_fail_memory(job->error);
    kl_bans_close(job->bans);
    kl_arena_reset(job->arena);
    kl_arena_reset(job->kept);
    return job->error->status;
}
