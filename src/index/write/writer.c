#include "index/write/writer.h"

#include <stdlib.h>
#include <xxhash.h>

#include "cluster/context.h"
#include "index/store/document.h"
#include "index/write/merge.h"

enum { MOST_MEMORY = 384 << 20, MEMORY_OF_A_DOCUMENT = 100 };
_Static_assert(MOST_MEMORY / MEMORY_OF_A_DOCUMENT < 1 << 24, "more than the inverter takes");

static klynge_status report(klynge_writer *writer) {
    kl_error_clear(&writer->context->error);
    if (writer->error.status)
        writer->context->error = writer->error;
    return writer->error.status;
}

static void declare_language(klynge_writer *writer) {
    const char *name = writer->context->settings.text.language;
    int language = name ? kl_language_named(name) : -1;
    if (language < 0)
        return;
    strncpy(writer->commit.head.language, kl_languages[language].code, KL_CODE_SIZE - 1);
    writer->changed = true;
}

klynge_status klynge_open_writer(klynge_context *context, const char *path,
                                 klynge_writer **writer) {
    kl_error_clear(&context->error);
    klynge_writer *self = *writer = malloc(sizeof *self);
    if (!self) {
        kl_fail_memory(&context->error);
        return KLYNGE_NO_MEMORY;
    }
    *self =
        (klynge_writer){.context = context, .commit = KL_EMPTY_COMMIT, .most_memory = MOST_MEMORY};
    if (kl_claim_folder(&self->folder, path, &context->error) &&
        kl_commit_open(&self->commit, self->folder.path, &context->error)) {
        kl_sweep_folder(&self->folder, &self->commit);
        self->committed_count = self->commit.segments.count;
        self->changed = self->folder.tentative;
        declare_language(self);
    } else {
        klynge_writer_free(self);
        *writer = NULL;
    }
    return context->error.status;
}

static void forget_ids(klynge_writer *writer) {
    kl_strings_free(&writer->ids);
    kl_strings_free(&writer->records);
    writer->id_states.count = 0;
}

void klynge_writer_free(klynge_writer *writer) {
    if (!writer)
        return;
    kl_draft_close(&writer->draft);
    kl_inverter_free(&writer->inverter);
    kl_buffer_free(&writer->record.bytes);
    forget_ids(writer);
    free(writer->id_states.items);
    kl_commit_close(&writer->commit);
    kl_release_folder(&writer->folder);
    free(writer);
}

/* ---- The next segment ---- */

static bool check_count(klynge_writer *writer) {
    uint64_t space = 0;
    for (size_t i = 0; i < writer->commit.segments.count; i++)
        space += kl_round_up(writer->commit.segments.items[i].entry.documents, 64);
    return space <= KL_MOST_DOCUMENTS ||
           kl_fail(&writer->error, KLYNGE_TOO_LARGE, "%s: more than a billion documents",
                   writer->folder.path);
}

static bool finish_segment(klynge_writer *writer) {
    kl_commit *commit = &writer->commit;
    if (writer->error.status || !writer->draft.entry.documents)
        return !writer->error.status;
    if (!KL_RESERVE(&commit->segments, 1))
        return kl_fail_memory(&writer->error);
    kl_write_terms(&writer->inverter, &writer->draft);
    kl_inverter_free(&writer->inverter);
    bool done = kl_draft_finish(&writer->draft, &commit->segments.items[commit->segments.count++]);
    kl_draft_close(&writer->draft);
    return done && check_count(writer);
}

static void add_record(klynge_writer *writer, klynge_text id) {
    kl_draft *draft = &writer->draft;
    const kl_new_record *record = &writer->record;
    if (!draft->entry.documents &&
        !kl_draft_open(draft, &writer->commit, writer->folder.path, &writer->error))
        return;
    uint32_t words = kl_invert(&writer->inverter, (uint32_t)draft->entry.documents, record->text);
    kl_draft_add_record(draft, (klynge_text){record->bytes.items, record->bytes.count}, id,
                        record->hash, words);
    writer->changed = true;
    if (writer->inverter.failed)
        kl_fail_memory(&writer->error);
    if (writer->inverter.memory + draft->entry.documents * MEMORY_OF_A_DOCUMENT >
        writer->most_memory)
        finish_segment(writer);
}

/* ---- Ids ---- */

/* Deletes the documents that have an id, but for one whose record has the hash `spared`. */
typedef struct {
    klynge_text id;
    const uint64_t *spared;
    size_t deleted;
    bool found_spared;
} removal;

