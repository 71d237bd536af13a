#include "base/bitset.h"
#include "base/sort.h"
#include "input/shown.h"
#include "output/answer.h"
#include "output/escape.h"
#include "output/hits.h"

enum { TITLES_SHOWN = 3, LABEL_WIDTH = 80, INDENT = 4 };

static void put_indent(kl_buffer *out, int level) {
    kl_put_format(out, "%*s", level * INDENT, "");
}

static void put_list(kl_buffer *out, const char *const *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        kl_put_string(out, i ? ", " : "");
        kl_put_plain(out, kl_text_of(items[i]), LABEL_WIDTH);
    }
}

/* A document that is a whole file goes by its name too. */
static void put_title(kl_buffer *out, const kl_answer *answer, uint32_t document) {
    uint32_t record =
        answer->shown
            ? kl_first_at_least(answer->shown, (uint32_t)answer->set->records.count, document)
            : document;
    const kl_record *own = &answer->set->records.items[record];
    kl_place place = own->place;
    kl_buffer room = {0};
    klynge_text title =
        kl_trim(kl_shown_text(own, kl_record_title(answer->set, answer->fields, record), &room));
    size_t width = KL_TITLE_WIDTH;
    if (!place.line) {
        kl_put_plain(out, kl_text_of(place.source), SIZE_MAX);
        kl_put_string(out, ": ");
        width -= KL_MIN(strlen(place.source), KL_TITLE_WIDTH / 2);
    }
    kl_put_plain(out, title.length ? title : kl_text_of("(empty)"), width);
    kl_put_string(out, "\n");
    out->failed |= room.failed;
    kl_buffer_free(&room);
}

static void put_members(kl_buffer *out, const kl_answer *answer, const uint32_t *members,
                        size_t count, int level) {
    size_t shown = count == TITLES_SHOWN + 1 ? count : KL_MIN(count, TITLES_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        put_indent(out, level);
        kl_put_string(out, "- ");
        if (answer->hits)
            kl_put_hit_text(out, &answer->hits->hits[members[i]], level * INDENT + 2);
        else
            put_title(out, answer, members[i]);
    }
    if (shown < count) {
        put_indent(out, level);
        kl_put_format(out, "  and %zu more\n", count - shown);
    }
}

static void put_cluster(kl_buffer *out, const kl_answer *answer, const klynge_cluster *cluster,
                        int level) {
    put_indent(out, level);
    put_list(out, cluster->labels, 1);
    kl_put_format(out, " (%zu)%s", cluster->size, cluster->label_count > 1 ? "  also: " : "");
    put_list(out, cluster->labels + 1, cluster->label_count - 1);
    kl_put_string(out, "\n");
    if (cluster->word_count) {
        put_indent(out, level + 1);
        kl_put_string(out, "words: ");
        put_list(out, cluster->words, cluster->word_count);
        kl_put_string(out, "\n");
    }
    if (!cluster->cluster_count)
        put_members(out, answer, cluster->documents, cluster->size, level + 1);
    for (size_t i = 0; i < cluster->cluster_count; i++)
        put_cluster(out, answer, &cluster->clusters[i], level + 1);
}

static void put_ranking(kl_buffer *out, const klynge_hits *hits) {
    for (size_t i = 0; i < hits->count; i++) {
        size_t start = out->count;
        kl_put_format(out, "%zu. ", i + 1);
        kl_put_hit_text(out, &hits->hits[i], (int)(out->count - start));
        kl_put_string(out, "\n");
    }
}

static void put_counts(kl_buffer *out, const kl_answer *answer) {
    size_t documents = answer->result->document_count;
    size_t all = answer->hits ? answer->hits->total : documents;
    size_t topics = answer->result->cluster_count;
    if (documents < all)
        kl_put_format(out, "%zu of ", documents);
    kl_put_format(out, "%zu %s%s", all, answer->hits ? "hit" : "document", all == 1 ? "" : "s");
    if (topics || !answer->hits)
        kl_put_format(out, ", %zu topic%s", topics, topics == 1 ? "" : "s");
}

void kl_write_text(kl_buffer *out, const kl_answer *answer) {
    const klynge_result *result = answer->result;
    for (size_t i = 0; i < result->cluster_count; i++) {
        put_cluster(out, answer, &result->clusters[i], 0);
        kl_put_string(out, "\n");
    }
    if (answer->hits && !result->cluster_count) {
        put_ranking(out, answer->hits);
    } else if (result->unassigned_count) {
        kl_put_format(out, "Other Topics (%zu)\n", result->unassigned_count);
        put_members(out, answer, result->unassigned, result->unassigned_count, 1);
        kl_put_string(out, "\n");
    }
    put_counts(out, answer);
    if (answer->timed)
        kl_put_format(out, ", %.2f ms", answer->ms);
    kl_put_string(out, "\n");
}

static void mark_shown(uint64_t *shown, const klynge_cluster *cluster) {
    for (size_t i = 0; i < KL_MIN(cluster->size, TITLES_SHOWN + 1); i++)
        kl_bitset_add(shown, cluster->documents[i]);
    for (size_t i = 0; i < cluster->cluster_count; i++)
        mark_shown(shown, &cluster->clusters[i]);
}

uint32_t *kl_list_shown(const klynge_result *result, size_t *count, kl_arena *arena) {
    uint64_t *shown = KL_ZEROS(arena, uint64_t, kl_bitset_words((uint32_t)result->document_count));
    uint32_t *list = KL_NEW(arena, uint32_t, result->document_count);
    *count = 0;
    if (arena->failed)
        return NULL;
    mark_shown(shown, &(klynge_cluster){.documents = result->unassigned,
                                        .size = result->unassigned_count,
                                        .clusters = result->clusters,
                                        .cluster_count = result->cluster_count});
    for (uint32_t document = 0; document < result->document_count; document++)
        if (kl_bitset_has(shown, document))
            list[(*count)++] = document;
    return list;
}
