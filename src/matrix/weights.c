#include "matrix/weights.h"

#include <math.h>

#include "base/sort.h"
#include "matrix/subwords.h"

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

static float rarity(const kl_corpus *corpus, uint32_t frequency, kl_weighting weighting) {
    float idf = (float)log((1.0 + corpus->rows.total) / KL_MIN(frequency, corpus->rows.total));
    return weighting == KL_TF ? 1 : weighting == KL_LOG_TF_ROOT_IDF ? sqrtf(idf) : idf;
}

kl_columns kl_find_columns(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe) {
    kl_columns columns = {.terms = recipe.most_columns
                                       ? KL_MIN(corpus->shared_count, recipe.most_columns)
                                       : corpus->shared_count};
    const uint32_t *frequencies = NULL;
    if (recipe.subwords > 0)
        columns.subwords = kl_subwords(arena, corpus, &frequencies);
    columns.count = columns.terms + columns.subwords.columns;
    columns.weights = KL_NEW(arena, float, columns.count);
    columns.term_weights = KL_NEW(arena, float, corpus->term_count);
    if (arena->failed)
        return columns;
    float idf = 0;
    for (uint32_t term = 0; term < corpus->term_count; term++) {
        if (!term || corpus->frequencies[term] != corpus->frequencies[term - 1])
            idf = rarity(corpus, corpus->frequencies[term], recipe.weighting);
        columns.term_weights[term] = idf * kind_factor((kl_kind)corpus->kinds[term], recipe);
    }
    memcpy(columns.weights, columns.term_weights, columns.terms * sizeof(float));
    for (uint32_t i = 0; frequencies && i < columns.subwords.columns; i++)
        columns.weights[columns.terms + i] =
            recipe.subwords * rarity(corpus, frequencies[i], recipe.weighting);
    return columns;
}

kl_columns kl_columns_for_all_terms(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe) {
    float *weights = kl_find_columns(arena, corpus, recipe).term_weights;
    return (kl_columns){corpus->term_count, corpus->term_count, weights, .term_weights = weights};
}

/* Light fields and URLs give counts below 1, which are left as they are. */
static float damp(float count, kl_weighting weighting) {
    if (count <= 1 || weighting >= KL_TF_IDF)
        return count;
    double damped = 1 + log((double)count);
    return (float)(weighting == KL_SMART ? 1 + log(damped) : damped);
}

/* One thread's share of the rows. */
typedef struct {
    const kl_corpus *corpus;
    kl_recipe recipe;
    const kl_columns *columns;
    float damped[TABLED_COUNTS];
    kl_accumulator counts; /* by term, then one for all that is no term, then by subword */
    kl_cell *counted;
    float *spare;
    uint32_t first_row, end_row;
    kl_cell *cells; /* where it writes */
} weigher;

static bool is_query(const kl_corpus *corpus, uint32_t item) {
    return item < corpus->term_count && corpus->kinds[item] == KL_QUERY;
}

static void count_terms(weigher *part, uint32_t row) {
    const kl_corpus *corpus = part->corpus;
    const uint32_t *items = corpus->items;
    uint32_t terms = corpus->term_count;
    kl_accumulator counts = part->counts;
    float field_weight = 1;
    for (uint32_t place = corpus->starts[row], end = corpus->starts[row + 1] - 1; place < end;
         place++) {
        if (kl_begins_value(items[place])) {
            bool url = (items[place + 1] & KL_BREAK) == KL_HINT;
            field_weight =
                corpus->field_weights[items[place] - KL_VALUE] * (url ? part->recipe.hint : 1);
            continue;
        }
        float weight = field_weight;
        if (part->recipe.beside_query > 0 &&
            (is_query(corpus, items[place - 1]) || is_query(corpus, items[place + 1])))
            weight *= 1 + part->recipe.beside_query;
        kl_accumulate(&counts, KL_MIN(items[place] & ~KL_HINT, terms), weight);
    }
    const kl_matrix *subwords = &part->columns->subwords;
    for (uint32_t i = 0, words = subwords->rows ? counts.count : 0; i < words; i++) {
        uint32_t term = counts.touched[i];
        kl_vector pieces = term < terms ? kl_row(subwords, term) : (kl_vector){0};
        for (uint32_t j = 0; j < pieces.size; j++)
            kl_accumulate(&counts, terms + 1 + pieces.cells[j].index, counts.sums[term]);
    }
    part->counts = counts;
}

