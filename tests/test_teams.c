/* A team of threads stands in for the ranks of an MPI job. */
#include <pthread.h>
#include <stdlib.h>

#include "support/clustering.h"

enum { MOST_RANKS = 7, MOST_DOCUMENTS = 2400 };

typedef struct meeting meeting;

typedef struct {
    kl_team team;
    meeting *all;
    const void *shown;  /* what the others may read, between two waits */
    int steps_to_fault; /* at which its progress is cancelled; 0 for never */
    klynge_context *context;
    uint32_t numbers[MOST_DOCUMENTS], count;
    klynge_result *result;
    kl_error error;
} rank;

struct meeting {
    pthread_barrier_t barrier;
    rank ranks[MOST_RANKS];
};

static void combine_one(kl_combination how, void *into, const void *from, size_t i) {
    if (how == KL_SUM_32)
        ((uint32_t *)into)[i] += ((const uint32_t *)from)[i];
    else if (how == KL_SUM_64)
        ((uint64_t *)into)[i] += ((const uint64_t *)from)[i];
    else if (how == KL_LEAST)
        ((int64_t *)into)[i] = KL_MIN(((int64_t *)into)[i], ((const int64_t *)from)[i]);
    else
        ((uint8_t *)into)[i] |= ((const uint8_t *)from)[i];
}

static void combine(kl_team *team, kl_combination how, void *values, size_t count) {
    static const size_t sizes[] = {[KL_SUM_32] = 4, [KL_SUM_64] = 8, [KL_LEAST] = 8, [KL_OR] = 1};
    rank *self = (rank *)team;
    self->shown = values;
    pthread_barrier_wait(&self->all->barrier);
    for (int other = 1; !team->rank && other < team->size; other++)
        for (size_t i = 0; i < count; i++)
            combine_one(how, values, self->all->ranks[other].shown, i);
    for (int other = 1; !team->rank && other < team->size; other++)
        memcpy((void *)self->all->ranks[other].shown, values, count * sizes[how]);
    pthread_barrier_wait(&self->all->barrier);
}

static void swap(kl_team *team, const kl_parcel *out, const kl_parcel *in) {
    rank *self = (rank *)team;
    self->shown = out;
    pthread_barrier_wait(&self->all->barrier);
    for (int other = 0; other < team->size; other++) {
        kl_parcel sent = ((const kl_parcel *)self->all->ranks[other].shown)[team->rank];
        if (sent.size)
            memcpy(in[other].bytes, sent.bytes, sent.size);
    }
    pthread_barrier_wait(&self->all->barrier);
}

static bool count_down(void *user, const char *stage, double done) {
    (void)stage;
    (void)done;
    return --((rank *)user)->steps_to_fault != 0;
}

static void *run_rank(void *user) {
    rank *self = user;
    klynge_status status = klynge_run(self->context, &self->result);
    if (status != KLYNGE_OK)
        kl_fail(&self->error, status, "%s", klynge_message(self->context));
    kl_team_finish(&self->team, &self->error);
    return NULL;
}

/* Each document goes to a random rank. */
static meeting *meet(int size, const char *algorithm, const char *settings, const char *texts,
                     uint64_t seed) {
    meeting *all = calloc(1, sizeof *all);
    assert_non_null(all);
    pthread_barrier_init(&all->barrier, NULL, (unsigned)size);
    for (int i = 0; i < size; i++) {
        rank *own = &all->ranks[i];
        *own = (rank){{i, size, .combine = combine, .swap = swap},
                      all,
                      .context = context_with(algorithm, settings, "")};
        klynge_clear(own->context);
        klynge_on_progress(own->context, count_down, own);
        own->context->team = &own->team;
        own->context->document_numbers = own->numbers;
    }
    char *copy = strdup(texts);
    char *rest = copy;
    for (uint32_t number = 0; rest; number++) {
        rank *own = &all->ranks[kl_random(&seed, (uint32_t)size)];
        own->numbers[own->count++] = number;
        add_all(own->context, strsep(&rest, "|"));
    }
    free(copy);
    return all;
}

