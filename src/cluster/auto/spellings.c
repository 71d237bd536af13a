/* How a row writes the query hints at what it means by it: "beagles" are dogs, "Beagle" is a ship
 * and "BEAGLE" a program. */
#include <math.h>
#include <unicode/uchar.h>

#include "cluster/auto/auto.h"

enum { MOST_SPELLINGS = 16 };

typedef struct {
    uint32_t forms[MOST_SPELLINGS];
    uint32_t rows[MOST_SPELLINGS];
    uint32_t count;
} spellings;

static bool is_lower_case(const kl_corpus *corpus, kl_token token) {
    if (!kl_token_is_word(token))
        return false;
    UChar32 first = 0;
    U8_GET_UNSAFE(kl_strings_get(&corpus->lexicon->forms, kl_token_number(token)).bytes, 0, first);
    return u_islower(first);
}

/* A bit for each spelling in the row. Capitals mean nothing in a heading or at the start of a
 * sentence, so only a word after one in lower case counts. */
static uint32_t read_row(const kl_corpus *corpus, uint32_t row, spellings *seen) {
    const kl_token *tokens = kl_corpus_tokens(corpus, row, corpus->starts[row]);
    const uint32_t *items = corpus->items + corpus->starts[row];
    uint32_t found = 0;
    for (uint32_t i = 1; i < corpus->starts[row + 1] - corpus->starts[row]; i++) {
        if (items[i] >= corpus->shared_count || corpus->kinds[items[i]] != KL_QUERY ||
            !is_lower_case(corpus, tokens[i - 1]))
            continue;
        uint32_t known = 0;
        while (known < seen->count && seen->forms[known] != kl_token_number(tokens[i]))
            known++;
        if (known == MOST_SPELLINGS)
            continue;
        seen->forms[known] = kl_token_number(tokens[i]);
        seen->count += known == seen->count;
        seen->rows[known] += !(found >> known & 1);
        found |= 1U << known;
    }
    return found;
}

kl_matrix kl_add_query_spellings(const kl_job *job, const kl_matrix *matrix) {
    static const float WEIGHT = 0.18F;
    spellings seen = {0};
    uint32_t *found = KL_NEW(job->arena, uint32_t, matrix->rows);
    for (uint32_t row = 0; found && row < matrix->rows; row++)
        found[row] = read_row(job->corpus, row, &seen);
    if (!found || !seen.count)
        return *matrix;
    kl_matrix wider = kl_matrix_new(job->arena, matrix->rows, matrix->columns + seen.count,
                                    kl_cell_count(matrix) + (size_t)matrix->rows * seen.count);
    for (uint32_t row = 0; !job->arena->failed && row < matrix->rows; row++) {
        kl_vector words = kl_row(matrix, row);
        kl_vector all = {
            memcpy(kl_matrix_next_row(&wider), words.cells, words.size * sizeof(kl_cell)),
            words.size};
        for (uint32_t i = 0; words.size && i < seen.count; i++)
            if (found[row] >> i & 1 && seen.rows[i] > 1)
                all.cells[all.size++] = (kl_cell){
                    matrix->columns + i,
                    WEIGHT * sqrtf(logf((float)(matrix->rows + 1) / (float)seen.rows[i]))};
        kl_scale(all, 1 / fmaxf(kl_length(all), 1));
        kl_matrix_end_row(&wider, all.size);
    }
    return wider;
}
