/* Suffix Tree Clustering (Zamir and Etzioni, 1998; Galåen, 2008, chapters 5 and 8): every shared
 * phrase is a base cluster, and the best of them merge where their rows overlap. */
#include <math.h>

#include "base/sort.h"
#include "cluster/bases.h"
#include "cluster/label.h"

enum { MOST_BASES = 10000, LONGEST_REWARDED = 6, FEWEST_ROWS_WITH_COMMON_WORDS = 10 };

/* Thesis 8.2, where the size of a phrase is the number of its words that score. */
static float thesis_factor(const kl_phrase *phrase, float rarity) {
    float size = phrase->topical_words;
    float unscored = 0.001F * ((float)phrase->length - size);
    if (size == 1)
        return 0.3F + rarity / 10 + unscored;
    if (size <= LONGEST_REWARDED)
        return 1.75F + size / 2 + rarity / (size * 10) + unscored;
    return 4.75F + rarity * LONGEST_REWARDED / (size * 10) + unscored;
}

/* The thesis's schemes put two rows with a sentence in common above twenty that share their topic's
 * word. Here the first row counts for nothing, since any phrase has one, and a word counts for more
 * in a short row. In a long one it is likely to be there in passing. */
static float balanced_score(const kl_phrase *phrase, float rarity, float row_length) {
    static const float SNIPPET_LENGTH = 50;
    static const float WITH_FURTHER_WORDS = 0.5F;
    float word =
        (fminf(SNIPPET_LENGTH / row_length, 1) + (phrase->length > 1 ? WITH_FURTHER_WORDS : 0)) *
        kl_insistence(phrase) * (0.5F + rarity / 5);
    return (float)(phrase->frequency - 1) *
           (phrase->topical_words == 1 ? word : thesis_factor(phrase, rarity));
}

static float score_phrase(const kl_job *job, const kl_phrase *phrase, const float *idf) {
    const kl_corpus *corpus = job->corpus;
    int scoring = job->settings->stc.scoring;
    const uint32_t *terms = kl_phrase_terms(corpus, phrase);
    float rarity = 0;
    for (uint32_t i = 0; scoring != KL_SCORE_BY_LENGTH && i < phrase->length; i++)
        rarity += idf[terms[i]];
    float row_length = (float)corpus->starts[corpus->rows.count] / (float)corpus->rows.count;
    return kl_readability(corpus, phrase) *
           (scoring == KL_SCORE_BALANCED
                ? balanced_score(phrase, rarity, row_length)
                : (float)phrase->frequency * thesis_factor(phrase, rarity));
}

static float *score_phrases(const kl_job *job, const kl_phrases *phrases) {
    enum { LEAST_PHRASES_A_THREAD = 5000 };
    const float *idf =
        kl_find_columns(job->arena, job->corpus, (kl_recipe){.weighting = KL_SMART}).weights;
    float *scores = KL_NEW(job->arena, float, phrases->count);
    if (job->arena->failed)
        return NULL;
#pragma omp parallel for num_threads(                                                              \
    kl_threads_for(job->threads, phrases->count, LEAST_PHRASES_A_THREAD))
    for (uint32_t i = 0; i < phrases->count; i++)
        scores[i] = score_phrase(job, &phrases->items[i], idf);
    return scores;
}

static uint32_t pick_best(const kl_job *job, const kl_phrases *phrases, const float *scores,
                          uint32_t *picked) {
    double threshold = job->settings->stc.threshold;
    uint32_t most = threshold > 0 ? MOST_BASES : (uint32_t)job->settings->stc.base_clusters;
    uint32_t ranked = job->bans ? phrases->count : KL_MIN(most, phrases->count);
    const uint32_t *order = kl_order_greatest(job->arena, scores, phrases->count, ranked);
    uint32_t count = 0;
    for (uint32_t i = 0; order && i < ranked && count < most; i++)
        if (scores[order[i]] > threshold && kl_can_label(job, &phrases->items[order[i]]))
            picked[count++] = order[i];
    return count;
}

/* A phrase says more about a row that repeats it, and less about a long one. */
static void grade(const kl_corpus *corpus, kl_vector members) {
    for (uint32_t i = 0; i < members.size; i++) {
        uint32_t row = members.cells[i].index;
        members.cells[i].value =
            sqrtf(members.cells[i].value / (float)(corpus->starts[row + 1] - corpus->starts[row]));
    }
}

bool kl_stc(kl_job *job, const kl_level *top) {
    uint32_t rows = job->corpus->rows.count;
    kl_phrase_scope scope = {.least_frequency = 2};
    if (rows >= FEWEST_ROWS_WITH_COMMON_WORDS)
        scope.most_frequency = KL_MAX(1, (uint32_t)(job->settings->stc.common_words * rows));
    kl_phrases phrases;
    if (!kl_job_step(job, "finding phrases", 0) ||
        !kl_phrases_find(&phrases, job->corpus, scope, job->threads, job->arena))
        return false;

    const float *scores = score_phrases(job, &phrases);
    uint32_t *picked = KL_NEW(job->arena, uint32_t, KL_MIN(phrases.count, MOST_BASES));
    if (!kl_job_step(job, "merging", 0))
        return false;
    uint32_t count = pick_best(job, &phrases, scores, picked);
    kl_matrix members = kl_phrase_rows(job->arena, &phrases, picked, count, rows);
    kl_base *bases = KL_NEW(job->arena, kl_base, count);
    if (!kl_job_ok(job))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        bases[i] = (kl_base){&phrases.items[picked[i]], kl_row(&members, i), scores[picked[i]]};
        grade(job->corpus, bases[i].members);
    }
    kl_merge_rule rule = {.overlap = (float)job->settings->stc.overlap};
    return kl_merge_bases(job, top, bases, count, rule);
}