static void consider(klynge_writer *writer, kl_segment *segment, uint32_t document, removal *job) {
    kl_error *error = &writer->error;
    if (document >= segment->entry.documents) {
        kl_fail_damaged(error, segment->path, "an id has no document");
        return;
    }
    if (kl_bitset_has(segment->deleted, document))
        return;
    if (job->spared &&
        kl_table_item(segment, segment->footer.hashes, document, error) == *job->spared) {
        job->found_spared = true;
        return;
    }
    kl_stored_document stored;
    const uint32_t *length = kl_segment_read(
        segment, segment->footer.lengths + document * sizeof *length, sizeof *length, error);
    if (!length || !kl_read_document(segment, document, KL_READ_NAMES, &stored, error) ||
        !kl_text_equal(stored.id, job->id))
        return;
    kl_bitset_add(segment->deleted, document);
    segment->live--;
    segment->entry.live_words -= *length;
    job->deleted++;
    writer->changed = true;
    /* Reading a record maps its neighbours too, which adds up over a large update. */
    if (segment->live % 1024 == 0)
        kl_segment_unload(segment);
}

/* Looks in the first `count` segments. */
static void remove_documents(klynge_writer *writer, size_t count, removal *job) {
    uint32_t hash = kl_key_hash(job->id);
    for (size_t i = 0; i < count; i++) {
        kl_segment *segment = &writer->commit.segments.items[i];
        kl_keys ids = {segment, segment->footer.ids, NULL, (uint32_t)segment->entry.documents,
                       &writer->error};
        uint64_t key = 0;
        for (uint32_t at = kl_first_key(&ids, hash); kl_key_has(key = kl_key_at(&ids, at), hash);
             at++)
            consider(writer, segment, (uint32_t)key, job);
    }
}

/* The number of a hash in a table, old or new; KL_NONE when out of memory. */
static uint32_t number_hash(kl_strings *table, uint64_t hash) {
    return kl_strings_add(table, (klynge_text){(const char *)&hash, sizeof hash});
}

/* NULL after a failure. */
static kl_id_state *state_of(klynge_writer *writer, klynge_text id) {
    if (writer->error.status)
        return NULL;
    uint32_t number = number_hash(&writer->ids, XXH3_64bits(id.bytes, id.length));
    if (number == KL_NONE ||
        (number == writer->id_states.count && !KL_PUSH(&writer->id_states, (kl_id_state){0}))) {
        kl_fail_memory(&writer->error);
        return NULL;
    }
    return &writer->id_states.items[number];
}

static klynge_change put_record(klynge_writer *writer, klynge_text id, kl_id_state *state) {
    size_t known = kl_strings_count(&writer->records);
    uint32_t number = number_hash(&writer->records, writer->record.hash + state->deletions);
    if (number == KL_NONE)
        kl_fail_memory(&writer->error);
    if (number != known)
        return KLYNGE_UNCHANGED;
    if (state->present) {
        add_record(writer, id);
        return KLYNGE_ID_REPEATED;
    }
    state->present = true;
    removal job = {.id = id, .spared = &writer->record.hash};
    remove_documents(writer, writer->committed_count, &job);
    if (job.found_spared)
        return KLYNGE_UNCHANGED;
    add_record(writer, id);
    return job.deleted ? KLYNGE_REPLACED : KLYNGE_ADDED;
}

klynge_status klynge_put(klynge_writer *writer, const klynge_document *document,
                         klynge_change *change) {
    if (report(writer) || !kl_make_record(&writer->record, document, &writer->context->error))
        return writer->context->error.status;
    kl_id_state *state = state_of(writer, document->id);
    klynge_change made = state ? put_record(writer, document->id, state) : KLYNGE_UNCHANGED;
    if (change)
        *change = made;
    return report(writer);
}

klynge_status klynge_delete(klynge_writer *writer, klynge_text id, size_t *deleted) {
    removal job = {.id = id};
    kl_id_state *state = state_of(writer, id);
    /* Documents are found by id only in a finished segment. */
    if (state && (!state->present || finish_segment(writer))) {
        *state = (kl_id_state){.deletions = state->deletions + 1};
        remove_documents(writer, writer->commit.segments.count, &job);
    }
    if (deleted)
        *deleted = job.deleted;
    return report(writer);
}

klynge_status klynge_commit(klynge_writer *writer, bool merge_all) {
    forget_ids(writer);
    if (finish_segment(writer) && (writer->changed || merge_all) &&
        kl_merge_segments(&writer->commit, writer->folder.path, merge_all, &writer->error))
        kl_publish(&writer->folder, &writer->commit, &writer->error);
    writer->committed_count = writer->commit.segments.count;
    writer->changed = false;
    return report(writer);
}
