#include "input/table/layout.h"

#include <ctype.h>

#include "input/names.h"

enum { ROWS_JUDGED = 50, MOST_TITLE_ROWS = 10, MOST_WORDS_IN_NAME = 3 };
enum { MOST_SECOND_HEADERS = 2, LEAST_ROWS_OF_PATTERN = 5, COLUMNS_JUDGED = 64 };

typedef struct {
    size_t line, width, filled;
    size_t known_names;
    size_t codes;                 /* numbers, dates and URLs */
    size_t phrases;               /* too long for the name of a column */
    uint64_t not_wholes, numbers; /* a bit for each of the first columns */
    bool is_rule;                 /* "---|---" */
} row_summary;

typedef struct {
    kl_dialect dialect;
    row_summary rows[ROWS_JUDGED];
    size_t count;
    size_t first; /* the row below any title */
    bool broken, is_sheet;
} trial;

static void summarise_cell(klynge_text cell, row_summary *row) {
    size_t words = 0;
    kl_look look = kl_look_of(cell, &words);
    if (look == KL_LOOK_URL || (look == KL_LOOK_CODE && !words && isdigit((uint8_t)cell.bytes[0])))
        row->codes++;
    else if (words > MOST_WORDS_IN_NAME && cell.bytes[cell.length - 1] != '?')
        row->phrases++;
    else if (words == 1 && kl_role_of_name(cell) != KL_ROLE_UNKNOWN)
        row->known_names++;
}

static bool summarise_row(void *user, const kl_table_row *row) {
    trial *self = user;
    row_summary summary = {
        .line = row->place.line, .width = self->is_sheet ? 0 : row->count, .filled = row->filled};
    summary.is_rule = row->filled > 1;
    for (size_t i = 0; i < KL_MIN(row->count, COLUMNS_JUDGED); i++) {
        klynge_text cell = row->cells[i];
        if (!cell.length)
            continue;
        summary.not_wholes |= (uint64_t)kl_text_equal(cell, kl_without_zero_fraction(cell)) << i;
        summary.numbers |= (uint64_t)kl_is_ascii_digit(*cell.bytes) << i;
        summary.is_rule =
            summary.is_rule && (kl_starts_with(cell, "--") || kl_starts_with(cell, ":--"));
    }
    for (size_t i = 0; self->count <= MOST_TITLE_ROWS && i < row->count; i++)
        summarise_cell(row->cells[i], &summary);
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
    return row->known_names > row->codes && !row->phrases;
}

/* A title has fewer cells than a plain header below it, or an empty row before that; or it has one
 * cell above a regular table. */
static size_t first_row_below_title(const trial *self) {
    size_t limit = KL_MIN(self->count, MOST_TITLE_ROWS);
    size_t fullest = 0;
    for (size_t i = 0; i < limit; i++) {
        const row_summary *row = &self->rows[i];
        bool is_set_apart = i == 1 && row->filled == fullest && row->line > row[-1].line + 1;
        if ((row->filled > fullest || is_set_apart) && is_plain_header(row))
            return i;
        fullest = KL_MAX(fullest, row->filled);
    }
    size_t first = 0;
    while (first < limit && self->rows[first].filled == 1)
        first++;
    bool regular =
        first < limit && 2 * rows_of_width(self, first, self->rows[first].width) > self->count;
    return regular ? first : 0;
}

static void try_dialect(trial *self, klynge_text text, kl_dialect dialect, kl_error *error) {
    *self = (trial){.dialect = dialect};
    klynge_text sample = {text.bytes, KL_MIN(text.length, KL_BYTES_JUDGED)};
    kl_error fault;
    kl_error_clear(&fault);
    kl_parse_csv(sample, dialect, (kl_place){"", 1}, summarise_row, self, &fault);
    self->broken = fault.status != KLYNGE_OK;
    if (fault.status == KLYNGE_NO_MEMORY)
        kl_fail_memory(error);
    self->first = first_row_below_title(self);
}

static size_t even_rows(const trial *self) {
    return rows_of_width(self, self->first, self->rows[self->first].width);
}