static uint32_t weigh_row(weigher *part, uint32_t row, kl_cell *cells) {
    const kl_columns *columns = part->columns;
    uint32_t terms = part->corpus->term_count;
    if (part->recipe.needs_topic &&
        !kl_has_topical_word(part->corpus, row, part->corpus->shared_count))
        return 0;
    count_terms(part, row);
    kl_vector counted = kl_drain(&part->counts, part->counted);
    kl_vector vector = {counted.cells, 0};
    float unshared = 0;
    for (uint32_t i = 0; i < counted.size; i++) {
        kl_cell cell = counted.cells[i];
        uint32_t whole = (uint32_t)KL_MIN(cell.value, TABLED_COUNTS - 1);
        cell.value = (float)whole == cell.value ? part->damped[whole]
                                                : damp(cell.value, part->recipe.weighting);
        if (cell.index >= columns->terms && cell.index <= terms) {
            float weight = cell.index < terms ? cell.value * columns->term_weights[cell.index] : 0;
            unshared += weight * weight;
            continue;
        }
        cell.index -= cell.index > terms ? terms + 1 - columns->terms : 0;
        cell.value *= columns->weights[cell.index];
        vector.cells[vector.size] = cell;
        vector.size += cell.value > 0;
    }
    if (part->recipe.most_terms)
        vector = kl_keep_greatest(vector, part->recipe.most_terms, part->spare);
    float length = kl_length(vector);
    float factor = 1 / sqrtf(length * length + part->recipe.unshared * unshared);
    for (uint32_t i = 0; i < vector.size; i++)
        cells[i] = (kl_cell){vector.cells[i].index, vector.cells[i].value * factor};
    return vector.size;
}

static void weigh_part(weigher part, uint32_t *sizes) {
    for (uint32_t row = part.first_row; row < part.end_row; row++) {
        sizes[row] = weigh_row(&part, row, part.cells);
        part.cells += sizes[row];
    }
}

static size_t most_cells(const weigher *part) {
    size_t items = part->corpus->starts[part->end_row] - part->corpus->starts[part->first_row];
    size_t cells = items * (part->columns->subwords.rows ? 1 + KL_MOST_SUBWORDS : 1);
    size_t kept = (size_t)(part->end_row - part->first_row) * part->recipe.most_terms;
    return kept ? KL_MIN(cells, kept) : cells;
}

kl_matrix kl_weigh(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe,
                   const kl_columns *columns, int threads) {
    uint32_t rows = corpus->rows.count;
    uint32_t counters = corpus->term_count + 1 + columns->subwords.columns;
    int count =
        kl_threads_for(KL_MIN(threads, MOST_PARTS), corpus->starts[rows], KL_LEAST_TOKENS_A_THREAD);
    weigher parts[MOST_PARTS];
    size_t room = 0;
    for (int i = 0; i < count; i++) {
        parts[i] = (weigher){corpus, recipe, columns,
                             .first_row = kl_part_start(corpus->starts, rows, i, count),
                             .end_row = kl_part_start(corpus->starts, rows, i + 1, count)};
        room += most_cells(&parts[i]);
    }
    kl_matrix matrix = kl_matrix_new(arena, rows, columns->count, room);
    kl_mark mark = kl_arena_mark(arena);
    for (int i = 0; i < count && !arena->failed; i++) {
        parts[i].cells = i ? parts[i - 1].cells + most_cells(&parts[i - 1]) : matrix.cells;
        parts[i].counts = kl_accumulator_new(arena, counters);
        parts[i].counted = KL_NEW(arena, kl_cell, counters);
        parts[i].spare = KL_NEW(arena, float, counters);
        for (int n = 0; n < TABLED_COUNTS; n++)
            parts[i].damped[n] = damp((float)n, recipe.weighting);
    }
    if (arena->failed)
        return matrix;
#pragma omp parallel for num_threads(count)
    for (int i = 0; i < count; i++)
        weigh_part(parts[i], matrix.starts);
    matrix.rows = rows;
    kl_sizes_to_starts(matrix.starts, rows);
    for (int i = 1; i < count; i++) {
        uint32_t start = matrix.starts[parts[i].first_row];
        memmove(matrix.cells + start, parts[i].cells,
                (matrix.starts[parts[i].end_row] - start) * sizeof(kl_cell));
    }
    kl_arena_release(arena, mark);
    return matrix;
}

kl_matrix kl_term_matrix(kl_arena *arena, const kl_corpus *corpus, kl_recipe recipe, int threads) {
    kl_columns columns = kl_find_columns(arena, corpus, recipe);
    return kl_weigh(arena, corpus, recipe, &columns, threads);
}

kl_matrix kl_phrase_rows(kl_arena *arena, const kl_phrases *phrases, const uint32_t *chosen,
                         uint32_t count, uint32_t corpus_rows) {
    size_t cells = 0;
    for (uint32_t i = 0; !arena->failed && i < count; i++)
        cells +=
            KL_MIN(phrases->items[chosen[i]].frequency, phrases->items[chosen[i]].occurrence_count);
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