static void run_all(meeting *all) {
    pthread_t threads[MOST_RANKS];
    int size = all->ranks[0].team.size;
    for (int i = 0; i < size; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_rank, &all->ranks[i]), 0);
    for (int i = 0; i < size; i++)
        pthread_join(threads[i], NULL);
}

static void part(meeting *all) {
    for (int i = 0; i < all->ranks[0].team.size; i++) {
        klynge_result_free(all->ranks[i].result);
        klynge_free(all->ranks[i].context);
    }
    pthread_barrier_destroy(&all->barrier);
    free(all);
}

static void expect_same(const klynge_cluster *a, const klynge_cluster *b, size_t count) {
    for (; count--; a++, b++) {
        assert_int_equal(a->label_count, b->label_count);
        for (size_t i = 0; i < a->label_count; i++)
            assert_string_equal(a->labels[i], b->labels[i]);
        assert_int_equal(a->word_count, b->word_count);
        for (size_t i = 0; i < a->word_count; i++)
            assert_string_equal(a->words[i], b->words[i]);
        assert_memory_equal(&a->score, &b->score, sizeof a->score);
        assert_int_equal(a->size, b->size);
        assert_memory_equal(a->documents, b->documents, a->size * sizeof *a->documents);
        assert_memory_equal(a->strengths, b->strengths, a->size * sizeof *a->strengths);
        assert_int_equal(a->cluster_count, b->cluster_count);
        expect_same(a->clusters, b->clusters, a->cluster_count);
    }
}

static const char *const team_algorithms[] = {"stc", "kmeans", "auto"};

static void any_sharing_gives_the_answer_of_one(void **state) {
    (void)state;
    static const char *const settings[] = {
        "", "depth=2", "clusters=5;assign-all=true", "sample=500", "ban=*a *;stemmer=none",
    };
    static const uint32_t sizes[] = {2, 9, 40, 300, 700, 1200, MOST_DOCUMENTS};
    for (uint32_t seed = 0; seed < 42; seed++) {
        const char *algorithm = team_algorithms[seed % 3];
        const char *setting = settings[seed % KL_COUNT(settings)];
        kl_buffer texts = planted_texts(seed, sizes[seed % KL_COUNT(sizes)], 2 + seed % 9);
        klynge_result *alone = cluster_texts(algorithm, setting, texts.items);
        meeting *all =
            meet(1 + (int)(seed / 3 * 5 % MOST_RANKS), algorithm, setting, texts.items, seed);
        run_all(all);
        assert_string_equal(all->ranks[0].error.message, "");
        assert_int_equal(all->ranks[0].result->cluster_count, alone->cluster_count);
        expect_same(all->ranks[0].result->clusters, alone->clusters, alone->cluster_count);
        part(all);
        klynge_result_free(alone);
        kl_buffer_free(&texts);
    }
}

static void a_failure_at_any_step_reaches_every_rank(void **state) {
    (void)state;
    kl_buffer texts = planted_texts(1, 600, 3);
    for (size_t i = 0; i < KL_COUNT(team_algorithms); i++) {
        bool failed = true;
        for (int step = 1; failed; step++) {
            meeting *all = meet(3, team_algorithms[i], "sample=500;depth=2", texts.items, 1);
            rank *faulty = &all->ranks[step % 3];
            faulty->steps_to_fault = step;
            run_all(all);
            failed = faulty->steps_to_fault <= 0;
            for (int r = 0; r < 3; r++)
                assert_int_equal(all->ranks[r].error.status, failed ? KLYNGE_CANCELLED : KLYNGE_OK);
            part(all);
        }
    }
    kl_buffer_free(&texts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sharing_gives_the_answer_of_one),
        cmocka_unit_test(a_failure_at_any_step_reaches_every_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
