/* The numeric kernels against plain loops. */
#include <math.h>

#include "base/sort.h"
#include "cluster/spherical.h"
#include "matrix/factor.h"
#include "matrix/neighbours.h"
#include "support/clustering.h"

enum { ROWS = 90, COLUMNS = 50 };

static kl_arena arena;
static float plain[ROWS][COLUMNS];

/* Rows of length 1, each a mix of `patterns` sparse patterns, so that this is the rank. */
static kl_matrix random_matrix(uint64_t seed, uint32_t patterns) {
    kl_arena_reset(&arena);
    kl_matrix matrix = kl_matrix_new(&arena, ROWS, COLUMNS, (size_t)ROWS * COLUMNS);
    memset(plain, 0, sizeof plain);
    for (uint32_t row = 0; row < ROWS; row++) {
        for (int part = 0; part < 2; part++) {
            uint64_t pattern = (uint64_t)kl_random(&seed, patterns) << 32;
            float share = 1 + (float)kl_random(&seed, 1000) / 300;
            for (int i = 0; i < 5; i++)
                plain[row][kl_random(&pattern, COLUMNS)] += share * (float)(i + 1);
        }
        kl_vector cells = {kl_matrix_next_row(&matrix), 0};
        for (uint32_t column = 0; column < COLUMNS; column++)
            if (plain[row][column] > 0)
                cells.cells[cells.size++] = (kl_cell){column, plain[row][column]};
        kl_normalise(cells);
        kl_matrix_end_row(&matrix, cells.size);
        for (uint32_t i = 0; i < cells.size; i++)
            plain[row][cells.cells[i].index] = cells.cells[i].value;
    }
    return matrix;
}

static void orders_are_sorted_and_stable(void **state) {
    (void)state;
    for (uint64_t seed = 0, round = 0; round < 60; round++) {
        kl_arena_reset(&arena);
        uint32_t count = 1 + kl_random(&seed, 2000);
        float *values = KL_NEW(&arena, float, count);
        for (uint32_t i = 0; i < count; i++)
            values[i] = (float)kl_random(&seed, round % 2 ? 7 : 100000) / 3 - 1.5F;
        const uint32_t *order = kl_order_descending(&arena, values, count);
        for (uint32_t i = 1; i < count; i++)
            assert_true(values[order[i - 1]] > values[order[i]] ||
                        (values[order[i - 1]] == values[order[i]] && order[i - 1] < order[i]));
        uint32_t wanted = kl_random(&seed, count);
        assert_memory_equal(kl_order_greatest(&arena, values, count, wanted), order,
                            wanted * sizeof *order);
    }
}

static void neighbours_are_the_nearest_rows(void **state) {
    (void)state;
    for (uint32_t count = 1; count < 14; count += 3) {
        kl_matrix matrix = random_matrix(count, 40);
        kl_matrix graph = kl_neighbours(&matrix, count, (kl_crew){&arena, 2, NULL});
        for (uint32_t row = 0; row < ROWS; row++) {
            kl_vector near = kl_row(&graph, row);
            assert_int_equal(near.size, count);
            float farthest = 1;
            for (uint32_t i = 0; i < near.size; i++) {
                assert_int_not_equal(near.cells[i].index, row);
                assert_float_equal(near.cells[i].value,
                                   kl_dot(kl_row(&matrix, row), plain[near.cells[i].index]), 1e-5);
                farthest = fminf(farthest, near.cells[i].value);
            }
            uint32_t nearer = 0;
            for (uint32_t other = 0; other < ROWS; other++)
                nearer +=
                    other != row && kl_dot(kl_row(&matrix, row), plain[other]) > farthest + 1e-5;
            assert_true(nearer < count);
        }
    }
}

static double squared_error(const kl_factors *factors) {
    double error = 0;
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            double left = plain[row][column];
            for (uint32_t c = 0; c < factors->rank; c++)
                left -= kl_dense_row(&factors->by_row, row)[c] * factors->weights[c] *
                        kl_dense_row(&factors->by_column, column)[c];
            error += left * left;
        }
    }
    return error;
}

