/* CSV and TSV, a block of whole rows at a time on all threads. */
#include "input/pieces.h"
#include "input/table/table.h"

/* What a piece's `item` says about its rows. */
enum { ARE_QUOTED = 1, ARE_LAST = 2 };

typedef struct {
    kl_stream *stream;
    kl_table table;
    kl_place place; /* the stream's own counts line feeds only */
    bool quoted, ended;
} csv_file;

bool kl_has_columns(klynge_text sample, kl_error *error) {
    return kl_find_layout(sample, "\t,;|", error).is_evident;
}

/* Spreadsheets quote the cells of TSV, and most other programs do not. So there, from the first
 * quotation marks that do not pair up, they are text. Elsewhere the parser will name the fault. */
static size_t whole_rows(csv_file *self, klynge_text text, bool is_last) {
    char separator = self->table.layout.dialect.separator;
    size_t length = 0;
    if (kl_measure_rows(text, (kl_dialect){separator, self->quoted}, is_last, &length))
        return length;
    self->quoted = separator != '\t';
    kl_measure_rows(text, (kl_dialect){separator, false}, is_last, &length);
    return length;
}

/* The last block is never short, so it holds the last row even if empty ones follow. */
static bool peek_rows(csv_file *self, klynge_text *rows) {
    for (size_t size = KL_BLOCK_SIZE;; size *= 2) {
        if (!kl_stream_peek(self->stream, 2 * size, rows))
            return false;
        self->ended = rows->length < size + size / 2;
        klynge_text front = {rows->bytes, self->ended ? rows->length : size};
        rows->length = whole_rows(self, front, self->ended);
        if (rows->length || self->ended)
            return true;
    }
}

static bool take_rows(void *user, kl_source *part, kl_piece *block) {
    csv_file *self = user;
    klynge_text rows;
    if (self->ended || !peek_rows(self, &rows))
        return false;
    block->item = (self->quoted ? ARE_QUOTED : 0) | (self->ended ? ARE_LAST : 0);
    block->bytes.count = 0;
    kl_put(&block->bytes, rows.bytes, rows.length);
    block->place = self->place;
    block->size = rows.length;
    block->done = kl_stream_done(self->stream);
    kl_stream_skip(self->stream, rows);
    for (; rows.length; self->place.line++)
        kl_take_line(&rows);
    return !block->bytes.failed || kl_fail_memory(part->error);
}

static bool read_rows(void *user, kl_source *part, const kl_piece *block) {
    csv_file *self = user;
    kl_table_part rows = {.table = &self->table, .source = part};
    kl_dialect dialect = {self->table.layout.dialect.separator, block->item & ARE_QUOTED};
    kl_parse_csv((klynge_text){block->bytes.items, block->bytes.count}, dialect, block->place,
                 kl_add_table_row, &rows, part->error);
    kl_end_table_part(&rows, block->item & ARE_LAST);
    return part->error->status == KLYNGE_OK;
}

/* The threads need the columns, so one reads until it has them. */
static bool read_start(csv_file *self, kl_source *source) {
    kl_piece block = {0};
    while (!self->table.names.count && take_rows(self, source, &block) &&
           read_rows(self, source, &block))
        continue;
    kl_buffer_free(&block.bytes);
    return source->error->status == KLYNGE_OK;
}

bool kl_read_csv(kl_source *source, char usual) {
    kl_stream *stream = &source->stream;
    klynge_text sample;
    if (!kl_stream_peek(stream, KL_BYTES_JUDGED, &sample))
        return false;
    const char given[] = {source->reader->separator, '\0'};
    const char *candidates = usual == '\t' ? "\t,;|" : ",\t;|";
    csv_file self = {.stream = stream,
                     .table.layout =
                         kl_find_layout(sample, *given ? given : candidates, source->error),
                     .place = stream->place,
                     .quoted = true};
    if (source->error->status)
        return false;
    kl_settle_header(&self.table.layout, source->reader, stream->place.source);
    if (self.table.layout.dialect.separator == '\t')
        whole_rows(&self, sample, sample.length < KL_BYTES_JUDGED / 2);
    bool read =
        read_start(&self, source) &&
        (self.ended || kl_read_pieces(source, (kl_piecework){take_rows, read_rows, &self, false}));
    kl_table_free(&self.table);
    return read;
}
