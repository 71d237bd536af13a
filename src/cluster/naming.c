#include "cluster/naming.h"

#include <math.h>

#include "base/bitset.h"
#include "base/sort.h"
#include "cluster/excerpt.h"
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
    kl_excerpt text;
    const uint32_t *sizes; /* by set, before it was sampled */
    kl_matrix homes; /* by row: its sets, each with the share of that set that the row stands for */
    float *stands_for; /* by row: how many rows; 0 outside the sample */
    uint32_t *rows;
    uint32_t count;
} sample;

/* Each member that is kept gets the share of the row that is this set's. */
static void thin_out(const kl_job *job, kl_matrix *sets, const uint32_t *sizes) {
    const kl_rows *rows = &job->corpus->rows;
    uint8_t *home_counts = KL_ZEROS(job->arena, uint8_t, rows->count);
    if (job->arena->failed)
        return;
    for (uint32_t i = 0; i < kl_cell_count(sets); i++)
        home_counts[sets->cells[i].index]++;
    uint32_t kept = 0;
    for (uint32_t set = 0, i = 0; set < sets->rows; set++) {
        uint32_t end = kl_rows_below(rows, kl_sample_bound(rows, SAMPLED_ROWS, sizes[set]));
        for (; i < sets->starts[set + 1]; i++) {
            uint32_t row = sets->cells[i].index;
            if (row < end)
                sets->cells[kept++] = (kl_cell){row, 1.0F / (float)home_counts[row]};
        }
        sets->starts[set + 1] = kept;
    }
}

static bool draw_sample(sample *drawn, const kl_job *job, const kl_group *parent) {
    kl_arena *arena = job->arena;
    kl_vector left = kl_unplaced(job, parent);
    kl_matrix sets = kl_member_sets(job, parent, left.size);
    if (arena->failed)
        return false;
    kl_matrix_add_row(&sets, left);
    *drawn = (sample){.sizes = kl_set_sizes(job, &sets)};
    thin_out(job, &sets, drawn->sizes);
    if (!kl_excerpt_of(&drawn->text, job, &sets))
        return false;
    drawn->homes = kl_transpose(arena, &drawn->text.sets);
    drawn->stands_for = KL_ZEROS(arena, float, drawn->homes.rows);
    drawn->rows = KL_NEW(arena, uint32_t, drawn->homes.rows);
    for (uint32_t row = 0; !arena->failed && row < drawn->homes.rows; row++) {
        kl_vector homes = kl_row(&drawn->homes, row);
        for (kl_cell *home = homes.cells; home < homes.cells + homes.size; home++) {
            float share = 1 / (float)kl_row(&drawn->text.sets, home->index).size;
            drawn->stands_for[row] += share * (float)drawn->sizes[home->index] * home->value;
            home->value = share;
        }
        if (homes.size)
            drawn->rows[drawn->count++] = row;
    }
    return !arena->failed;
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
            float size = (float)drawn->sizes[set];
            float inside = covered[i].value * size;
            float precision = fminf(inside / everywhere, 1);
            if (set < groups && inside > fminf(1.5F, size - 0.5F))
                consider(&lists[set], (candidate){p, worth * covered[i].value * sqrtf(precision)});
        }
    }
}

/* Every group gets its first label before any gets a second. */
static void give_labels(const kl_job *job, const kl_level *level, const kl_phrases *phrases,
                        const shortlist *lists, const kl_matrix *sets) {
    static const float LEAST_SHARE_OF_BEST = 0.35F;
    uint64_t *rows = KL_ZEROS(job->arena, uint64_t, kl_bitset_words(job->corpus->rows.count));
    for (uint32_t most = 1; rows && most <= KL_MOST_LABELS; most += KL_MOST_LABELS - 1) {
        for (uint32_t g = 0; g < level->parent->child_count; g++) {
            kl_group *group = &level->parent->children[g];
            const candidate *items = lists[g].items;
            kl_vector members = kl_row(sets, g);
            kl_mark_rows(rows, members);
            for (uint32_t i = 0; i < lists[g].count && group->label_count < most; i++)
                if (most == 1 || items[i].score >= LEAST_SHARE_OF_BEST * items[0].score)
                    kl_offer_label(job, level, group, &phrases->items[items[i].phrase], rows);
            for (uint32_t i = 0; i < members.size; i++)
                rows[members.cells[i].index / 64] = 0;
            if (!group->label_count && most == 1)
                kl_label_from_text(job, level, group, members);
        }
    }
}

bool kl_name_level(const kl_job *job, const kl_level *level, const kl_vector *terms) {
    kl_group *parent = level->parent;
    sample drawn;
    if (!parent->child_count || !draw_sample(&drawn, job, parent))
        return kl_job_ok(job);
    job = &drawn.text.job;
    shortlist *lists = KL_ZEROS(job->arena, shortlist, parent->child_count);
    kl_phrase_scope scope = {drawn.rows, drawn.count, SAMPLED_ITEMS, .least_frequency = 2};
    kl_phrases phrases;
    if (!kl_job_ok(job) || !kl_phrases_find(&phrases, job->corpus, scope, job->threads, job->arena))
        return false;
    fill_shortlists(job, &phrases, &drawn, lists, parent->child_count);
    give_labels(job, level, &phrases, lists, &drawn.text.sets);
    for (uint32_t i = 0; i < parent->child_count; i++)
        kl_give_words(job, &parent->children[i], terms[i], kl_row(&drawn.text.sets, i));

    uint32_t kept = 0;
    for (uint32_t i = 0; i < parent->child_count; i++)
        if (parent->children[i].label_count)
            parent->children[kept++] = parent->children[i];
    parent->child_count = kept;
    return kl_job_ok(job);
}
