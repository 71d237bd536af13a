#include "output/matrix.h"

#include <stdint.h>

#include "output/escape.h"

static size_t cell_count(const klynge_matrix *matrix) {
    return matrix->column_starts[matrix->document_count];
}

static void put_count_and(kl_buffer *out, size_t count, const char *after) {
    kl_put_count(out, count);
    kl_put(out, after, 1);
}

/* Eight decimals without printf, which would take most of the time. */
static void put_real(kl_buffer *out, double value) {
    enum { SCALE = 100000000, DECIMALS = 8 };
    if (value < 1e-4) {
        kl_put_format(out, "%.6g", value);
        return;
    }
    size_t scaled = (size_t)(value * SCALE * 2 + 1) / 2;
    kl_put_count(out, scaled / SCALE);
    kl_put_count(out, scaled % SCALE + SCALE);
    if (!out->failed)
        out->items[out->count - DECIMALS - 1] = '.';
}

static void write_dimensions(kl_buffer *out, const kl_export *source) {
    const klynge_matrix *matrix = source->matrix;
    kl_put_format(out, "%zu %zu %zu\n", matrix->row_count, matrix->document_count,
                  cell_count(matrix));
}

static void write_column_starts(kl_buffer *out, const kl_export *source) {
    for (size_t d = 0; d <= source->matrix->document_count; d++)
        put_count_and(out, source->matrix->column_starts[d], "\n");
}

static void write_rows(kl_buffer *out, const kl_export *source) {
    for (size_t i = 0; i < cell_count(source->matrix); i++)
        put_count_and(out, source->matrix->rows[i], "\n");
}

static void write_values(kl_buffer *out, const kl_export *source) {
    for (size_t i = 0; i < cell_count(source->matrix); i++) {
        put_real(out, source->matrix->values[i]);
        kl_put(out, "\n", 1);
    }
}

static void write_ids(kl_buffer *out, const kl_export *source) {
    for (size_t d = 0; d < source->matrix->document_count; d++) {
        kl_put_plain(out, source->documents[d].id, SIZE_MAX);
        kl_put(out, "\n", 1);
    }
}

static void write_words(kl_buffer *out, const kl_export *source) {
    for (size_t row = 0; row < source->matrix->row_count; row++) {
        kl_put_string(out, source->matrix->words[row].text);
        kl_put(out, "\n", 1);
    }
}

static void write_market(kl_buffer *out, const kl_export *source) {
    const klynge_matrix *matrix = source->matrix;
    kl_put_string(out, "%%MatrixMarket matrix coordinate real general\n");
    write_dimensions(out, source);
    for (size_t d = 0; d < matrix->document_count; d++) {
        for (size_t i = matrix->column_starts[d]; i < matrix->column_starts[d + 1]; i++) {
            put_count_and(out, (size_t)matrix->rows[i] + 1, " ");
            put_count_and(out, d + 1, " ");
            put_real(out, matrix->values[i]);
            kl_put(out, "\n", 1);
        }
    }
}

static void put_line(kl_buffer *out, const char *name, klynge_text value) {
    if (!value.length)
        return;
    kl_put_format(out, "%s ", name);
    kl_put_plain(out, value, SIZE_MAX);
    kl_put(out, "\n", 1);
}

static void write_word_lists(kl_buffer *out, const kl_export *source) {
    const klynge_matrix *matrix = source->matrix;
    for (size_t d = 0; d < matrix->document_count; d++) {
        const klynge_hit *document = &source->documents[d];
        put_line(out, "docid", document->id);
        put_line(out, "url", document->url);
        put_line(out, "title", document->title);
        put_line(out, "snippet", document->snippet);
        kl_put_string(out, "data");
        for (size_t i = matrix->sequence_starts[d]; i < matrix->sequence_starts[d + 1]; i++) {
            const klynge_word *word = &matrix->words[matrix->sequence[i]];
            kl_put(out, " ", 1);
            kl_put_string(out, word->text);
            kl_put_string(out, word->idf > 0 ? " " : " 0");
            if (word->idf > 0)
                put_real(out, word->idf);
        }
        kl_put_string(out, "\n\n");
    }
}

/* The names that gmeans looks for (thesis 7.1). */
const kl_export_file kl_ccs_files[] = {
    {"_dim", write_dimensions},
    {"_col_ccs", write_column_starts},
    {"_row_ccs", write_rows},
    {"_tfn_nz", write_values},
    {"_docs", write_ids},
    {"_words", write_words},
    {0},
};

const kl_export_file kl_market_files[] = {
    {".mtx", write_market}, {"_docs", write_ids}, {"_words", write_words}, {0}};

const kl_export_file kl_word_list_files[] = {{".words", write_word_lists}, {0}};
