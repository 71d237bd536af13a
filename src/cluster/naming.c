#include "cluster/naming.h"

#include <math.h>

#include "base/bitset.h"
#include "base/sort.h"
#include "cluster/label.h"

enum {
    SAMPLED_ROWS = 250, /* of each group: enough to tell a phrase's coverage within a few percent */
    SAMPLED_ITEMS = 160, /* of each row: a text says early what it is about */
    SHORTLIST = 24,
};

typedef struct {
    uint32_t phrase;
    float score;
} candidate;

typedef struct {
    candidate items[SHORTLIST]; /* best first */
    uint32_t count;
} shortlist;

/* The rows whose phrases are read. The parent's rows that are in no child form one more set. */
typedef struct {
    kl_matrix homes; /* by row: its sets, each with the share of that set that the row stands for */
    float *stands_for; /* by row: how many rows; 0 outside the sample */
    float *sizes;      /* by set */
    uint32_t *rows;
    uint32_t count;
} sample;

/* Rows are in the order of their hashes, so the first of a set are a random sample of it. */
static sample draw_sample(const kl_job *job, const kl_group *parent) {
    kl_vector left = kl_unplaced(job, parent);
    kl_matrix sets = kl_member_sets(job, parent, left.size);
    if (!job->arena->failed)
        kl_matrix_add_row(&sets, left);
    uint32_t rows = job->corpus->rows.count;
    sample drawn = {kl_transpose(job->arena, &sets), KL_ZEROS(job->arena, float, rows),
                    KL_NEW(job->arena, float, sets.rows), KL_NEW(job->arena, uint32_t, rows), 0};
    uint32_t *taken = KL_ZEROS(job->arena, uint32_t, sets.rows);
    for (uint32_t set = 0; !job->arena->failed && set < sets.rows; set++)
        drawn.sizes[set] = (float)kl_row(&sets, set).size;
    for (uint32_t row = 0; !job->arena->failed && row < rows; row++) {
        kl_vector homes = kl_row(&drawn.homes, row);
        for (uint32_t i = 0; i < homes.size; i++) {
            uint32_t set = homes.cells[i].index;
            float share = 1 / fminf(drawn.sizes[set], SAMPLED_ROWS);
            homes.cells[i].value = taken[set]++ < SAMPLED_ROWS ? share : 0;
            drawn.stands_for[row] += homes.cells[i].value * drawn.sizes[set] / (float)homes.size;
        }
        if (drawn.stands_for[row] > 0)
            drawn.rows[drawn.count++] = row;
    }
    return drawn;
}

