/* A sweep as a line chart in SVG. */
#include <math.h>
#include <unicode/utf8.h>

#include "base/number.h"
#include "output/escape.h"
#include "output/scores.h"

/* The picture, and the frame of the chart within it. */
enum { WIDTH = 760, HEIGHT = 450, LEFT = 70, RIGHT = 590, TOP = 50, BOTTOM = 380 };
enum { GRID_LINES = 8, LEGEND_STEP = 22, CHARACTER_WIDTH = 8, LONGEST_VALUE = 24 };

/* Okabe and Ito's colours, which the colour-blind can tell apart. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};

typedef struct {
    const kl_score_table *table;
    size_t figure;
    bool numeric;           /* the values are rising numbers, and are placed by size */
    double low, high, grid; /* of the vertical axis */
} chart;

static double number_at(const kl_score_table *table, size_t step) {
    double number = 0;
    return kl_parse_real(table->rows.items[step].value, &number) ? number : NAN;
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least) {
    double power = pow(10, floor(log10(least)));
    if (least <= 2 * power)
        return least <= power ? power : 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

static chart lay_out(const kl_score_table *table, size_t figure) {
    chart self = {.table = table, .figure = figure, .numeric = table->step_count > 1};
    for (size_t step = 1; step < table->step_count; step++)
        self.numeric &= number_at(table, step - 1) < number_at(table, step);
    for (size_t r = 0; r < table->rows.count; r++) {
        self.low = fmin(self.low, table->rows.items[r].figures[figure]);
        self.high = fmax(self.high, table->rows.items[r].figures[figure]);
    }
    if (self.high == self.low)
        self.high = 1;
    self.grid = round_step((self.high - self.low) / GRID_LINES);
    self.low = floor(self.low / self.grid) * self.grid;
    self.high = ceil(self.high / self.grid) * self.grid;
    return self;
}

static double x_of(const chart *self, size_t step) {
    const kl_score_table *table = self->table;
    double share = ((double)step + 0.5) / (double)table->step_count;
    if (self->numeric)
        share = (number_at(table, step) - number_at(table, 0)) /
                (number_at(table, table->step_count - 1) - number_at(table, 0));
    return LEFT + share * (RIGHT - LEFT);
}

static double y_of(const chart *self, double figure) {
    return BOTTOM - (figure - self->low) / (self->high - self->low) * (BOTTOM - TOP);
}

/* `text` is from kl_put_plain(), which leaves only two characters that XML forbids. */
static void put_xml(kl_buffer *out, klynge_text text) {
    for (size_t at = 0; at < text.length;) {
        size_t start = at;
        UChar32 character = 0;
        U8_NEXT_UNSAFE((const uint8_t *)text.bytes, at, character);
        if (character == 0xFFFE || character == 0xFFFF)
            kl_put_string(out, "\uFFFD");
        else if (character == '<' || character == '>' || character == '&')
            kl_put_format(out, "&#%d;", character);
        else
            kl_put(out, text.bytes + start, at - start);
    }
}

static void put_text(kl_buffer *out, double x, double y, const char *anchor, const char *text,
                     size_t most_characters) {
    kl_buffer plain = {0};
    kl_put_plain(&plain, kl_text_of(text), most_characters);
    kl_put_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    put_xml(out, (klynge_text){plain.items, plain.count});
    kl_put_string(out, "</text>\n");
    out->failed |= plain.failed;
    kl_buffer_free(&plain);
}

static void put_grid(kl_buffer *out, const chart *self) {
    for (long line = lround(self->low / self->grid); line <= lround(self->high / self->grid);
         line++) {
        double figure = (double)line * self->grid;
        double y = y_of(self, figure);
        kl_put_format(out, "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>\n", LEFT, y, RIGHT,
                      line ? "#ddd" : "#555");
        kl_put_format(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n", LEFT - 10,
                      y + 4, figure);
    }
}

/* Where a value would run into the one before, a name moves down a line and a number is left out.
 */
static void put_values(kl_buffer *out, const chart *self) {
    double free_from[] = {-INFINITY, self->numeric ? INFINITY : -INFINITY};
    for (size_t step = 0; step < self->table->step_count; step++) {
        const char *value = self->table->rows.items[step].value;
        double x = x_of(self, step);
        double reach = (double)(KL_MIN(strlen(value), LONGEST_VALUE) + 1) * CHARACTER_WIDTH / 2;
        int line = x - reach < free_from[0];
        if (x - reach < free_from[line])
            continue;
        kl_put_format(out, "<path d=\"M%.1f %dv5\" stroke=\"#555\"/>\n", x, BOTTOM);
        put_text(out, x, BOTTOM + 20 + 16 * line, "middle", value, LONGEST_VALUE);
        free_from[line] = x + reach;
    }
}

/* A refused step leaves a gap in the line. */
static void put_series(kl_buffer *out, const chart *self, size_t series) {
    const kl_score_row *rows = self->table->rows.items + series * self->table->step_count;
    const char *colour = colours[series % KL_COUNT(colours)];
    kl_put_format(out, "<g stroke=\"%s\" fill=\"%s\" stroke-width=\"2\">\n", colour, colour);
    for (size_t step = 0; step < self->table->step_count; step++) {
        if (rows[step].refusal)
            continue;
        double x = x_of(self, step);
        double y = y_of(self, rows[step].figures[self->figure]);
        kl_put_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"/>\n", x, y);
        if (step && !rows[step - 1].refusal)
            kl_put_format(out, "<path d=\"M%.1f %.1fL%.1f %.1f\"/>\n", x_of(self, step - 1),
                          y_of(self, rows[step - 1].figures[self->figure]), x, y);
    }
    double legend_y = TOP + (double)series * LEGEND_STEP;
    kl_put_format(out, "<path d=\"M%d %.1fh20\"/>\n</g>\n", RIGHT + 24, legend_y);
    put_text(out, RIGHT + 52, legend_y + 4, "start", rows->algorithm, SIZE_MAX);
}

void kl_write_sweep_svg(kl_buffer *out, const kl_score_table *table, size_t figure) {
    chart self = lay_out(table, figure);
    kl_put_format(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"13\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
                  WIDTH, HEIGHT, WIDTH, HEIGHT);
    put_grid(out, &self);
    put_values(out, &self);
    kl_put_string(out, "<g font-weight=\"bold\">\n");
    put_text(out, LEFT, TOP - 22, "start", kl_figures[figure].meaning, SIZE_MAX);
    put_text(out, (LEFT + RIGHT) / 2.0, BOTTOM + 56, "middle", table->parameter, SIZE_MAX);
    kl_put_string(out, "</g>\n");
    for (size_t series = 0; series * table->step_count < table->rows.count; series++)
        put_series(out, &self, series);
    kl_put_string(out, "</svg>\n");
}
