/* The table of `klynge evaluate`, and its plot. Writers append, and leave `out->failed` to check.
 */
#ifndef KL_OUTPUT_SCORES_H
#define KL_OUTPUT_SCORES_H

#include "quality/score.h"

/* A row's figures are the measures, and then the time. */
enum { KL_MS = KL_MEASURE_COUNT, KL_FIGURE_COUNT };

typedef struct {
    const char *name, *meaning;
    int decimals; /* in the table for people */
} kl_figure;

extern const kl_figure kl_figures[KL_FIGURE_COUNT];

typedef struct {
    const char *algorithm;           /* or the file of a saved answer */
    const char *value;               /* of the swept parameter, or NULL */
    const char *refusal;             /* why the algorithm gave no answer, or NULL */
    double figures[KL_FIGURE_COUNT]; /* means over the sets; not finite where there is none */
} kl_score_row;

/* In a sweep each algorithm has a run of `step_count` rows, with the same values in each run. */
typedef struct {
    KL_VECTOR(kl_score_row) rows;
    const char *parameter; /* NULL without a sweep */
    size_t step_count;
} kl_score_table;

void kl_write_scores_text(kl_buffer *out, const kl_score_table *table);
void kl_write_scores_csv(kl_buffer *out, const kl_score_table *table);

/* An array of rows, on one line. */
void kl_write_scores_json(kl_buffer *out, const kl_score_table *table);

/* One figure against the swept parameter, with a line for each algorithm. */
void kl_write_sweep_svg(kl_buffer *out, const kl_score_table *table, size_t figure);

#endif
