#include "cluster/bisect.h"

#include <math.h>

/* A part is a range of `rows`, already ordered for its split at `middle`. */
typedef struct {
    uint32_t start, middle, end;
    float gain; /* below 0 for a single row */
} piece;

typedef struct {
    kl_arena *arena;
    const kl_matrix *matrix;
    kl_effort effort;
    uint32_t *rows;
} divider;

static double length_of_sum(kl_arena *arena, const kl_matrix *matrix) {
    float *sum = KL_ZEROS(arena, float, matrix->columns);
    double square = 0;
    for (uint32_t i = 0; sum && i < kl_cell_count(matrix); i++)
        sum[matrix->cells[i].index] += matrix->cells[i].value;
    for (uint32_t column = 0; sum && column < matrix->columns; column++)
        square += (double)sum[column] * sum[column];
    return sqrt(square);
}

static piece try_split(const divider *divide, uint32_t start, uint32_t end) {
    piece part = {start, start, end, -1};
    if (end - start < 2)
        return part;
    kl_arena *arena = divide->arena;
    kl_mark mark = kl_arena_mark(arena);
    const uint32_t *rows = KL_COPY(arena, uint32_t, divide->rows + start, end - start);
    kl_matrix own = kl_select_rows(arena, divide->matrix, rows, end - start);
    kl_partition halves = kl_spherical(arena, &own, 2, divide->effort);
    if (arena->failed)
        return part;
    for (uint32_t half = 0, at = start; half < 2; half++) {
        part.middle = at;
        for (uint32_t i = 0; i < own.rows; i++)
            if (halves.part_of[i] == half)
                divide->rows[at++] = rows[i];
    }
    part.gain = (float)fmax(halves.objective - length_of_sum(arena, &own), 0);
    kl_arena_release(arena, mark);
    return part;
}

/* Notes each split in `made`, and returns how many. */
static uint32_t make_splits(const divider *divide, uint32_t count, uint32_t most, piece *made) {
    piece *open = KL_NEW(divide->arena, piece, (size_t)most + 1);
    if (!open || !most)
        return 0;
    open[0] = try_split(divide, 0, count);
    uint32_t splits = 0;
    while (splits < most && !divide->arena->failed) {
        uint32_t best = 0;
        for (uint32_t i = 1; i <= splits; i++)
            best = open[i].gain > open[best].gain ? i : best;
        piece chosen = open[best];
        if (chosen.gain < 0)
            break;
        made[splits++] = chosen;
        if (splits < most) {
            open[best] = try_split(divide, chosen.start, chosen.middle);
            open[splits] = try_split(divide, chosen.middle, chosen.end);
        }
    }
    return splits;
}

/* The point of the objective's curve that is farthest above the chord between its ends. */
static uint32_t splits_to_elbow(const piece *made, uint32_t splits) {
    double total = 0;
    for (uint32_t i = 0; i < splits; i++)
        total += made[i].gain;
    uint32_t elbow = 0;
    double above = 0;
    double highest = 1e-3;
    for (uint32_t i = 0; i < splits; i++) {
        above += made[i].gain - total / (splits + 1);
        if (above > highest) {
            highest = above;
            elbow = i + 1;
        }
    }
    return elbow;
}

kl_partition kl_bisect(kl_arena *arena, const kl_matrix *matrix, uint32_t parts, kl_effort effort) {
    enum { MOST_SPLITS_TRIED = 150 };
    kl_partition result = {.part_of = KL_NEW(arena, uint32_t, matrix->rows)};
    kl_mark mark = kl_arena_mark(arena);
    divider divide = {arena, matrix, effort, KL_NEW(arena, uint32_t, matrix->rows)};
    uint32_t count = 0;
    for (uint32_t row = 0; !arena->failed && row < matrix->rows; row++) {
        result.part_of[row] = KL_NONE;
        if (kl_row(matrix, row).size)
            divide.rows[count++] = row;
    }
    uint32_t most = parts ? parts - 1 : KL_MIN((uint32_t)(2 * sqrt(count)), MOST_SPLITS_TRIED);
    piece *made = KL_NEW(arena, piece, most);
    bool *begins_part = KL_ZEROS(arena, bool, count + 1);
    uint32_t splits = arena->failed ? 0 : make_splits(&divide, count, most, made);
    if (arena->failed)
        return result;
    begins_part[0] = true;
    for (uint32_t i = 0, kept = parts ? splits : splits_to_elbow(made, splits); i < kept; i++)
        begins_part[made[i].middle] = true;
    for (uint32_t i = 0; i < count; i++) {
        result.parts += begins_part[i];
        result.part_of[divide.rows[i]] = result.parts - 1;
    }
    kl_arena_release(arena, mark);
    return result;
}