static void consider(shortlist *list, candidate added) {
    if (list->count == SHORTLIST && added.score <= list->items[SHORTLIST - 1].score)
        return;
    list->count += list->count < SHORTLIST;
    uint32_t at = list->count - 1;
    for (; at && list->items[at - 1].score < added.score; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = added;
}

/* "registered", "directed by Katt Shea": a name seldom begins with an English past form in lower
 * case. "speed" and "red" are no such forms. */
static bool begins_as_verb(const kl_corpus *corpus, const kl_phrase *phrase) {
    kl_suffix at = phrase->occurrences[0];
    klynge_text word = kl_strings_get(&corpus->lexicon->forms,
                                      kl_token_number(*kl_corpus_tokens(corpus, at.row, at.place)));
    const char *end = word.bytes + word.length;
    return corpus->rows.main_language == KL_ENGLISH && word.length > 4 && word.bytes[0] >= 'a' &&
           !strcmp(end - 2, "ed") && end[-3] != 'e';
}

/* A phrase of several words is rarer than any of them and says more. */
static float appeal(const kl_corpus *corpus, const kl_phrase *phrase) {
    static const float SEVERAL_TOPICAL_WORDS = 2.8F;
    static const float VERB = 0.3F;
    static const float SEVERAL_WORDS = 1.4F;
    float bonus = phrase->topical_words > 1 ? SEVERAL_TOPICAL_WORDS
                  : phrase->length > 1      ? SEVERAL_WORDS
                                            : 1;
    return kl_readability(corpus, phrase) * sqrtf(kl_insistence(phrase)) * bonus *
           (begins_as_verb(corpus, phrase) ? VERB : 1);
}

static void fill_shortlists(const kl_job *job, const kl_phrases *phrases, const sample *drawn,
                            shortlist *lists, uint32_t groups) {
    kl_accumulator coverage = kl_accumulator_new(job->arena, groups + 1);
    kl_cell *covered = KL_NEW(job->arena, kl_cell, groups + 1);
    uint32_t *last_phrase = KL_ZEROS(job->arena, uint32_t, job->corpus->rows.count);
    for (uint32_t p = 0; !job->arena->failed && p < phrases->count; p++) {
        const kl_phrase *phrase = &phrases->items[p];
        float worth = appeal(job->corpus, phrase);
        float everywhere = 0;
        for (uint32_t i = 0; worth > 0 && i < phrase->occurrence_count; i++) {
            uint32_t row = phrase->occurrences[i].row;
            if (last_phrase[row] == p + 1)
                continue;
            last_phrase[row] = p + 1;
            everywhere += drawn->stands_for[row];
            kl_accumulate_vector(&coverage, kl_row(&drawn->homes, row), 1);
        }
        kl_vector shares = kl_drain(&coverage, covered);
        for (uint32_t i = 0; i < shares.size; i++) {
            uint32_t set = covered[i].index;
            float inside = covered[i].value * drawn->sizes[set];
            float precision = fminf(inside / everywhere, 1);
            if (set < groups && inside > fminf(1.5F, drawn->sizes[set] - 0.5F))
                consider(&lists[set], (candidate){p, worth * covered[i].value * sqrtf(precision)});
        }
    }
}

/* Every group gets its first label before any gets a second. */
static void give_labels(const kl_job *job, const kl_level *level, const kl_phrases *phrases,
                        const shortlist *lists) {
    static const float LEAST_SHARE_OF_BEST = 0.35F;
    uint64_t *rows = KL_ZEROS(job->arena, uint64_t, kl_bitset_words(job->corpus->rows.count));
    for (uint32_t most = 1; rows && most <= KL_MOST_LABELS; most += KL_MOST_LABELS - 1) {
        for (uint32_t g = 0; g < level->parent->child_count; g++) {
            kl_group *group = &level->parent->children[g];
            const candidate *items = lists[g].items;
            kl_mark_rows(rows, group->members);
            for (uint32_t i = 0; i < lists[g].count && group->label_count < most; i++)
                if (most == 1 || items[i].score >= LEAST_SHARE_OF_BEST * items[0].score)
                    kl_offer_label(job, level, group, &phrases->items[items[i].phrase], rows);
            for (uint32_t i = 0; i < group->members.size; i++)
                rows[group->members.cells[i].index / 64] = 0;
            if (!group->label_count && most == 1)
                kl_label_from_text(job, level, group);
        }
    }
}

bool kl_name_level(const kl_job *job, const kl_level *level) {
    kl_group *parent = level->parent;
    if (!parent->child_count)
        return kl_job_ok(job);
    sample drawn = draw_sample(job, parent);
    shortlist *lists = KL_ZEROS(job->arena, shortlist, parent->child_count);
    kl_phrase_scope scope = {drawn.rows, drawn.count, SAMPLED_ITEMS, .least_frequency = 2};
    kl_phrases phrases;
    if (!kl_job_ok(job) || !kl_phrases_find(&phrases, job->corpus, scope, job->threads, job->arena))
        return false;
    fill_shortlists(job, &phrases, &drawn, lists, parent->child_count);
    give_labels(job, level, &phrases, lists);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < parent->child_count; i++)
        if (parent->children[i].label_count)
            parent->children[kept++] = parent->children[i];
    parent->child_count = kept;
    return kl_job_ok(job);
}
