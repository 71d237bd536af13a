#include "index/write/record.h"

#include <unicode/utf8.h>
#include <xxhash.h>

enum { LONGEST_ID = 1 << 16 };

/* Never writes more than it has read. */
typedef struct {
    const uint8_t *in;
    size_t at, length;
    uint8_t *start, *out;
    uint8_t paragraph_end;
    int line_feeds; /* since the last visible character */
} tidier;

static void put_blank(tidier *self, bool line_feed) {
    if (self->out == self->start)
        return;
    if (self->out[-1] > ' ') {
        *self->out++ = ' ';
        self->line_feeds = 0;
    }
    self->line_feeds += line_feed;
    if (self->line_feeds > 1)
        self->out[-1] = self->paragraph_end;
}

static void tidy_character(tidier *self) {
    size_t start = self->at;
    UChar32 code = 0;
    U8_NEXT(self->in, self->at, self->length, code);
    if (code <= ' ' || (code >= 0x7F && code <= 0x9F)) {
        put_blank(self, code == '\n');
        return;
    }
    while (start < self->at)
        *self->out++ = self->in[start++];
}

typedef int8_t stretch __attribute__((vector_size(16)));

/* Copies a stretch with its line feeds as spaces, given that the byte before is visible. Returns
 * how many bytes are then right: printable ASCII, and lone blanks before it. One more byte is read.
 */
static size_t copy_tidy(uint8_t *out, const uint8_t *in) {
    stretch bytes;
    stretch following;
    memcpy(&bytes, in, sizeof bytes);
    memcpy(&following, in + 1, sizeof following);
    bytes ^= (bytes == '\n') & ('\n' ^ ' ');
    memcpy(out, &bytes, sizeof bytes);
    stretch tidy = ((bytes > ' ') & (bytes != 0x7F)) |
                   ((bytes == ' ') & (following > ' ') & (following != 0x7F));
    uint64_t halves[2];
    memcpy(halves, &tidy, sizeof halves);
    if (!~(halves[0] & halves[1]))
        return sizeof bytes;
    size_t half = !~halves[0];
    return 8 * half + (size_t)__builtin_ctzll(~halves[half]) / 8;
}

static void tidy_up_to(tidier *self, size_t end) {
    while (self->at < end) {
        tidy_character(self);
        if (self->out == self->start || self->out[-1] <= ' ')
            continue;
        tidier run = *self; /* in registers, which the copied bytes cannot alias */
        for (size_t taken = sizeof(stretch);
             taken == sizeof(stretch) && run.at + sizeof(stretch) < end; run.at += taken) {
            taken = copy_tidy(run.out, run.in + run.at);
            run.out += taken;
        }
        run.line_feeds = 0;
        *self = run;
    }
}

static tidier begin(klynge_text text, uint8_t *out, uint8_t paragraph_end) {
    return (tidier){(const uint8_t *)text.bytes, 0, text.length, out, out, paragraph_end, 0};
}

/* Returns the length of what was written. */
static uint32_t finish(tidier self) {
    tidy_up_to(&self, self.length);
    return (uint32_t)(self.out - self.start) - (self.out > self.start && self.out[-1] <= ' ');
}

/* `before` is the length of what precedes the body in the record's text. */
static uint32_t put_body(const klynge_document *document, uint8_t *out, uint32_t before,
                         klynge_span *links) {
    tidier body = begin(document->text, out, '\n');
    for (size_t i = 0; i < document->link_count; i++) {
        tidy_up_to(&body, document->links[i].start);
        links[i].start = before + (uint32_t)(body.out - out);
        tidy_up_to(&body, document->links[i].end);
        links[i].end = before + (uint32_t)(body.out - out);
    }
    uint32_t length = finish(body);
    for (size_t i = document->link_count; i-- && links[i].end > before + length;)
        links[i] = (klynge_span){KL_MIN(links[i].start, before + length), before + length};
    return length;
}

static bool check_links(const klynge_document *document, kl_error *error) {
    for (size_t i = 0, reached = 0; i < document->link_count; reached = document->links[i++].end) {
        klynge_span link = document->links[i];
        if (link.start < reached || link.end <= link.start || link.end > document->text.length)
            return kl_fail(error, KLYNGE_BAD_INPUT, "link %zu is out of order or outside the text",
                           i);
    }
    return true;
}

/* The most bytes that the record can take; 0 after a failure. */
static size_t measure(const klynge_document *document, kl_error *error) {
    const klynge_text parts[] = {document->id, document->url, document->title, document->text,
                                 document->rest};
    size_t size = sizeof(kl_record_head) + document->link_count * sizeof(klynge_span) + 8;
    for (size_t i = 0; i < KL_COUNT(parts); i++)
        size += KL_MIN(parts[i].length, KL_MOST_RECORD_BYTES);
    if (!document->id.length)
        return kl_fail(error, KLYNGE_BAD_INPUT, "a document needs an id");
    if (document->id.length > LONGEST_ID)
        return kl_fail(error, KLYNGE_TOO_LARGE, "an id has more than %d KiB", LONGEST_ID >> 10);
    if (size > KL_MOST_RECORD_BYTES)
        return kl_fail(error, KLYNGE_TOO_LARGE, "a document has more than %d MiB of text",
                       KL_MOST_RECORD_BYTES >> 20);
    return check_links(document, error) ? size : 0;
}

static uint8_t *put_as_is(uint8_t *out, klynge_text text) {
    return text.length ? mempcpy(out, text.bytes, text.length) : out;
}

bool kl_make_record(kl_new_record *record, const klynge_document *document, kl_error *error) {
    size_t room = measure(document, error);
    record->bytes.count = 0;
    if (!room)
        return false;
    if (!KL_RESERVE(&record->bytes, room))
        return kl_fail_memory(error);
    kl_record_head *head = (kl_record_head *)record->bytes.items;
    klynge_span *links = (klynge_span *)(head + 1);
    uint8_t *names = (uint8_t *)(links + document->link_count);
    uint8_t *text = put_as_is(put_as_is(names, document->id), document->url);
    *head = (kl_record_head){.id = (uint32_t)document->id.length,
                             .url = (uint32_t)document->url.length,
                             .title = finish(begin(document->title, text, ' ')),
                             .link_count = (uint32_t)document->link_count};
    text[head->title] = '\n';
    head->text = head->title + 1;
    head->text += put_body(document, text + head->text, head->text, links);
    head->rest = finish(begin(document->rest, text + head->text, '\n'));

    uint8_t *end = text + head->text + head->rest;
    memset(end, 0, sizeof(uint32_t));
    record->bytes.count = kl_round_up((size_t)(end - (uint8_t *)head), sizeof(uint32_t));
    record->text = (klynge_text){(const char *)text, head->text};
    record->hash = XXH3_64bits(head, record->bytes.count);
    return true;
}