/* A header of known names outweighs all else, so that bad rows below it are seen as such. */
static size_t merit(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    if (first->width < 2)
        return is_plain_header(first) ? ROWS_JUDGED : 0;
    return (is_plain_header(first) ? first->known_names * ROWS_JUDGED : 0) + even_rows(self);
}

/* Nobody quotes the commas in a table of one column, so there a separator is best never met. */
static bool is_better(const trial *one, const trial *other) {
    if (merit(one) != merit(other))
        return merit(one) > merit(other);
    return one->rows[one->first].width == 1 && !one->broken && !other->broken &&
           even_rows(one) > even_rows(other);
}

/* Known names, or words above numbers. */
static bool has_sure_header(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    return first->known_names > first->codes ||
           (!first->codes && self->first + 1 < self->count && first[1].codes);
}

/* "Kunde,Rückmeldung" above many rows that hold sentences. */
static bool has_names_above_phrases(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    size_t count = 0;
    for (size_t i = self->first + 1; i < self->count; i++)
        count += self->rows[i].phrases > 0;
    return !first->codes && first->filled == first->width && count >= LEAST_ROWS_OF_PATTERN;
}

/* Prose has commas too, so those need a header; tabs need only be regular. */
static bool is_evident(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    size_t count = self->count - self->first;
    if (is_plain_header(first) && first->known_names > 1)
        return true;
    if (first->width < 2 || count < 2 || even_rows(self) < count)
        return false;
    return self->dialect.separator == '\t' ||
           (!first->phrases && (has_sure_header(self) || has_names_above_phrases(self)));
}

/* Units, or the questions and their codes as survey tools add them: up to two rows with no number
 * in any of the several columns that have one in every row below. */
static size_t count_second_headers(const trial *self) {
    const row_summary *below = self->rows + self->first + 1;
    size_t left = self->count - KL_MIN(self->first + 1, self->count);
    if (left && below->is_rule)
        return 1;
    if (left < MOST_SECOND_HEADERS + LEAST_ROWS_OF_PATTERN)
        return 0;
    uint64_t numbers = UINT64_MAX;
    for (size_t i = MOST_SECOND_HEADERS; i + 1 < left; i++) /* the last may hold totals */
        numbers &= below[i].numbers;
    size_t count = 0;
    while (__builtin_popcountll(numbers) > 1 && count < MOST_SECOND_HEADERS &&
           !(below[count].numbers & numbers))
        count++;
    return count;
}

static kl_layout layout_of(const trial *self) {
    const row_summary *first = &self->rows[self->first];
    size_t second_headers = first->codes ? 0 : count_second_headers(self);
    bool sure = has_sure_header(self) || second_headers;
    uint64_t not_wholes = 0;
    for (size_t i = self->first + 1 + second_headers; i < self->count; i++)
        not_wholes |= self->rows[i].not_wholes;
    return (kl_layout){.dialect = self->dialect,
                       .first_line = first->line,
                       .second_header_end = second_headers ? first[second_headers].line : 0,
                       .has_header = sure || (!first->codes && !first->phrases),
                       .header_is_guessed = !sure && self->count,
                       .is_evident = is_evident(self),
                       .is_sheet = self->is_sheet,
                       .wholes = ~not_wholes};
}

kl_layout kl_find_layout(klynge_text text, const char *separators, kl_error *error) {
    trial best = {0};
    for (const char *separator = separators; *separator; separator++) {
        trial next;
        try_dialect(&next, text, (kl_dialect){*separator, true}, error);
        if (next.broken && *separator == '\t')
            try_dialect(&next, text, (kl_dialect){'\t', false}, error);
        if (separator == separators || is_better(&next, &best))
            best = next;
    }
    return layout_of(&best);
}

kl_layout kl_find_sheet_layout(kl_row_walk walk, void *sheet) {
    trial only = {.is_sheet = true};
    walk(sheet, summarise_row, &only);
    only.first = first_row_below_title(&only);
    return layout_of(&only);
}
