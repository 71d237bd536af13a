/* Ranks by buckets against a plain count. */
#include "index/search/order.h"
#include "support/clustering.h"

static void each_key_follows_the_smaller_and_the_earlier_equal(void **state) {
    (void)state;
    uint64_t seed = 1;
    uint64_t keys[600];
    kl_arena arena = {0};
    for (int round = 0; round < 500; round++) {
        uint32_t count = 1 + kl_random(&seed, 1 + kl_random(&seed, KL_COUNT(keys)));
        uint32_t scores = 1U << kl_random(&seed, 32);
        uint32_t hashes = 1U << kl_random(&seed, 8);
        for (uint32_t i = 0; i < count; i++)
            keys[i] = (uint64_t)kl_random(&seed, scores) << 33 | kl_random(&seed, hashes);
        const uint32_t *ranks = kl_ranks_of(&arena, keys, count);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t before = 0;
            for (uint32_t other = 0; other < count; other++)
                before += keys[other] < keys[i] || (keys[other] == keys[i] && other < i);
            assert_int_equal(ranks[i], before);
        }
        kl_arena_reset(&arena);
    }
    kl_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_follows_the_smaller_and_the_earlier_equal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
