/* JSON Lines, a block of lines at a time on all threads. */
#include "input/json/json.h"
#include "input/pieces.h"

static bool take_block(void *user, kl_source *part, kl_piece *block) {
    kl_stream *stream = user;
    klynge_text lines;
    if (!kl_stream_peek(stream, KL_BLOCK_SIZE, &lines) || !lines.length)
        return false;
    block->bytes.count = 0;
    kl_put(&block->bytes, lines.bytes, lines.length);
    block->place = stream->place;
    block->size = lines.length;
    block->done = kl_stream_done(stream);
    kl_stream_skip(stream, lines);
    return !block->bytes.failed || kl_fail_memory(part->error);
}

static bool read_block(void *user, kl_source *part, const kl_piece *block) {
    (void)user;
    kl_json json;
    bool read = kl_json_open(&json, part->error);
    klynge_text rest = {block->bytes.items, block->bytes.count};
    for (kl_place place = block->place; read && rest.length; place.line++) {
        kl_json_start(&json, kl_take_until(&rest, '\n'), place);
        while (read && kl_json_more(&json))
            read = kl_json_read_document(&json, part->set);
    }
    kl_json_close(&json);
    return read;
}

bool kl_read_json_lines(kl_source *source) {
    kl_stream *stream = &source->stream;
    return kl_read_pieces(
        source, (kl_piecework){take_block, read_block, stream, kl_stream_is_small(stream)});
}
