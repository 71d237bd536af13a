/* WARC 1.0 and 1.1 (ISO 28500), and Common Crawl's WET. A place's line is the number of a record.
 *
 * One thread at a time cuts a record from the stream, and all threads decode and parse them. After
 * a broken record, reading goes on at the next line that starts one.
 */
#include "input/limits.h"
#include "input/page/http.h"
#include "input/page/records.h"
#include "input/pieces.h"

enum { MOST_HEADER_BYTES = 256 << 10 };

static const char record_start[] = "WARC/";

typedef struct {
    kl_stream *stream;
    kl_error fault; /* of the record at hand; the stream reports here too */
    kl_place place;
    size_t header_length; /* as far as it was read, which is not searched again after a fault */
    bool is_lost;         /* since a fault, which is counted once however much it spoils */
    size_t unpacked;      /* bytes of all pages so far, added up by all threads */
} archive;

/* ---- What a record holds ---- */

typedef struct {
    klynge_text url, http_headers, content_type, body;
    kl_page_format format;
} payload;

/* WARC 1.0's grammar put angle brackets around it, and Wget follows that. */
static klynge_text url_of(klynge_text headers) {
    klynge_text url = kl_header_value(headers, "WARC-Target-URI");
    if (url.length > 1 && url.bytes[0] == '<' && url.bytes[url.length - 1] == '>')
        return (klynge_text){url.bytes + 1, url.length - 2};
    return url;
}

static bool is_success(klynge_text status_line) {
    kl_take_until(&status_line, ' ');
    return kl_starts_with(status_line, "2");
}

/* Crawlers also store their logs and each site's robots.txt as plain text. */
static bool is_web_document(klynge_text url) {
    static const char robots[] = "/robots.txt";
    klynge_text end = kl_text_after(url, url.length - KL_MIN(url.length, strlen(robots)));
    return kl_starts_with(url, "http") && !kl_starts_with(end, robots);
}

/* False for all but pages: requests, redirects, errors, images, revisits. */
static bool find_page(klynge_text record, payload *page) {
    klynge_text headers = kl_take_headers(&record);
    klynge_text kind = kl_header_value(headers, "WARC-Type");
    if (!kl_name_among(kind, "response|resource|conversion"))
        return false;
    *page = (payload){.url = url_of(headers), .http_headers = kl_text_of(""), .body = record};
    if (kl_name_among(kind, "response") && kl_starts_with(record, "HTTP/")) {
        if (!is_success(record))
            return false;
        headers = page->http_headers = kl_take_headers(&page->body);
    }
    klynge_text type = page->content_type = kl_header_value(headers, "Content-Type");
    type = kl_trim(kl_take_until(&type, ';'));
    if (kl_name_among(type, "text/plain")) {
        page->format = kl_name_among(kind, "conversion") ? KL_BLOCK_A_LINE : KL_PLAIN_TEXT;
        return page->format == KL_BLOCK_A_LINE || is_web_document(page->url);
    }
    return type.length ? kl_name_among(type, "text/html|application/xhtml+xml")
                       : kl_starts_as_html(page->body);
}

static bool read_record(void *user, kl_source *part, const kl_piece *record) {
    archive *self = user;
    payload page;
    if (!find_page((klynge_text){record->bytes.items, record->bytes.count}, &page))
        return true;
    kl_raw_page raw = {page.body, page.content_type, part->reader->charset, record->place};
    kl_buffer rooms[2] = {0};
    kl_error fault;
    kl_error_clear(&fault);
    bool going = kl_decode_body(page.http_headers, &raw.bytes, rooms, raw.place, &fault)
                     ? kl_add_page(part, &raw, page.format, page.url)
                     : kl_skip_page(part, &fault, raw.place, page.url);
    __atomic_add_fetch(&self->unpacked, KL_MAX(rooms[0].count, rooms[1].count), __ATOMIC_RELAXED);
    kl_buffer_free(&rooms[0]);
    kl_buffer_free(&rooms[1]);
    return going;
}

/* ---- Cutting records ---- */

static bool fail_record(archive *self, const char *cause) {
    return kl_fail_at(&self->fault, KLYNGE_BAD_INPUT, self->place, "%s", cause);
}

/* Moves to the next line such as "WARC/1.1", or to the end. */
static bool seek_record(kl_stream *stream) {
    static const char line[] = "\nWARC/1.";
    klynge_text bytes;
    while (kl_stream_peek_bytes(stream, KL_BLOCK_SIZE, &bytes)) {
        const char *found = memmem(bytes.bytes, bytes.length, line, strlen(line));
        if (found || stream->ended) {
            kl_stream_skip_bytes(stream, found ? (size_t)(found - bytes.bytes) : bytes.length);
            return true;
        }
        kl_stream_skip_bytes(stream, bytes.length - strlen(line));
    }
    return false;
}

