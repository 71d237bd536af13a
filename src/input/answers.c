/* Saved answers, in klynge's JSON or Carrot2's. */
#include <math.h>

#include "input/json/values.h"
#include "input/judged.h"

typedef struct {
    const kl_sets *sets;
    kl_arena *arena;
    kl_saved_answer *answers;
    size_t count;
} collector;

/* The distinct documents of one cluster at a time. */
typedef struct {
    uint32_t *members;
    bool *held;
    size_t size, document_count;
    kl_place place;
    kl_error *error;
} gatherer;

static size_t length_of(json_object *list) {
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

static bool is_list_or_absent(json_object *value) {
    return !value || json_object_is_type(value, json_type_array);
}

static bool gather_document(gatherer *self, json_object *document) {
    int64_t position = json_object_get_int64(document);
    if (!json_object_is_type(document, json_type_int) || (uint64_t)position >= self->document_count)
        return kl_fail_at(self->error, KLYNGE_BAD_INPUT, self->place,
                          "%s is not the position of one of the set's %zu documents",
                          json_object_to_json_string(document), self->document_count);
    if (!self->held[position])
        self->members[self->size++] = (uint32_t)position;
    self->held[position] = true;
    return true;
}

static bool gather(gatherer *self, json_object *cluster) {
    json_object *documents = json_object_object_get(cluster, "documents");
    json_object *children = json_object_object_get(cluster, "clusters");
    if (!(documents || children) || !is_list_or_absent(documents) || !is_list_or_absent(children))
        return kl_fail_at(self->error, KLYNGE_BAD_INPUT, self->place,
                          "a cluster is an object with an array of \"documents\"");
    for (size_t i = 0; i < length_of(documents); i++)
        if (!gather_document(self, json_object_array_get_idx(documents, i)))
            return false;
    for (size_t i = 0; i < length_of(children); i++)
        if (!gather(self, json_object_array_get_idx(children, i)))
            return false;
    return true;
}

static bool read_cluster(gatherer *self, json_object *saved, kl_arena *arena,
                         klynge_cluster *cluster) {
    while (self->size)
        self->held[self->members[--self->size]] = false;
    if (!gather(self, saved))
        return false;
    json_object *labels = json_object_object_get(saved, "labels");
    json_object *first = length_of(labels) ? json_object_array_get_idx(labels, 0) : NULL;
    const char *text = first ? json_object_get_string(first) : "";
    const char *label = kl_arena_string(arena, text, strlen(text));
    *cluster = (klynge_cluster){.label_count = 1, .size = self->size};
    cluster->labels = KL_COPY(arena, const char *, &label, 1);
    cluster->documents = KL_COPY(arena, uint32_t, self->members, self->size);
    return !arena->failed || kl_fail_memory(self->error);
}

static bool read_answer(void *user, json_object *answer, kl_place place, kl_error *error) {
    collector *self = user;
    json_object *saved = json_object_object_get(answer, "clusters");
    json_object *ids = json_object_object_get(answer, "ids");
    json_object *ms = json_object_object_get(answer, "ms");
    if (!json_object_is_type(saved, json_type_array))
        return kl_fail_at(error, KLYNGE_BAD_INPUT, place, "an answer needs an array \"clusters\"");
    if (self->count == self->sets->count)
        return kl_fail_at(error, KLYNGE_BAD_INPUT, place, "more answers than sets of documents");
    size_t documents = self->sets->items[self->count].records.count;
    if (length_of(ids) && length_of(ids) != documents)
        return kl_fail_at(error, KLYNGE_BAD_INPUT, place,
                          "the answer is for %zu documents, and the set has %zu", length_of(ids),
                          documents);

    gatherer members = {.document_count = documents, .place = place, .error = error};
    members.members = KL_NEW(self->arena, uint32_t, documents);
    members.held = KL_ZEROS(self->arena, bool, documents);
    klynge_cluster *clusters = KL_NEW(self->arena, klynge_cluster, length_of(saved));
    if (self->arena->failed)
        return kl_fail_memory(error);
    for (size_t c = 0; c < length_of(saved); c++)
        if (!read_cluster(&members, json_object_array_get_idx(saved, c), self->arena, &clusters[c]))
            return false;
    self->answers[self->count++] =
        (kl_saved_answer){clusters, length_of(saved), ms ? json_object_get_double(ms) : NAN};
    return true;
}

kl_saved_answer *kl_read_answers(const char *path, const kl_sets *sets, kl_arena *arena,
                                 kl_error *error) {
    collector all = {sets, arena, KL_NEW(arena, kl_saved_answer, sets->count), 0};
    bool read =
        all.answers ? kl_read_values(path, NULL, read_answer, &all, error) : kl_fail_memory(error);
    if (read && all.count < sets->count)
        read = kl_fail_at(error, KLYNGE_BAD_INPUT, (kl_place){path, 0},
                          "answers for only %zu of %zu sets of documents", all.count, sets->count);
    return read ? all.answers : NULL;
}