static void factors_rebuild_a_matrix_of_their_rank(void **state) {
    (void)state;
    for (uint32_t rank = 1; rank <= 19; rank += 6) {
        kl_matrix matrix = random_matrix(rank, rank);
        kl_matrix turned = kl_transpose(&arena, &matrix);
        kl_factors svd = kl_svd(&arena, &matrix, &turned, 25, 2, 2);
        assert_int_equal(svd.rank, rank);
        assert_true(squared_error(&svd) < 1e-3);
        for (uint32_t a = 0; a < rank; a++) {
            for (uint32_t b = 0; b <= a; b++) {
                double dot = 0;
                for (uint32_t column = 0; column < COLUMNS; column++)
                    dot += kl_dense_row(&svd.by_column, column)[a] *
                           kl_dense_row(&svd.by_column, column)[b];
                assert_float_equal(dot, a == b, 5e-3);
                assert_true(svd.weights[a] <= svd.weights[b]);
            }
        }
        kl_factors nmf = kl_nmf(&arena, &matrix, &turned, &svd, rank, 200, 2, (kl_pulse){0});
        assert_true(squared_error(&nmf) < 0.05 * ROWS);

        svd.rank = kl_rank_for_share(&svd, &matrix, 0.8);
        assert_true(squared_error(&svd) <= (1 - 0.8 * 0.8) * ROWS);
        svd.rank--;
        assert_true(squared_error(&svd) > (1 - 0.8 * 0.8) * ROWS);
    }
}

/* 0 if a part is empty. */
static double objective(kl_partition partition) {
    double total = 0;
    for (uint32_t part = 0; part < partition.parts; part++) {
        double square = 0;
        for (uint32_t column = 0; column < COLUMNS; column++) {
            double sum = 0;
            for (uint32_t row = 0; row < ROWS; row++)
                sum += partition.part_of[row] == part ? plain[row][column] : 0;
            square += sum * sum;
        }
        if (square == 0)
            return 0;
        total += sqrt(square);
    }
    return total;
}

static void k_means_ends_where_no_move_helps(void **state) {
    (void)state;
    for (uint32_t parts = 1; parts < 8; parts += 3) {
        kl_matrix matrix = random_matrix(parts, 12);
        kl_partition found =
            kl_spherical(&arena, &matrix, parts, (kl_effort){2, 1000, 1, {0}, NULL});
        assert_float_equal(objective(found), found.objective, 1e-2);
        for (uint32_t row = 0; row < ROWS; row++) {
            uint32_t own = found.part_of[row];
            for (found.part_of[row] = 0; found.part_of[row] < parts; found.part_of[row]++)
                assert_true(objective(found) < found.objective + 1e-2);
            found.part_of[row] = own;
        }
    }
    kl_matrix alike = random_matrix(0, 1);
    kl_partition forced = kl_spherical(&arena, &alike, 1000, (kl_effort){1, 1000, 1, {0}, NULL});
    assert_int_equal(forced.parts, ROWS);
    assert_true(objective(forced) > 0);
}

static void weights_follow_their_formulas(void **state) {
    (void)state;
    klynge_context *context =
        context_with("kmeans", "", "oak oak oak elm|oak ash|elm ash|elm ash fir");
    kl_job job;
    kl_corpus corpus;
    assert_true(kl_job_begin(&job, context, &corpus, &context->settings));
    double idfs = log(5.0 / 2) / log(5.0 / 3);
    const double oak_over_elm[] = {[KL_LOG_TF_IDF] = (1 + log(3)) * idfs,
                                   [KL_LOG_TF_ROOT_IDF] = (1 + log(3)) * sqrt(idfs),
                                   [KL_SMART] = (1 + log(1 + log(3))) * idfs,
                                   [KL_TF_IDF] = 3 * idfs,
                                   [KL_TF] = 3};
    uint32_t row = 0;
    while (corpus.rows.documents[row] != 0)
        row++;
    for (kl_weighting weighting = 0; weighting < KL_COUNT(oak_over_elm); weighting++) {
        kl_matrix matrix =
            kl_term_matrix(job.arena, &corpus, (kl_recipe){.weighting = weighting}, 1);
        kl_vector vector = kl_row(&matrix, row);
        assert_float_equal(vector.cells[0].value / vector.cells[1].value, oak_over_elm[weighting],
                           1e-4);
        assert_float_equal(kl_length(vector), 1, 1e-5);
    }
    kl_job_end(&job, true);
    klynge_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orders_are_sorted_and_stable),
        cmocka_unit_test(neighbours_are_the_nearest_rows),
        cmocka_unit_test(factors_rebuild_a_matrix_of_their_rank),
        cmocka_unit_test(k_means_ends_where_no_move_helps),
        cmocka_unit_test(weights_follow_their_formulas),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kl_arena_free(&arena);
    return failures;
}
