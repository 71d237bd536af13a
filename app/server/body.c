#include "server/body.h"

#include <stdlib.h>

#include "server/work.h"

enum {
    GZIP_FIRST_BYTE = 0x1F, /* no text starts with it */
    FULL_BODIES_HELD = 4,
    LEAST_GZIPPED = 1024,
};

bool kl_check_body_size(kl_exchange *exchange, size_t size) {
    size_t most = exchange->server->limits.bytes;
    return size <= most || kl_fail(&exchange->error, KLYNGE_TOO_LARGE,
                                   "the body is larger than %zu MiB (--max-body)", most >> 20);
}

/* Light bodies are bounded by the number of connections, and never wait for room. */
static bool hold(kl_upload *upload, kl_exchange *exchange) {
    size_t size = exchange->body.count;
    if (size <= KL_LIGHT_BYTES)
        return true;
    size_t more = size - upload->held;
    size_t all = atomic_fetch_add(&exchange->server->held_bytes, more) + more;
    upload->held = size;
    return kl_check_body_size(exchange, size) &&
           (all <= FULL_BODIES_HELD * exchange->server->limits.bytes ||
            kl_refuse_as_busy(exchange));
}

static bool inflate_piece(kl_upload *upload, kl_exchange *exchange, klynge_text piece) {
    upload->inflater->packed = piece;
    do {
        if (!kl_inflate_step(upload->inflater, &exchange->body))
            return exchange->body.failed
                       ? kl_fail_memory(&exchange->error)
                       : kl_fail(&exchange->error, KLYNGE_BAD_INPUT, "the gzip data is damaged");
        if (!hold(upload, exchange))
            return false;
    } while (!kl_inflater_is_drained(upload->inflater));
    return true;
}

bool kl_receive(kl_upload *upload, kl_exchange *exchange, klynge_text piece) {
    if (!upload->received && piece.bytes[0] == GZIP_FIRST_BYTE) {
        upload->inflater = malloc(sizeof *upload->inflater);
        if (!upload->inflater)
            return kl_fail_memory(&exchange->error);
        kl_inflater_start(upload->inflater, ISAL_GZIP, piece);
    }
    upload->received += piece.length;
    if (!kl_check_body_size(exchange, upload->received))
        return false;
    if (upload->inflater)
        return inflate_piece(upload, exchange, piece);
    kl_put(&exchange->body, piece.bytes, piece.length);
    return hold(upload, exchange);
}

bool kl_finish_upload(const kl_upload *upload, kl_exchange *exchange) {
    kl_put(&exchange->body, "", 0); /* even an empty body ends in NUL */
    if (exchange->body.failed)
        return kl_fail_memory(&exchange->error);
    return !upload->inflater || kl_inflater_is_at_end(upload->inflater) ||
           kl_fail(&exchange->error, KLYNGE_BAD_INPUT, "the gzip data is cut short");
}

void kl_upload_free(kl_upload *upload, kl_exchange *exchange) {
    exchange->server->held_bytes -= upload->held;
    kl_buffer_free(&exchange->body);
    free(upload->inflater);
    *upload = (kl_upload){.received = upload->received};
}

/* "gzip, br" and "gzip;q=0.5" do; "gzip;q=0" does not. */
static bool accepts_gzip(const char *accepted) {
    for (klynge_text rest = kl_text_of(accepted); rest.length;) {
        klynge_text weight = kl_take_until(&rest, ',');
        if (kl_name_among(kl_trim(kl_take_until(&weight, ';')), "gzip"))
            return !kl_name_among(kl_trim(weight), "q=0|q=0.0|q=0.00|q=0.000");
    }
    return false;
}

bool kl_gzip_if_accepted(kl_buffer *content, const char *accepted) {
    if (content->count < LEAST_GZIPPED || content->count > UINT32_MAX || !accepted ||
        !accepts_gzip(accepted))
        return false;
    struct {
        struct isal_zstream stream;
        uint8_t room[ISAL_DEF_LVL1_SMALL];
    } *packer = malloc(sizeof *packer);
    kl_buffer packed = {0};
    bool done = packer && KL_RESERVE(&packed, content->count);
    if (done) {
        struct isal_zstream *stream = &packer->stream;
        isal_deflate_stateless_init(stream);
        stream->gzip_flag = IGZIP_GZIP;
        stream->level = 1;
        stream->level_buf = packer->room;
        stream->level_buf_size = sizeof packer->room;
        stream->next_in = (uint8_t *)content->items;
        stream->next_out = (uint8_t *)packed.items;
        stream->avail_in = stream->avail_out = (uint32_t)content->count;
        done = isal_deflate_stateless(stream) == COMP_OK;
        packed.count = stream->total_out;
    }
    free(packer);
    kl_buffer_free(done ? content : &packed);
    if (done)
        *content = packed;
    return done;
}
