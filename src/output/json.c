#include "output/answer.h"
#include "output/escape.h"
#include "output/hits.h"

static void put_strings(kl_buffer *out, const char *const *strings, size_t count) {
    kl_put_string(out, "[");
    for (size_t i = 0; i < count; i++) {
        kl_put(out, ",", i > 0);
        kl_put_json_string(out, kl_text_of(strings[i]));
    }
    kl_put_string(out, "]");
}

static void put_positions(kl_buffer *out, const uint32_t *positions, size_t count) {
    kl_put_string(out, "[");
    for (size_t i = 0; i < count; i++) {
        kl_put(out, ",", i > 0);
        kl_put_count(out, positions[i]);
    }
    kl_put_string(out, "]");
}

static void put_clusters(kl_buffer *out, const klynge_cluster *clusters, size_t count) {
    kl_put_string(out, "\"clusters\":[");
    for (size_t c = 0; c < count; c++) {
        const klynge_cluster *cluster = &clusters[c];
        kl_put_string(out, c ? ",{\"labels\":" : "{\"labels\":");
        put_strings(out, cluster->labels, cluster->label_count);
        if (cluster->word_count) {
            kl_put_string(out, ",\"words\":");
            put_strings(out, cluster->words, cluster->word_count);
        }
        kl_put_string(out, ",\"score\":");
        kl_put_score(out, cluster->score);
        kl_put_string(out, ",\"documents\":");
        put_positions(out, cluster->documents, cluster->size);
        kl_put_string(out, ",\"strengths\":[");
        for (size_t i = 0; i < cluster->size; i++) {
            kl_put(out, ",", i > 0);
            kl_put_share(out, cluster->strengths[i]);
        }
        kl_put_string(out, "],");
        put_clusters(out, cluster->clusters, cluster->cluster_count);
        kl_put_string(out, "}");
    }
    kl_put_string(out, "]");
}

typedef struct {
    kl_buffer *out;
    const kl_answer *answer;
    kl_buffer room;
} id_writer;

static void put_id(void *user, size_t document, size_t record) {
    id_writer *self = user;
    klynge_text id = kl_record_id(self->answer->set, self->answer->fields, record, &self->room);
    kl_put(self->out, ",", document > 0);
    kl_put_json_string(self->out, id);
    self->out->failed |= self->room.failed;
}

static void put_ids(kl_buffer *out, const kl_answer *answer) {
    id_writer writer = {.out = out, .answer = answer};
    kl_put_string(out, ",\"ids\":[");
    kl_put_each_record(out, answer, put_id, &writer);
    kl_put_string(out, "]");
    kl_buffer_free(&writer.room);
}

void kl_write_json(kl_buffer *out, const kl_answer *answer) {
    const klynge_result *result = answer->result;
    kl_put_string(out, "{");
    put_clusters(out, result->clusters, result->cluster_count);
    kl_put_string(out, ",\"unassigned\":");
    put_positions(out, result->unassigned, result->unassigned_count);
    if (answer->fields->has_ids)
        put_ids(out, answer);
    if (answer->hits)
        kl_put_hits_json(out, answer->hits);
    if (answer->with_documents)
        kl_put_documents(out, answer);
    if (answer->timed)
        kl_put_format(out, ",\"ms\":%.4f", answer->ms);
    kl_put_string(out, "}\n");
}
