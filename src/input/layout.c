#include "input/layout.h"

#include "input/names.h"

enum { ROWS_JUDGED = 50, BYTES_JUDGED = 1 << 20, MOST_TITLE_ROWS = 10, MOST_WORDS_IN_NAME = 3 };

typedef struct {
    size_t line, width, filled;
    size_t known_names;
    size_t codes;   /* numbers, dates and URLs */
    size_t phrases; /* too long for the name of a column */
} row_summary;

typedef struct {
    kl_dialect dialect;
    row_summary rows[ROWS_JUDGED];
    size_t count;
    size_t first; /* the row below any title */
    bool broken;
} trial;

static bool summarise_row(void *user, const kl_csv_row *row) {
    trial *self = user;
    row_summary summary = {.line = row->place.line, .width = row->count, .filled = row->filled};
    for (size_t i = 0; self->count <= MOST_TITLE_ROWS && i < row->count; i++) {
        klynge_text cell = row->cells[i];
        size_t words = 0;
        kl_look look = kl_look_of(cell, &words);
        kl_role role = kl_role_of_name(cell);
        bool one_word = !memchr(cell.bytes, ' ', cell.length);
        bool named_by_number = one_word && look == KL_LOOK_CODE && cell.length <= 3 &&
                               (cell.bytes[0] < '0' || cell.bytes[0] > '9'); /* Q1 */
        summary.known_names += one_word && look == KL_LOOK_WORDS && role != KL_ROLE_UNKNOWN;
        summary.codes +=
            (look == KL_LOOK_CODE && !words && !named_by_number) || look == KL_LOOK_URL;
        summary.phrases += words > MOST_WORDS_IN_NAME && cell.bytes[cell.length - 1] != '?';
    }
    self->rows[self->count++] = summary;
    return self->count < ROWS_JUDGED;
}

static size_t rows_of_width(const trial *self, size_t first, size_t width) {
    size_t count = 0;
    for (size_t i = first; i < self->count; i++)
        count += self->rows[i].width == width;
    return count;
}

static bool is_plain_header(const row_summary *row) {
    return row->known_names && !row->codes;
}

/* A title fills one cell of a wider table, or stands above a row that plainly is the header. */
static size_t first_row_below_title(const trial *self) {
    size_t limit = KL_MIN(self->count, MOST_TITLE_ROWS);
    size_t first = 0;
    while (first < limit && self->rows[first].filled == 1 && !self->rows[first].known_names)
        first++;
    for (size_t i = first; i < limit; i++) {
        const row_summary *row = &self->rows[i];
        if (row->filled > 1 && row->filled <= self->rows[first].filled && i > first)
            break;
        if (is_plain_header(row) && !row->phrases && (row->filled > 1 || i == 0))
            return i;
    }
    bool wide =
        first < limit && 2 * rows_of_width(self, first, self->rows[first].width) > self->count;
    return wide ? first : 0;
}

static void try_dialect(trial *self, klynge_text text, kl_dialect dialect) {
    *self = (trial){.dialect = dialect};
    klynge_text sample = {text.bytes, KL_MIN(text.length, BYTES_JUDGED)};
    kl_error error;
    kl_error_clear(&error);
    kl_parse_csv(sample, dialect, (kl_place){"", 1}, summarise_row, self, &error);
    self->broken = error.status != KLYNGE_OK;
    self->first = first_row_below_title(self);
}

static size_t even_rows(const trial *self) {
    return rows_of_width(self, self->first, self->rows[self->first].width);
}

/* A header of known names outweighs all else, so that bad rows below it are seen as such. */
static size_t merit(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    size_t named = is_plain_header(first) && !first->phrases ? first->known_names : 0;
    if (first->width < 2)
        return named && !self->first ? ROWS_JUDGED : 0;
    return named * ROWS_JUDGED + even_rows(self);
}

static bool has_header(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    bool above_codes = self->first + 1 < self->count && first[1].codes;
    return !first->codes && (first->known_names || above_codes || !first->phrases);
}

/* Prose has commas too, so those need a header; tabs need only be regular. */
static bool is_evident(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    size_t count = self->count - self->first;
    if (first->width < 2)
        return false;
    if (is_plain_header(first) && !first->phrases && first->known_names > 1)
        return true;
    if (count < 2 || even_rows(self) < count || self->first > count)
        return false;
    return self->dialect.separator == '\t' ||
           (has_header(self) && !first->phrases && (first->known_names || first[1].codes));
}

kl_layout kl_find_layout(klynge_text text, const char *separators) {
    trial best;
    trial next;
    try_dialect(&best, text, (kl_dialect){separators[0], true});
    for (const char *separator = separators; *separator; separator++) {
        try_dialect(&next, text, (kl_dialect){*separator, true});
        if (next.broken && *separator == '\t')
            try_dialect(&next, text, (kl_dialect){'\t', false});
        if (merit(&next) > merit(&best))
            best = next;
    }
    const row_summary *first = &best.rows[best.first];
    return (kl_layout){best.dialect, first->width, first->line, has_header(&best),
                       is_evident(&best)};
}
