#include "input/page/http.h"

#include <brotli/decode.h>
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "input/encoding.h"
#include "input/inflater.h"
#include "input/limits.h"

enum { STEP = 128 << 10, MOST_BYTES_OF_NOTHING = 32 };

klynge_text kl_take_headers(klynge_text *text) {
    klynge_text headers = {text->bytes, 0};
    while (text->length && kl_trim(kl_take_until(text, '\n')).length)
        headers.length = (size_t)(text->bytes - headers.bytes);
    return headers;
}

klynge_text kl_header_value(klynge_text headers, const char *name) {
    klynge_text wanted = kl_text_of(name);
    while (headers.length) {
        klynge_text line = kl_take_until(&headers, '\n');
        if (line.length > wanted.length && line.bytes[wanted.length] == ':' &&
            kl_same_name(kl_take_until(&line, ':'), wanted))
            return kl_trim(line);
    }
    return kl_text_of("");
}

/* False if the next line is no size. */
static bool take_chunk(klynge_text *body, klynge_text *chunk) {
    klynge_text line = kl_take_until(body, '\n');
    size_t size = 0;
    if (!kl_parse_size(kl_trim(kl_take_until(&line, ';')), 16, &size))
        return false;
    *chunk = (klynge_text){body->bytes, KL_MIN(size, body->length)};
    *body = kl_text_after(*body, chunk->length);
    return !size || !kl_trim(kl_take_until(body, '\n')).length;
}

typedef enum { DECODED, NOT_ENCODED, DAMAGED } outcome;

static outcome join_chunks(klynge_text body, kl_buffer *out) {
    klynge_text chunk;
    while (take_chunk(&body, &chunk)) {
        if (!chunk.length)
            return DECODED;
        kl_put(out, chunk.bytes, chunk.length);
    }
    if (!out->count)
        return NOT_ENCODED;
    return body.length ? DAMAGED : DECODED;
}

static size_t most_unpacked(size_t packed) {
    return KL_MIN(KL_MAX(KL_MOST_EXPANSION * packed, KL_FREE_UNPACKED_BYTES), KL_MOST_PAGE_BYTES);
}

/* Decompression stops just past the limit. */
static bool has_room(kl_buffer *out, size_t packed) {
    out->failed = out->failed || !KL_RESERVE(out, STEP);
    return !out->failed && out->count <= most_unpacked(packed);
}

static bool inflate_as(klynge_text body, uint32_t wrapper, kl_buffer *out) {
    kl_inflater inflater;
    kl_inflater_start(&inflater, wrapper, body);
    out->count = 0;
    do {
        if (!kl_inflate_step(&inflater, out))
            return false;
    } while (!kl_inflater_is_drained(&inflater) && !kl_inflater_is_at_end(&inflater) &&
             has_room(out, body.length));
    return true;
}

static bool unpack_gzip(klynge_text body, kl_buffer *out) {
    return inflate_as(body, ISAL_GZIP, out);
}

/* Servers send "deflate" both with zlib's wrapper and without. */
static bool unpack_deflate(klynge_text body, kl_buffer *out) {
    return inflate_as(body, ISAL_ZLIB, out) || inflate_as(body, ISAL_DEFLATE, out);
}

static bool unpack_brotli(klynge_text body, kl_buffer *out) {
    BrotliDecoderState *state = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    const uint8_t *packed = (const uint8_t *)body.bytes;
    size_t left = body.length;
    BrotliDecoderResult result = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
    out->failed |= !state;
    while (result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT && has_room(out, body.length)) {
        uint8_t *target = (uint8_t *)out->items + out->count;
        size_t room = STEP;
        result = BrotliDecoderDecompressStream(state, &left, &packed, &room, &target, NULL);
        out->count += STEP - room;
    }
    BrotliDecoderErrorCode cause = state ? BrotliDecoderGetErrorCode(state) : 0;
    out->failed |= cause >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES &&
                   cause <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES;
    BrotliDecoderDestroyInstance(state);
    return result != BROTLI_DECODER_RESULT_ERROR;
}

static bool unpack_zstd(klynge_text body, kl_buffer *out) {
    ZSTD_DCtx *state = ZSTD_createDCtx();
    ZSTD_inBuffer packed = {body.bytes, body.length, 0};
    size_t result = 0;
    out->failed |= !state;
    for (bool more = true; more && !ZSTD_isError(result) && has_room(out, body.length);) {
        ZSTD_outBuffer target = {out->items + out->count, STEP, 0};
        result = ZSTD_decompressStream(state, &target, &packed);
        out->count += target.pos;
        more = packed.pos < packed.size || target.pos == STEP;
    }
    out->failed |= ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation;
    ZSTD_freeDCtx(state);
    return !ZSTD_isError(result);
}

static outcome unpack(klynge_text coding, klynge_text body, kl_buffer *out) {
    static const struct {
        const char *names;
        bool (*unpack)(klynge_text body, kl_buffer *out);
    } codings[] = {{"gzip|x-gzip", unpack_gzip},
                   {"deflate", unpack_deflate},
                   {"br", unpack_brotli},
                   {"zstd", unpack_zstd}};
    if (kl_name_among(coding, "chunked"))
        return join_chunks(body, out);
    for (size_t i = 0; i < KL_COUNT(codings); i++) {
        if (!kl_name_among(coding, codings[i].names))
            continue;
        if (kl_is_utf8(body))
            return NOT_ENCODED;
        bool sound = codings[i].unpack(body, out);
        return sound && (out->count || body.length <= MOST_BYTES_OF_NOTHING) ? DECODED : DAMAGED;
    }
    return NOT_ENCODED;
}

/* "gzip, chunked" lists them in the order in which they were applied. */
static klynge_text take_last_coding(klynge_text *codings) {
    const char *comma = memrchr(codings->bytes, ',', codings->length);
    size_t start = comma ? (size_t)(comma - codings->bytes) + 1 : 0;
    klynge_text last = kl_trim(kl_text_after(*codings, start));
    codings->length = comma ? start - 1 : 0;
    return last;
}

bool kl_decode_body(klynge_text headers, klynge_text *body, kl_buffer rooms[2], kl_place place,
                    kl_error *error) {
    enum { MOST_CODINGS = 4 };
    static const char *const names[] = {"Transfer-Encoding", "Content-Encoding"};
    size_t stored_size = body->length;
    size_t used = 0;
    for (size_t i = 0; i < KL_COUNT(names); i++) {
        klynge_text codings = kl_header_value(headers, names[i]);
        for (int n = 0; n < MOST_CODINGS && codings.length && body->length; n++) {
            klynge_text coding = take_last_coding(&codings);
            kl_buffer *room = &rooms[used % 2];
            room->count = 0;
            outcome result = unpack(coding, *body, room);
            if (room->failed)
                return kl_fail_memory(error);
            if (result == DECODED && room->count > most_unpacked(stored_size))
                return kl_fail_at(error, KLYNGE_TOO_LARGE, place,
                                  "the body unpacks to more than %zu KiB",
                                  most_unpacked(stored_size) >> 10);
            if (result == DAMAGED)
                return kl_fail_at(error, KLYNGE_BAD_INPUT, place, "the %.*s body is damaged",
                                  (int)coding.length, coding.bytes);
            if (result == DECODED)
                *body = (klynge_text){room->count ? room->items : "", room->count};
            used += result == DECODED;
        }
    }
    return true;
}
