/* Nearest-neighbour chains against the plain cubic method. */
#include <math.h>

#include "cluster/linkage.h"
#include "support/clustering.h"

enum { MOST_LEAVES = 40 };

typedef struct {
    uint32_t leaves;
    float values[MOST_LEAVES][MOST_LEAVES];
} table;

static void copy_row(const void *source, uint32_t leaf, float *row) {
    const table *similar = source;
    memcpy(row, similar->values[leaf], similar->leaves * sizeof *row);
}

/* From the definition; clusters are sets of leaves. */
static double similarity(const table *similar, kl_linkage linkage, uint64_t a, uint64_t b) {
    double sum = 0;
    double least = 1;
    double most = 0;
    for (uint64_t i = a; i; i &= i - 1) {
        for (uint64_t j = b; j; j &= j - 1) {
            double value = similar->values[__builtin_ctzll(i)][__builtin_ctzll(j)];
            sum += value;
            least = fmin(least, value);
            most = fmax(most, value);
        }
    }
    double mean = sum / __builtin_popcountll(a) / __builtin_popcountll(b);
    return linkage == KL_AVERAGE_LINK ? mean : linkage == KL_SINGLE_LINK ? most : least;
}

/* Ties allow several trees, so each join is checked to be a best one at its turn. */
static void check_joins(const table *similar, kl_linkage linkage, const kl_join *joins) {
    uint64_t nodes[2 * MOST_LEAVES] = {0};
    for (uint32_t leaf = 0; leaf < similar->leaves; leaf++)
        nodes[leaf] = (uint64_t)1 << leaf;
    for (uint32_t made = similar->leaves; made + 1 < 2 * similar->leaves; made++) {
        kl_join join = joins[made - similar->leaves];
        double best = 0;
        for (uint32_t a = 0; a < made; a++)
            for (uint32_t b = 0; nodes[a] && b < a; b++)
                best =
                    nodes[b] ? fmax(best, similarity(similar, linkage, nodes[a], nodes[b])) : best;
        assert_true(join.left < join.right && nodes[join.left] && nodes[join.right]);
        assert_float_equal(join.similarity, best, 1e-5);
        assert_float_equal(similarity(similar, linkage, nodes[join.left], nodes[join.right]), best,
                           1e-5);
        nodes[made] = nodes[join.left] | nodes[join.right];
        nodes[join.left] = nodes[join.right] = 0;
        assert_int_equal(join.size, __builtin_popcountll(nodes[made]));
    }
}

static void every_join_is_the_best_left(void **state) {
    (void)state;
    kl_arena arena = {0};
    for (uint64_t round = 0, seed = 0; round < 150; round++) {
        table similar = {.leaves = 1 + kl_random(&seed, MOST_LEAVES)};
        uint32_t steps = round % 2 ? 4 : 1000000; /* with many ties, and with none */
        for (uint32_t a = 0; a < similar.leaves; a++)
            for (uint32_t b = 0; b <= a; b++)
                similar.values[a][b] = similar.values[b][a] =
                    kl_random(&seed, 3) ? (float)kl_random(&seed, steps) / (float)steps : 0;
        kl_linkage linkage = (kl_linkage)(round % 3);
        check_joins(&similar, linkage,
                    kl_link(&arena, similar.leaves, linkage, copy_row, &similar));
    }
    kl_arena_free(&arena);
}

#define TEA "tea: green leaves|tea: green powder|tea: black blend|tea: black bags|"

static void the_tree_is_cut_by_count_by_height_or_by_the_data(void **state) {
    (void)state;
    const char *texts = TEA "oak shelf pins|oak shelf ends|nothing shared";
    expect_outline("agglomerative", "clusters=3", texts, "green{0,1} black{2,3} oak shelf{4,5}");
    expect_outline("agglomerative", "agglomerative.height=0.3", texts, "{0,1} {2,3} {4,5}");
    expect_outline("agglomerative", "agglomerative.height=0.9", texts, "{0,1,2,3} {4,5}");
    const char *tree = "tea{0,1,2,3}[green{0,1} black{2,3}] oak shelf{4,5}";
    expect_outline("agglomerative", "agglomerative.linkage=single;depth=2", texts, tree);
    expect_outline("agglomerative", "agglomerative.linkage=complete;depth=2", texts, tree);
}

static void too_many_documents_are_refused(void **state) {
    (void)state;
    kl_buffer text = {0};
    for (uint32_t i = 0; i < 30001; i++)
        kl_put_format(&text, "%u|", i);
    klynge_context *context = context_with("agglomerative", "", text.items);
    klynge_result *result = NULL;
    assert_int_equal(klynge_run(context, &result), KLYNGE_TOO_LARGE);
    assert_non_null(strstr(klynge_message(context), "bisecting"));
    klynge_free(context);
    kl_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_join_is_the_best_left),
        cmocka_unit_test(the_tree_is_cut_by_count_by_height_or_by_the_data),
        cmocka_unit_test(too_many_documents_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
