#include "output/scores.h"

#include <math.h>
#include <unicode/utf8.h>

#include "base/number.h"
#include "output/escape.h"

enum { FIGURE_WIDTH = 5, MS_WIDTH = 8, LONGEST_NAME = 60 };

const kl_figure kl_figures[KL_FIGURE_COUNT] = {
    [KL_ARI] = {"ari", "Adjusted Rand index", 3},
    [KL_NMI] = {"nmi", "Normalised mutual information", 3},
    [KL_BCUBED] = {"bcubed", "B-cubed F", 3},
    [KL_F_MEASURE] = {"f", "F-measure", 3},
    [KL_PURITY] = {"purity", "Purity", 3},
    [KL_ENTROPY] = {"entropy", "Entropy in bits (lower is better)", 3},
    [KL_Q0] = {"q0", "Dom's Q0 in bits (lower is better)", 3},
    [KL_Q2] = {"q2", "Dom's Q2", 3},
    [KL_TOP10] = {"top10", "F-measure of the first ten clusters", 3},
    [KL_LABEL] = {"label", "Share of topics that a label names", 3},
    [KL_COVERED] = {"covered", "Share of documents in a cluster", 3},
    [KL_CLUSTERS] = {"clusters", "Number of clusters", 1},
    [KL_MS] = {"ms", "Time in milliseconds", 2},
};

/* ---- For people ---- */

/* Returns how many characters were written. */
static int put_name(kl_buffer *out, const char *name) {
    size_t start = out->count;
    kl_put_plain(out, kl_text_of(name), LONGEST_NAME);
    int characters = 0;
    for (size_t i = start; i < out->count; i++)
        characters += !U8_IS_TRAIL(out->items[i]);
    return characters;
}

static int widen(int width, const char *name) {
    kl_buffer scratch = {0};
    int characters = put_name(&scratch, name ? name : "");
    kl_buffer_free(&scratch);
    return KL_MAX(width, characters);
}

static void put_names(kl_buffer *out, const char *algorithm, const char *value, const int *widths) {
    int written = put_name(out, algorithm);
    kl_put_format(out, "%*s", widths[0] - written, "");
    if (!value)
        return;
    kl_put_string(out, "  ");
    written = put_name(out, value);
    kl_put_format(out, "%*s", widths[1] - written, "");
}

static int figure_width(size_t figure) {
    return KL_MAX((int)strlen(kl_figures[figure].name), figure == KL_MS ? MS_WIDTH : FIGURE_WIDTH);
}

static void put_text_figures(kl_buffer *out, const kl_score_row *row) {
    for (size_t f = 0; f < KL_FIGURE_COUNT; f++) {
        int width = figure_width(f) + 1; /* with room for a sign */
        if (isfinite(row->figures[f]))
            kl_put_format(out, " %*.*f", width, kl_figures[f].decimals, row->figures[f]);
        else
            kl_put_format(out, " %*s", width, "-");
    }
}

void kl_write_scores_text(kl_buffer *out, const kl_score_table *table) {
    int widths[] = {widen(0, "algorithm"), widen(0, table->parameter)};
    for (size_t r = 0; r < table->rows.count; r++) {
        widths[0] = widen(widths[0], table->rows.items[r].algorithm);
        widths[1] = widen(widths[1], table->rows.items[r].value);
    }
    put_names(out, "algorithm", table->parameter, widths);
    for (size_t f = 0; f < KL_FIGURE_COUNT; f++)
        kl_put_format(out, "  %*s", figure_width(f), kl_figures[f].name);
    for (size_t r = 0; r < table->rows.count; r++) {
        const kl_score_row *row = &table->rows.items[r];
        kl_put_string(out, "\n");
        put_names(out, row->algorithm, row->value, widths);
        if (row->refusal) {
            kl_put_string(out, "  ");
            kl_put_plain(out, kl_text_of(row->refusal), SIZE_MAX);
        } else {
            put_text_figures(out, row);
        }
    }
    kl_put_string(out, "\n\nLower is better for entropy, q0 and ms.\n");
}

/* ---- For programs ---- */

static void put_figure(kl_buffer *out, double figure, const char *absent) {
    if (isfinite(figure))
        kl_put_format(out, "%.6g", figure);
    else
        kl_put_string(out, absent);
}

static void put_csv_row(kl_buffer *out, const kl_score_row *row, const char *parameter) {
    kl_put_csv_cell(out, kl_text_of(row->algorithm));
    if (parameter) {
        kl_put_format(out, ",%s,", parameter);
        kl_put_csv_cell(out, kl_text_of(row->value));
    }
    for (size_t f = 0; f < KL_FIGURE_COUNT; f++) {
        kl_put_string(out, ",");
        put_figure(out, row->figures[f], "");
    }
    kl_put_string(out, ",");
    kl_put_csv_cell(out, kl_text_of(row->refusal ? row->refusal : ""));
    kl_put_string(out, "\n");
}

void kl_write_scores_csv(kl_buffer *out, const kl_score_table *table) {
    kl_put_string(out, "algorithm");
    if (table->parameter)
        kl_put_string(out, ",parameter,value");
    for (size_t f = 0; f < KL_FIGURE_COUNT; f++)
        kl_put_format(out, ",%s", kl_figures[f].name);
    kl_put_string(out, ",error\n");
    for (size_t r = 0; r < table->rows.count; r++)
        put_csv_row(out, &table->rows.items[r], table->parameter);
}

static void put_json_row(kl_buffer *out, const kl_score_row *row, const char *parameter) {
    kl_put_string(out, "{\"algorithm\":");
    kl_put_json_string(out, kl_text_of(row->algorithm));
    if (parameter) {
        double number = 0;
        kl_put_format(out, ",\"parameter\":\"%s\",\"value\":", parameter);
        if (kl_parse_real(row->value, &number))
            kl_put_format(out, "%.15g", number);
        else
            kl_put_json_string(out, kl_text_of(row->value));
    }
    for (size_t f = 0; f < KL_FIGURE_COUNT; f++) {
        kl_put_format(out, ",\"%s\":", kl_figures[f].name);
        put_figure(out, row->figures[f], "null");
    }
    if (row->refusal) {
        kl_put_string(out, ",\"error\":");
        kl_put_json_string(out, kl_text_of(row->refusal));
    }
    kl_put_string(out, "}");
}

void kl_write_scores_json(kl_buffer *out, const kl_score_table *table) {
    kl_put_string(out, "[");
    for (size_t r = 0; r < table->rows.count; r++) {
        kl_put_string(out, r ? "," : "");
        put_json_row(out, &table->rows.items[r], table->parameter);
    }
    kl_put_string(out, "]\n");
}
