/* Suffix Tree Clustering (Zamir and Etzioni, 1998; Galåen, 2008, chapters 5 and 8): every shared
 * phrase is a base cluster, and the best of them merge where their rows overlap. */
#include <math.h>

#include "base/forest.h"
#include "base/sort.h"
#include "cluster/bases.h"
#include "cluster/excerpt.h"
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

/* `rarity` is the sum of the words' idf. */
static float plain_score(const kl_job *job, const kl_phrase *phrase, float rarity) {
    const kl_corpus *corpus = job->corpus;
    int scoring = job->settings->stc.scoring;
    if (scoring == KL_SCORE_BALANCED)
        return balanced_score(phrase, rarity,
                              (float)corpus->item_total / (float)corpus->rows.total);
    return (float)phrase->frequency *
           thesis_factor(phrase, scoring == KL_SCORE_BY_IDF ? rarity : 0);
}

static float score_phrase(const kl_job *job, const kl_phrase *phrase, const float *idf) {
    float rarity = 0;
    for (uint32_t i = 0; i < phrase->length; i++)
        rarity += idf[phrase->terms[i]];
    return kl_readability(job->corpus, phrase) * plain_score(job, phrase, rarity);
}

/* No phrase in `frequency` rows or fewer scores more. */
static float best_possible(const kl_job *job, uint32_t frequency) {
    enum { MANY_REPEATS = 3 };
    float rows = (float)job->corpus->rows.total + 1;
    float rarest = logf(rows / (float)frequency);
    float of_common_word = fminf(-logf((float)job->settings->stc.common_words), rarest) + 1 / rows;
    float best = 0;
    for (int words = 1; words < KL_LONGEST_PHRASE; words++) {
        kl_phrase ideal = {.uses = MANY_REPEATS * frequency,
                           .frequency = frequency,
                           .length = KL_LONGEST_PHRASE,
                           .topical_words = (uint16_t)words};
        float rarity = (float)words * rarest + (float)(KL_LONGEST_PHRASE - words) * of_common_word;
        best = fmaxf(best, plain_score(job, &ideal, rarity));
    }
    return best * fmaxf(job->corpus->heaviest_field, 1);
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

typedef struct {
    kl_phrase *phrases; /* best first */
    float *scores;
    uint32_t count, most;
} selection;

/* Takes those of the listed phrases that may be labels. Bans need to see them written. */
static void pick_among(const kl_job *job, const kl_phrases *phrases, const float *scores,
                       const uint32_t *listed, uint32_t count, selection *picked) {
    kl_mark mark = kl_arena_mark(job->arena);
    kl_phrase *written = KL_NEW(job->arena, kl_phrase, count);
    for (uint32_t i = 0; written && i < count; i++)
        written[i] = phrases->items[listed[i]];
    kl_excerpt text = {.job = *job};
    if (!written || (job->bans && !kl_excerpt_of_phrases(&text, job, written, count)))
        return;
    for (uint32_t i = 0; i < count && picked->count < picked->most; i++) {
        if (scores[listed[i]] > job->settings->stc.threshold &&
            kl_can_label(&text.job, &written[i])) {
            picked->scores[picked->count] = scores[listed[i]];
            picked->phrases[picked->count++] = phrases->items[listed[i]];
        }
    }
    kl_arena_release(job->arena, mark);
}

static void pick_best(const kl_job *job, uint32_t least_frequency, selection *picked) {
    uint32_t rows = job->corpus->rows.total;
    kl_phrase_scope scope = {.least_frequency = least_frequency, .pulse = kl_job_pulse(job)};
    if (rows >= FEWEST_ROWS_WITH_COMMON_WORDS)
        scope.most_frequency = KL_MAX(1, (uint32_t)(job->settings->stc.common_words * rows));
    kl_phrases phrases;
    picked->count = 0;
    if (!kl_job_step(job, KL_FINDING_PHRASES, 0) ||
        !kl_phrases_find(&phrases, job->corpus, scope, job->threads, job->arena))
        return;
    const float *scores = score_phrases(job, &phrases);
    uint32_t ranked = job->bans ? phrases.count : KL_MIN(picked->most, phrases.count);
    const uint32_t *order = kl_order_greatest(job->arena, scores, phrases.count, ranked);
    for (uint32_t first = 0, step = picked->most;
         kl_job_ok(job) && first < ranked && picked->count < picked->most; first += step, step *= 2)
        pick_among(job, &phrases, scores, order + first, KL_MIN(step, ranked - first), picked);
}

/* Most phrases are far too rare to be among the best, and leaving them out saves most of the work.
 * The bar is guessed, and lowered until nothing below it could have been picked. */
static selection find_best_phrases(const kl_job *job) {
    enum { GUESS_BELOW_LAST_WORD = 24, LOWERING = 4 };
    const kl_corpus *corpus = job->corpus;
    double threshold = job->settings->stc.threshold;
    uint32_t most = threshold > 0 ? MOST_BASES : (uint32_t)job->settings->stc.base_clusters;
    selection picked = {KL_NEW(job->arena, kl_phrase, most), KL_NEW(job->arena, float, most), 0,
                        most};
    uint32_t bar =
        most < corpus->shared_count ? corpus->frequencies[most] / GUESS_BELOW_LAST_WORD : 0;
    kl_mark mark = kl_arena_mark(job->arena);
    for (bar = KL_MAX(bar, 2); kl_job_ok(job); kl_arena_release(job->arena, mark)) {
        pick_best(job, bar, &picked);
        double needed = picked.count == most ? picked.scores[most - 1] : threshold;
        if (bar == 2 || best_possible(job, bar - 1) < needed)
            break;
        do
            bar = KL_MAX(bar - 1 - bar / LOWERING, 2);
        while (bar > 2 && best_possible(job, bar - 1) >= needed);
    }
    return picked;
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
    selection picked = find_best_phrases(job);
    if (!kl_job_step(job, "merging", 0))
        return false;
    kl_matrix members = kl_phrase_rows(job->arena, &(kl_phrases){picked.phrases, picked.count},
                                       kl_sequence(job->arena, picked.count), picked.count,
                                       job->corpus->rows.count);
    kl_base *bases = KL_NEW(job->arena, kl_base, picked.count);
    kl_excerpt text;
    if (!kl_excerpt_of_phrases(&text, job, picked.phrases, picked.count))
        return false;
    for (uint32_t i = 0; i < picked.count; i++) {
        bases[i] = (kl_base){&picked.phrases[i], kl_row(&members, i), .score = picked.scores[i]};
        grade(job->corpus, bases[i].members);
    }
    kl_job merging = *job;
    merging.quotes = text.job.corpus;
    kl_merge_rule rule = {.overlap = (float)job->settings->stc.overlap};
    return kl_merge_bases(&merging, top, bases, picked.count, rule);
}