/* Asks for no more than it needs: the gzip member after this record may be damaged. */
static bool peek_headers(archive *self, klynge_text *headers) {
    klynge_text bytes = {"", 0};
    for (bool more = true; more && bytes.length < MOST_HEADER_BYTES;) {
        size_t least = bytes.length + 1;
        if (!kl_stream_peek_bytes(self->stream, least, &bytes))
            return false;
        more = bytes.length >= least;
        for (; bytes.length && kl_is_blank(*bytes.bytes); bytes = kl_text_after(bytes, 1))
            kl_stream_skip_bytes(self->stream, 1);
        if (bytes.length >= strlen(record_start) && !kl_starts_with(bytes, record_start))
            return fail_record(self, "this is no WARC record");
        klynge_text rest = bytes;
        *headers = kl_take_headers(&rest);
        size_t length = self->header_length = bytes.length - rest.length;
        if (length > headers->length && bytes.bytes[length - 1] == '\n') {
            headers->length = length;
            return true;
        }
    }
    return bytes.length && fail_record(self, "the record's header has no end");
}

/* Two line ends follow a block, or by a sloppy writer fewer and then the next record. */
static bool peek_to_end(archive *self, size_t length, klynge_text *bytes) {
    size_t reach = strlen("\r\n\r\n");
    if (!kl_stream_peek_bytes(self->stream, length + reach, bytes))
        return false;
    if (bytes->length < length)
        return fail_record(self, "the record is cut short");
    if (!kl_trim((klynge_text){bytes->bytes + length, KL_MIN(bytes->length - length, reach)})
             .length)
        return true;
    return kl_stream_peek_bytes(self->stream, length + reach + strlen(record_start), bytes) &&
           (kl_starts_with(kl_trim(kl_text_after(*bytes, length)), record_start) ||
            fail_record(self, "the record does not end where its Content-Length says"));
}

/* Shows the headers and the block; of a block too large for a page, only the start. False without
 * a fault at the end of the stream. */
static bool peek_record(archive *self, klynge_text *record, bool *is_whole) {
    klynge_text headers = {"", 0};
    size_t size = 0;
    self->header_length = 0;
    if (!peek_headers(self, &headers))
        return false;
    if (!kl_parse_size(kl_header_value(headers, "Content-Length"), 10, &size))
        return fail_record(self, "the record has no valid Content-Length");
    *is_whole = size <= KL_MOST_PAGE_BYTES;
    if (!*is_whole)
        return kl_stream_peek_bytes(self->stream, headers.length + MOST_HEADER_BYTES, record);
    if (!peek_to_end(self, headers.length + size, record))
        return false;
    record->length = headers.length + size;
    return true;
}

/* Copies the next record to `piece` if it is a page. False at the end, or with a fault. */
static bool cut_record(archive *self, kl_piece *piece) {
    klynge_text record;
    bool is_whole = false;
    self->place.line += !self->is_lost;
    if (!peek_record(self, &record, &is_whole))
        return false;
    payload page;
    bool is_page = find_page(record, &page);
    self->is_lost = false;
    if (!is_whole && is_page)
        return kl_fail_at(&self->fault, KLYNGE_TOO_LARGE, self->place,
                          "the page is larger than %d MiB", KL_MOST_PAGE_BYTES >> 20);
    if (is_page)
        kl_put(&piece->bytes, record.bytes, record.length);
    kl_stream_skip_bytes(self->stream, is_whole ? record.length : 0);
    return is_whole || seek_record(self->stream);
}

/* Reports the fault, and steps past it. False if the stream cannot go on. */
static bool recover(archive *self, kl_source *part) {
    kl_stream *stream = self->stream;
    if (!stream->is_spent) {
        if (!self->is_lost && !kl_skip(part, &self->fault))
            return false;
        self->place.line += !self->is_lost;
        self->is_lost = true;
        kl_error_clear(&self->fault);
    }
    if (!stream->is_spent && !stream->is_damaged) {
        kl_stream_skip_bytes(stream, self->header_length ? self->header_length - 1 : 0);
        seek_record(stream);
    }
    if (stream->is_damaged) {
        kl_error_clear(&self->fault);
        kl_stream_skip_damage(stream);
    }
    return self->fault.status == KLYNGE_OK ||
           kl_fail(part->error, self->fault.status, "%s", self->fault.message);
}

static bool take_record(void *user, kl_source *part, kl_piece *piece) {
    archive *self = user;
    if (kl_expands_too_much(self->stream->read_size,
                            __atomic_load_n(&self->unpacked, __ATOMIC_RELAXED)))
        return kl_fail_at(part->error, KLYNGE_TOO_LARGE, (kl_place){self->place.source, 0},
                          "the pages unpack to more than %d times the crawl's size",
                          KL_MOST_EXPANSION);
    for (piece->bytes.count = 0; !piece->bytes.count;) {
        if (!cut_record(self, piece) && (self->fault.status == KLYNGE_OK || !recover(self, part)))
            return false;
        if (piece->bytes.failed)
            return kl_fail_memory(part->error);
    }
    piece->place = self->place;
    piece->size = piece->bytes.count;
    piece->done = kl_stream_done(self->stream);
    return true;
}

bool kl_read_warc(kl_source *source) {
    archive self = {.stream = &source->stream, .place.source = source->stream.place.source};
    self.stream->error = &self.fault;
    self.stream->is_boundless = true;
    size_t skipped = source->skipped;
    bool read = kl_read_pieces(
        source, (kl_piecework){take_record, read_record, &self, kl_stream_is_small(self.stream)});
    self.stream->error = source->error;
    if (source->skipped > skipped)
        kl_note(source->reader, "%s: %zu of %zu records skipped", self.place.source,
                source->skipped - skipped, self.place.line - 1);
    source->skipped = skipped;
    return read;
}
