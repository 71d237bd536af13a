/* Text with one document a line. */
#include "input/source.h"

bool kl_read_text_lines(kl_source *source) {
    kl_place place = source->stream.place;
    klynge_text block;
    while (kl_stream_peek(&source->stream, KL_BLOCK_SIZE, &block) && block.length) {
        for (klynge_text rest = block; rest.length; place.line++) {
            klynge_text line = kl_trim(kl_take_line(&rest));
            if (line.length && !kl_set_add_text(source->set, line, place, source->error))
                return false;
        }
        kl_stream_skip(&source->stream, block);
        kl_report_reading(source->reader, kl_stream_done(&source->stream));
        if (!kl_hand_on_if_full(source))
            return false;
    }
    return source->error->status == KLYNGE_OK;
}
