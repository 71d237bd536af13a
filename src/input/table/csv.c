#include "input/table/csv.h"

#include <csv.h>

enum { CELL_GROWTH = 64 << 10, NEVER_IN_UTF8 = 0xFF, STRICT = CSV_STRICT | CSV_STRICT_FINI };

typedef struct {
    kl_row_handler handle;
    void *user;
    kl_error *error;
    kl_row_builder row;
    bool in_row, stopped;
} parse;

static void on_cell(void *bytes, size_t length, void *user) {
    parse *self = user;
    self->stopped =
        self->stopped || !kl_add_cell(&self->row, (klynge_text){bytes, length}, self->error);
}

static void on_row(int terminator, void *user) {
    (void)terminator;
    parse *self = user;
    self->stopped = self->stopped || !kl_hand_over_row(&self->row, self->handle, self->user);
    self->in_row = false;
}

/* Strict, so that a lost quotation mark cannot swallow rows. One inside an unquoted cell, as in
 * 5" nail, can do no harm and is let through. */
static bool feed(struct csv_parser *parser, klynge_text line, parse *self) {
    for (;;) {
        line =
            kl_text_after(line, csv_parse(parser, line.bytes, line.length, on_cell, on_row, self));
        if (!line.length)
            return true;
        if (csv_error(parser) != CSV_EPARSE)
            return kl_fail_memory(self->error);
        if (parser->quoted)
            return kl_fail_at(self->error, KLYNGE_BAD_INPUT, self->row.place,
                              "a quoted cell is not closed, or a quotation mark in it not doubled");
        csv_set_opts(parser, 0);
        line = kl_text_after(line, csv_parse(parser, line.bytes, 1, on_cell, on_row, self));
        csv_set_opts(parser, STRICT);
    }
}

bool kl_parse_csv(klynge_text text, kl_dialect dialect, kl_place place, kl_row_handler handle,
                  void *user, kl_error *error) {
    struct csv_parser parser;
    csv_init(&parser, STRICT);
    csv_set_delim(&parser, (unsigned char)dialect.separator);
    csv_set_quote(&parser, dialect.quoted ? '"' : NEVER_IN_UTF8);
    csv_set_blk_size(&parser, CELL_GROWTH);
    parse self = {.handle = handle, .user = user, .error = error};
    /* libcsv counts no lines, so it is fed one at a time. */
    for (; text.length && !self.stopped; place.line++) {
        klynge_text line = kl_take_line(&text);
        if (!self.in_row)
            self.row.place = place;
        self.in_row = self.in_row || kl_trim(line).length;
        if (!feed(&parser, line, &self))
            self.stopped = true;
    }
    if (!self.stopped && csv_fini(&parser, on_cell, on_row, &self))
        self.stopped =
            !kl_fail_at(error, KLYNGE_BAD_INPUT, self.row.place, "a quoted cell is not closed");
    csv_free(&parser);
    kl_row_builder_free(&self.row);
    return !self.stopped;
}

/* ---- Where rows end ---- */

static bool is_padding(char c, char separator) {
    return (c == ' ' || c == '\t') && c != separator;
}

static bool is_cell_edge(char c, char separator) {
    return c == separator || c == '\n' || c == '\r';
}

static bool opens_cell(const char *start, const char *mark, char separator) {
    while (mark > start && is_padding(mark[-1], separator))
        mark--;
    return mark == start || is_cell_edge(mark[-1], separator);
}

/* Past the closing mark and the blanks after it; NULL if there is none. */
static const char *skip_quoted(const char *at, const char *end, char separator) {
    while ((at = memchr(at, '"', (size_t)(end - at))) && ++at < end && *at == '"')
        at++;
    while (at && at < end && is_padding(*at, separator))
        at++;
    return at;
}

bool kl_measure_rows(klynge_text text, kl_dialect dialect, bool is_last, size_t *length) {
    const char *end = text.bytes + text.length;
    *length = is_last ? text.length : 0;
    for (const char *at = text.bytes; at < end;) {
        const char *mark = dialect.quoted ? memchr(at, '"', (size_t)(end - at)) : NULL;
        const char *feed = is_last ? NULL : memrchr(at, '\n', (size_t)((mark ? mark : end) - at));
        if (feed)
            *length = (size_t)(feed + 1 - text.bytes);
        if (!mark)
            break;
        at = mark + 1;
        if (!opens_cell(text.bytes, mark, dialect.separator))
            continue;
        at = skip_quoted(at, end, dialect.separator);
        if (!at)
            return !is_last;
        if (at < end && !is_cell_edge(*at, dialect.separator))
            return false;
    }
    return true;
}
