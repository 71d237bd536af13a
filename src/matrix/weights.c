#include "matrix/weights.h"

#include <math.h>

#include "base/sort.h"

enum { MOST_PARTS = 8, TABLED_COUNTS = 16 };

static float kind_factor(kl_kind kind, kl_recipe recipe) {
    switch (kind) {
    case KL_STOP:
    case KL_IGNORED:
        return 0;
    case KL_QUERY:
        return recipe.query;
    case KL_WEAK:
    case KL_NUMBER:
        return recipe.supporting;
    default:
        return 1;
    }
}

float *kl_term_weights(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe) {
    float *weights = KL_NEW(arena, float, corpus->shared_count);
    float idf = 1;
    for (uint32_t term = 0; weights && term < corpus->shared_count; term++) {
        uint32_t frequency = corpus->frequencies[term];
        if (recipe.weighting != KL_TF && (!term || frequency != corpus->frequencies[term - 1])) {
            idf = (float)log((1.0 + corpus->rows.count) / frequency);
            idf = recipe.weighting == KL_LOG_TF_ROOT_IDF ? sqrtf(idf) : idf;
        }
        weights[term] = idf * kind_factor((kl_kind)corpus->kinds[term], recipe);
    }
    return weights;
}

/* Light fields and URLs give counts below 1, which are left as they are. */
static float damp(float count, kl_weighting weighting) {
    if (count <= 1 || weighting >= KL_TF_IDF)
        return count;
    double damped = 1 + log((double)count);
    return (float)(weighting == KL_SMART ? 1 + log(damped) : damped);
}

/* One thread's share. It writes its cells from where its items start, so that there is room. */
typedef struct {
    const kl_corpus *corpus;
    kl_recipe recipe;
    const float *term_weights;
    uint32_t columns;
    float damped[TABLED_COUNTS];
    kl_accumulator counts;
    float *spare;
    uint32_t first_row, end_row;
} weigher;

static void count_terms(weigher *part, uint32_t row) {
    const kl_corpus *corpus = part->corpus;
    kl_accumulator counts = part->counts;
    float field_weight = 1;
    for (uint32_t place = corpus->starts[row], end = corpus->starts[row + 1]; place < end;
         place++) {
        uint32_t item = corpus->items[place];
        if ((item & KL_BREAK) == KL_VALUE) {
            bool url = (corpus->items[place + 1] & KL_BREAK) == KL_HINT;
            field_weight = corpus->field_weights[item - KL_VALUE] * (url ? part->recipe.hint : 1);
            continue;
        }
        kl_accumulate(&counts, KL_MIN(item & ~KL_HINT, part->columns), field_weight);
    }
    part->counts = counts;
}

static uint32_t weigh_row(weigher *part, uint32_t row, kl_cell *cells) {
    count_terms(part, row);
    kl_vector counted = kl_drain(&part->counts, cells);
    kl_vector vector = {cells, 0};
    for (uint32_t i = 0; i < counted.size; i++) {
        kl_cell cell = cells[i];
        uint32_t whole = (uint32_t)KL_MIN(cell.value, TABLED_COUNTS - 1);
        float weight = cell.index < part->columns ? part->term_weights[cell.index] : 0;
        cell.value =
            weight * ((float)whole == cell.value ? part->damped[whole]
                                                 : damp(cell.value, part->recipe.weighting));
        cells[vector.size] = cell;
        vector.size += cell.value > 0;
    }
    if (part->recipe.most_terms)
        vector = kl_keep_greatest(vector, part->recipe.most_terms, part->spare);
    kl_normalise(vector);
    return vector.size;
}

static void weigh_part(weigher part, const kl_matrix *matrix) {
    kl_cell *cells = matrix->cells + part.corpus->starts[part.first_row];
    for (uint32_t row = part.first_row; row < part.end_row; row++) {
        matrix->starts[row] = weigh_row(&part, row, cells);
        cells += matrix->starts[row];
    }
}

kl_matrix kl_weigh(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe,
                   const float *term_weights, uint32_t columns, int threads) {
    uint32_t rows = corpus->rows.count;
    kl_matrix matrix = kl_matrix_new(arena, rows, columns, corpus->starts[rows]);
    kl_mark mark = kl_arena_mark(arena);
    int count =
        kl_threads_for(KL_MIN(threads, MOST_PARTS), corpus->starts[rows], KL_LEAST_TOKENS_A_THREAD);
    weigher parts[MOST_PARTS];
    for (int i = 0; i < count; i++) {
        parts[i] = (weigher){corpus,
                             recipe,
                             term_weights,
                             columns,
                             .counts = kl_accumulator_new(arena, columns + 1),
                             .spare = KL_NEW(arena, float, columns),
                             .first_row = kl_part_start(corpus->starts, rows, i, count),
                             .end_row = kl_part_start(corpus->starts, rows, i + 1, count)};
        for (int n = 0; n < TABLED_COUNTS; n++)
            parts[i].damped[n] = damp((float)n, recipe.weighting);
    }
    if (arena->failed)
        return matrix;
#pragma omp parallel for num_threads(count)
    for (int i = 0; i < count; i++)
        weigh_part(parts[i], &matrix);
    matrix.rows = rows;
    kl_sizes_to_starts(matrix.starts, rows);
    for (int i = 1; i < count; i++) {
        uint32_t start = matrix.starts[parts[i].first_row];
        memmove(matrix.cells + start, matrix.cells + corpus->starts[parts[i].first_row],
                (matrix.starts[parts[i].end_row] - start) * sizeof(kl_cell));
    }
    kl_arena_release(arena, mark);
    return matrix;
}

kl_matrix kl_term_matrix(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe, int threads) {
    const float *weights = kl_term_weights(arena, corpus, recipe);
    return kl_weigh(arena, corpus, recipe, weights, corpus->shared_count, threads);
}

kl_matrix kl_phrase_rows(kl_arena *arena, const kl_phrases *phrases, const uint32_t *chosen,
                         uint32_t count, uint32_t corpus_rows) {
    size_t cells = 0;
    for (uint32_t i = 0; !arena->failed && i < count; i++)
        cells += phrases->items[chosen[i]].frequency;
    kl_matrix matrix = kl_matrix_new(arena, count, corpus_rows, cells);
    kl_accumulator counts = kl_accumulator_new(arena, corpus_rows);
    for (uint32_t i = 0; !arena->failed && i < count; i++) {
        const kl_phrase *phrase = &phrases->items[chosen[i]];
        for (uint32_t j = 0; j < phrase->occurrence_count; j++)
            kl_accumulate(&counts, phrase->occurrences[j].row, 1);
        kl_matrix_end_row(&matrix, kl_drain(&counts, kl_matrix_next_row(&matrix)).size);
    }
    return matrix;
}
