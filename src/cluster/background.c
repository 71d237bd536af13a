#include "cluster/background.h"

#include <math.h>
#include <omp.h>

#include "cluster/sample.h"

enum {
    FIRST_ROWS = 2000, /* are looked at first, for the commonest words alone */
    COMMONEST_WORDS = 16,
    FIRST_EVIDENCE = 8,
    FULL_EVIDENCE = 18,
    ITEMS_READ = 100, /* of a row: in long rows all words go together */
    FEWEST_ROWS_TO_JUDGE = 20,
};

typedef struct {
    kl_matrix rows, words; /* the topical words of each row, and the transpose */
    double least_evidence; /* more than chance gives to any pair that is tried */
} incidence;

static incidence read_rows(const kl_job *job, uint32_t count, double least_evidence) {
    const kl_corpus *corpus = job->corpus;
    uint32_t own = kl_rows_below(&corpus->rows, count);
    /* A word is left out where it is unlikely to be in two of these rows. */
    uint32_t terms = kl_terms_as_frequent(corpus, 2 * (corpus->rows.total / count));
    kl_matrix rows = kl_matrix_new(job->arena, own, terms, (size_t)own * ITEMS_READ);
    kl_accumulator words = kl_accumulator_new(job->arena, terms);
    for (uint32_t row = 0; !job->arena->failed && row < own; row++) {
        uint32_t end = KL_MIN(corpus->starts[row + 1], corpus->starts[row] + ITEMS_READ);
        for (uint32_t place = corpus->starts[row]; place < end; place++)
            if (corpus->items[place] < terms && corpus->kinds[corpus->items[place]] == KL_WORD)
                kl_accumulate(&words, corpus->items[place], 1);
        kl_matrix_end_row(&rows, kl_drain(&words, kl_matrix_next_row(&rows)).size);
    }
    rows = kl_first_rows(job, &rows, count);
    return (incidence){rows, kl_transpose(job->arena, &rows), least_evidence};
}

/* Is another word clearly more common in the word's rows than in the rest? By the G-test. */
static bool goes_with(const incidence *text, double together, double own_rows, double other_rows) {
    static const double LEAST_LIFT = 1.5;
    double share = own_rows / text->rows.rows;
    double apart = other_rows - together;
    if (together * (1 - share) <= LEAST_LIFT * apart * share)
        return false;
    return together * log(together / (other_rows * share)) +
               (apart > 0 ? apart * log(apart / (other_rows * (1 - share))) : 0) >
           text->least_evidence;
}

/* `together` is all 0 before and after. */
static bool has_companion(const incidence *text, uint32_t term, kl_accumulator *together) {
    enum { FEWEST_TOGETHER = 5 };
    kl_vector own = kl_row(&text->words, term);
    for (uint32_t i = 0; i < own.size; i++) {
        kl_vector row = kl_row(&text->rows, own.cells[i].index);
        for (uint32_t j = 0; j < row.size; j++)
            kl_accumulate(together, row.cells[j].index, 1);
    }
    bool found = false;
    while (together->count) {
        uint32_t other = together->touched[--together->count];
        found = found || (other != term && together->sums[other] >= FEWEST_TOGETHER &&
                          goes_with(text, together->sums[other], own.size,
                                    kl_row(&text->words, other).size));
        together->sums[other] = 0;
    }
    return found;
}

enum { NOT_JUDGED, IS_BACKGROUND, HAS_COMPANION };

/* The verdicts on the first `terms` terms. */
static const uint8_t *judge_words(const kl_job *job, const incidence *text, uint32_t terms) {
    const kl_team *team = job->corpus->team;
    uint8_t *verdicts = KL_ZEROS(job->arena, uint8_t, terms);
    kl_accumulator together[KL_MOST_THREADS];
    for (int i = 0; i < job->threads; i++)
        together[i] = kl_accumulator_new(job->arena, text->rows.columns);
    if (job->arena->failed)
        return NULL;
#pragma omp parallel num_threads(job->threads)
    {
        kl_accumulator own = together[omp_get_thread_num()];
#pragma omp for schedule(dynamic)
        for (uint32_t term = (uint32_t)kl_own_rank(team); term < terms;
             term += (uint32_t)kl_ranks(team))
            if (kl_row(&text->words, term).size >= FEWEST_ROWS_TO_JUDGE)
                verdicts[term] = has_companion(text, term, &own) ? HAS_COMPANION : IS_BACKGROUND;
    }
    kl_combine(job->corpus->team, job->arena, KL_OR, verdicts, terms);
    return job->arena->failed ? NULL : verdicts;
}

/* The share of the first `most` judged words that are background. */
static double background_share(const uint8_t *verdicts, uint32_t terms, uint32_t most) {
    uint32_t judged = 0;
    uint32_t background = 0;
    for (uint32_t term = 0; verdicts && term < terms && judged < most; term++) {
        judged += verdicts[term] != NOT_JUDGED;
        background += verdicts[term] == IS_BACKGROUND;
    }
    return (double)background / KL_MAX(judged, 1);
}

static bool seems_to_have_background(const kl_job *job) {
    incidence text = read_rows(job, FIRST_ROWS, FIRST_EVIDENCE);
    uint32_t terms = 0;
    for (uint32_t words = 0;
         !job->arena->failed && terms < text.words.rows && words < COMMONEST_WORDS; terms++)
        words += kl_row(&text.words, terms).size > 0;
    return background_share(judge_words(job, &text, terms), terms, COMMONEST_WORDS) > 0.5;
}

bool kl_stop_background_words(const kl_job *job, kl_corpus *corpus) {
    /* Where hardly any words go together, single words are all the topics that there are. */
    static const double MOST_BACKGROUND = 0.95;
    if (!job->settings->find_stop_words || corpus->rows.total < FIRST_ROWS)
        return true;
    kl_mark mark = kl_arena_mark(job->arena);
    if (seems_to_have_background(job)) {
        incidence text = read_rows(job, KL_MAX(kl_sample_size(job), FIRST_ROWS), FULL_EVIDENCE);
        uint32_t terms = text.rows.columns;
        const uint8_t *verdicts = judge_words(job, &text, terms);
        bool holds = background_share(verdicts, terms, COMMONEST_WORDS) > 0.5 &&
                     background_share(verdicts, terms, terms) < MOST_BACKGROUND;
        for (uint32_t term = 0; holds && term < terms; term++)
            if (verdicts[term] == IS_BACKGROUND)
                corpus->kinds[term] = KL_STOP;
    }
    kl_arena_release(job->arena, mark);
    return kl_job_ok(job);
}
