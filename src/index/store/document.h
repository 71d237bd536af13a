/* A document's record, read in place. Inline, because this is a third of a short search. */
#ifndef KL_INDEX_DOCUMENT_H
#define KL_INDEX_DOCUMENT_H

#include "index/store/segment.h"

typedef struct {
    klynge_text id, url, title;
    klynge_text text, rest;   /* `text` begins with the title and a line feed */
    const klynge_span *links; /* within `text`, unless the record is forged */
    uint32_t link_count;
    klynge_text stored; /* the record as a whole */
} kl_stored_document;

/* How much of a record is read. Each includes those before. */
typedef enum { KL_READ_NAMES, KL_READ_TEXT, KL_READ_ALL } kl_reading_depth;

KL_INLINE void kl_divide_record(const kl_record_head *head, size_t size,
                                kl_stored_document *stored) {
    const klynge_span *links = (const klynge_span *)(head + 1);
    const char *id = (const char *)(links + head->link_count);
    const char *text = id + head->id + head->url;
    *stored = (kl_stored_document){.id = {id, head->id},
                                   .url = {id + head->id, head->url},
                                   .title = {text, head->title},
                                   .text = {text, head->text},
                                   .rest = {text + head->text, head->rest},
                                   .links = links,
                                   .link_count = head->link_count,
                                   .stored = {(const char *)head, size}};
}

KL_INLINE bool kl_read_document(const kl_segment *segment, uint32_t document,
                                kl_reading_depth depth, kl_stored_document *stored,
                                kl_error *error) {
    if (document >= segment->entry.documents)
        return kl_fail_damaged(error, segment->path, "a document's number is too high");
    const uint64_t *starts =
        kl_segment_read(segment, segment->footer.record_starts + document * sizeof *starts,
                        2 * sizeof *starts, error);
    if (!starts)
        return false;
    if (starts[0] % sizeof(uint32_t) || starts[0] > starts[1] ||
        starts[1] > segment->footer.record_starts)
        return kl_fail_damaged(error, segment->path, "a record is out of place");
    const kl_record_head *head = kl_segment_read(segment, starts[0], sizeof *head, error);
    if (!head)
        return false;
    uint64_t size = starts[1] - starts[0];
    uint64_t names = sizeof *head + head->link_count * sizeof(klynge_span) + head->id + head->url;
    if (head->title >= head->text || names + head->text + head->rest > size)
        return kl_fail_damaged(error, segment->path, "a record's parts do not add up");
    uint64_t wanted =
        depth == KL_READ_ALL ? size : names + (depth == KL_READ_TEXT ? head->text : head->title);
    kl_divide_record(head, size, stored);
    return kl_segment_read(segment, starts[0], wanted, error);
}

static inline klynge_text kl_stored_body(const kl_stored_document *stored) {
    size_t start = stored->title.length + 1;
    return (klynge_text){stored->text.bytes + start, stored->text.length - start};
}

#endif
