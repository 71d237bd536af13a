#include <stdlib.h>

#include "output/answer.h"
#include "output/escape.h"

static const char list_separator[] = "; ";

/* A document's place in a top-level cluster, or in a cluster below the one of `parent`. */
typedef struct {
    const klynge_cluster *cluster;
    float strength;
    uint32_t parent; /* a membership, or KL_NONE */
    uint32_t next;   /* of the same document, or KL_NONE */
} membership;

typedef struct {
    kl_buffer *out;
    const kl_answer *answer;
    KL_VECTOR(membership) memberships;
    uint32_t *first; /* membership of each document */
    kl_cells *spans; /* for each field, from its first to its last cell in the record at hand */
    kl_buffer cell;
} writer;

static uint32_t membership_in(const writer *self, uint32_t document, const klynge_cluster *parent) {
    uint32_t at = parent ? self->first[document] : KL_NONE;
    while (at < self->memberships.count && self->memberships.items[at].cluster != parent)
        at = self->memberships.items[at].next;
    return at;
}

/* Goes from the last cluster to the first, so that each document's list has the best first. */
static bool collect(writer *self, const klynge_cluster *clusters, size_t count,
                    const klynge_cluster *parent) {
    while (count--) {
        const klynge_cluster *cluster = &clusters[count];
        for (size_t i = 0; i < cluster->size; i++) {
            uint32_t document = cluster->documents[i];
            membership entry = {cluster, cluster->strengths[i],
                                membership_in(self, document, parent), self->first[document]};
            if (!KL_PUSH(&self->memberships, entry))
                return false;
            self->first[document] = (uint32_t)self->memberships.count - 1;
        }
        if (!collect(self, cluster->clusters, cluster->cluster_count, cluster))
            return false;
    }
    return true;
}

/* The document's strongest membership directly below `parent`, or KL_NONE. */
static uint32_t strongest(const writer *self, size_t document, uint32_t parent) {
    const membership *all = self->memberships.items;
    uint32_t best = KL_NONE;
    for (uint32_t at = self->first[document]; at != KL_NONE; at = all[at].next)
        if (all[at].parent == parent && (best == KL_NONE || all[at].strength > all[best].strength))
            best = at;
    return best;
}

static void add_to_cell(writer *self, const char *separator, klynge_text text) {
    kl_put_string(&self->cell, self->cell.count ? separator : "");
    kl_put(&self->cell, text.bytes, text.length);
}

static void add_label(writer *self, const char *separator, uint32_t at) {
    add_to_cell(self, separator, kl_text_of(self->memberships.items[at].cluster->labels[0]));
}

static void end_cell(writer *self, const char *end) {
    kl_put_csv_cell(self->out, (klynge_text){self->cell.items, self->cell.count});
    kl_put_string(self->out, end);
    self->cell.count = 0;
}

static void put_topics(writer *self, size_t document) {
    const membership *all = self->memberships.items;
    uint32_t main = strongest(self, document, KL_NONE);
    if (main == KL_NONE) {
        kl_put_string(self->out, ",,,\n");
        return;
    }
    add_label(self, "", main);
    end_cell(self, ",");
    for (uint32_t at = main; (at = strongest(self, document, at)) != KL_NONE;)
        add_label(self, " > ", at);
    end_cell(self, ",");
    kl_put_share(self->out, all[main].strength);
    kl_put_string(self->out, ",");
    for (uint32_t at = self->first[document]; at != KL_NONE; at = all[at].next)
        if (all[at].parent == KL_NONE && at != main)
            add_label(self, list_separator, at);
    end_cell(self, "\n");
}

/* An added column never takes the name of one of the user's. */
static void put_added_name(writer *self, const char *name, const char *end) {
    for (int prefixes = 0; !self->cell.failed; prefixes++) {
        self->cell.count = 0;
        for (int i = 0; i < prefixes; i++)
            kl_put_string(&self->cell, "klynge_");
        kl_put_string(&self->cell, name);
        klynge_text candidate = {self->cell.items, self->cell.count};
        if (kl_set_find_field(self->answer->set, candidate) == KL_NONE)
            break;
    }
    end_cell(self, end);
}

static void put_header(writer *self) {
    const kl_strings *names = &self->answer->set->fields;
    if (self->answer->fields->needs_paths)
        put_added_name(self, "id", ",");
    for (uint32_t field = 0; field < kl_strings_count(names); field++) {
        add_to_cell(self, "", kl_strings_get(names, field));
        end_cell(self, ",");
    }
    put_added_name(self, "topic", ",");
    put_added_name(self, "subtopic", ",");
    put_added_name(self, "strength", ",");
    put_added_name(self, "other_topics", "\n");
}

static void put_record(void *user, size_t document, size_t record) {
    writer *self = user;
    const kl_set *set = self->answer->set;
    if (self->answer->fields->needs_paths) {
        kl_put_csv_cell(self->out, kl_record_id(set, self->answer->fields, record, &self->cell));
        kl_put_string(self->out, ",");
        self->cell.count = 0;
    }
    kl_span_fields(kl_set_cells(set, record), self->spans);
    for (uint32_t field = 0; field < kl_strings_count(&set->fields); field++) {
        klynge_text value;
        while (kl_next_value(&self->spans[field], field, &value))
            add_to_cell(self, list_separator, value);
        end_cell(self, ",");
    }
    put_topics(self, document);
}

void kl_write_csv(kl_buffer *out, const kl_answer *answer) {
    const klynge_result *result = answer->result;
    size_t size = (result->document_count + 1) * sizeof(uint32_t);
    writer self = {.out = out,
                   .answer = answer,
                   .first = malloc(size),
                   .spans = calloc(kl_strings_count(&answer->set->fields) + 1, sizeof(kl_cells))};
    if (self.first)
        memset(self.first, 0xFF, size);
    if (self.first && self.spans && collect(&self, result->clusters, result->cluster_count, NULL)) {
        put_header(&self);
        kl_put_each_record(out, answer, put_record, &self);
        out->failed |= self.cell.failed;
    } else {
        out->failed = true;
    }
    kl_buffer_free(&self.cell);
    free(self.memberships.items);
    free(self.first);
    free(self.spans);
}
