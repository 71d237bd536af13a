#include "cluster/choose.h"

#include "base/bitset.h"
#include "base/sort.h"
#include "cluster/label.h"

enum { MOST_CHILDREN = 10 };

typedef struct {
    const kl_job *job;
    const kl_candidate *candidates;
    uint32_t count;
    size_t words;
    uint64_t *sets;  /* each candidate's rows */
    uint64_t *shown; /* the rows of those taken */
    float *worth;    /* the score, with that of the candidates inside; 0 once out of the race */
    float *bound;    /* of the gain, which only falls as more is shown */
    uint32_t *inside;
    const uint32_t *order; /* by worth, so that few gains need to be worked out */
} race;

KL_VECTORISED static uint32_t shared_with(const race *run, uint32_t index, const uint64_t *set) {
    return kl_bitset_shared(run->sets + index * run->words, set, run->words);
}

/* Sets `inside` for each candidate that is still in the race and would be a child of `outer`. */
static void find_inside(const race *run, uint32_t outer) {
    uint32_t *inside = run->inside;
    uint32_t larger = run->candidates[outer].size;
    for (uint32_t inner = 0; inner < run->count; inner++) {
        uint32_t smaller = run->candidates[inner].size;
        bool possible = run->worth[inner] > 0 && kl_nests(smaller, smaller, larger);
        inside[inner] = possible ? shared_with(run, inner, run->sets + outer * run->words) : 0;
    }
    kl_combine(run->job->corpus->team, run->job->arena, KL_SUM_32, inside, run->count);
    for (uint32_t inner = 0; inner < run->count; inner++)
        inside[inner] = kl_nests(inside[inner], run->candidates[inner].size, larger);
}

/* A parent is worth its best child at least, and so is taken before it. */
static void credit_parents(const race *run) {
    for (uint32_t outer = 0; outer < run->count; outer++) {
        find_inside(run, outer);
        float best_inside = 0;
        for (uint32_t inner = 0; inner < run->count; inner++)
            if (run->inside[inner])
                best_inside = KL_MAX(best_inside, run->candidates[inner].score);
        run->worth[outer] += best_inside;
    }
}

static race start_race(const kl_job *job, const kl_candidate *candidates, uint32_t count,
                       bool nesting) {
    size_t words = kl_bitset_words(job->corpus->rows.count);
    race run = {job,
                candidates,
                count,
                words,
                KL_ZEROS(job->arena, uint64_t, count * words),
                KL_ZEROS(job->arena, uint64_t, words),
                KL_NEW(job->arena, float, count),
                KL_NEW(job->arena, float, count),
                KL_NEW(job->arena, uint32_t, count),
                NULL};
    if (job->arena->failed)
        return run;
    for (uint32_t i = 0; i < count; i++) {
        run.worth[i] = candidates[i].score;
        kl_mark_rows(run.sets + i * words, candidates[i].members);
    }
    if (nesting)
        credit_parents(&run);
    for (uint32_t i = 0; i < count; i++)
        run.bound[i] = run.worth[i];
    run.order = kl_order_descending(job->arena, run.worth, count);
    return run;
}

/* A cluster that adds no rows is shown only to reach a count that the user asked for. */
static float gain(const race *run, uint32_t index, bool filling) {
    static const float LEAST_NOVEL = 0.2F;
    static const float LAST_RESORT = 1e-3F;
    uint32_t shown = kl_total(run->job, shared_with(run, index, run->shown));
    float novel = 1 - (float)shown / (float)run->candidates[index].size;
    return run->worth[index] * (novel >= LEAST_NOVEL ? novel : filling ? LAST_RESORT : 0);
}

/* KL_NONE when none gains anything. */
static uint32_t next_best(const race *run, bool filling) {
    kl_cell best = {KL_NONE, 0};
    for (uint32_t rank = 0; run->order && rank < run->count; rank++) {
        uint32_t index = run->order[rank];
        if (run->bound[index] <= best.value)
            continue;
        run->bound[index] = gain(run, index, filling);
        best = run->bound[index] > best.value ? (kl_cell){index, run->bound[index]} : best;
    }
    return best.index;
}

/* A parent lists all the rows of its children. */
static void absorb_children(const kl_job *job, kl_group *parent) {
    kl_accumulator strengths = kl_accumulator_new(job->arena, job->corpus->rows.count);
    if (job->arena->failed)
        return;
    kl_accumulate_vector(&strengths, parent->members, 1);
    for (uint32_t i = 0; i < parent->child_count; i++)
        kl_accumulate_vector(&strengths, parent->children[i].members, 1e-3F);
    kl_cell *cells = KL_NEW(job->arena, kl_cell, strengths.count);
    if (cells)
        parent->members = kl_drain(&strengths, cells);
}

static void nest(const race *run, const kl_level *level, uint32_t outer, kl_group *group) {
    kl_candidate *inside = KL_NEW(run->job->arena, kl_candidate, run->count);
    uint32_t count = 0;
    find_inside(run, outer);
    for (uint32_t i = 0; inside && i < run->count; i++) {
        if (run->inside[i]) {
            inside[count++] = run->candidates[i];
            run->bound[i] = 0;
        }
    }
    kl_level below = {group, level, level->depth - 1};
    if (count && kl_choose(run->job, &below, inside, count, MOST_CHILDREN))
        absorb_children(run->job, group);
}

bool kl_choose(const kl_job *job, const kl_level *level, const kl_candidate *candidates,
               uint32_t count, uint32_t most) {
    kl_group *parent = level->parent;
    kl_job naming = *job;
    naming.corpus = job->quotes ? job->quotes : job->corpus;
    race run = start_race(job, candidates, count, level->depth > 1);
    parent->children = KL_NEW(job->arena, kl_group, KL_MIN(count, most));
    uint32_t *taken = KL_NEW(job->arena, uint32_t, count);
    while (kl_job_ok(job) && parent->child_count < most) {
        uint32_t best = next_best(&run, job->wanted && !level->above);
        if (best == KL_NONE)
            break;
        kl_group group = {candidates[best].members, .score = run.bound[best]};
        run.worth[best] = run.bound[best] = 0;
        for (uint32_t i = 0; i < candidates[best].phrase_count && !group.label_count; i++)
            kl_offer_label(&naming, level, &group, candidates[best].phrases[i], NULL);
        if (!group.label_count)
            continue;
        if (level->depth > 1)
            nest(&run, level, best, &group);
        for (size_t i = 0; i < run.words; i++)
            run.shown[i] |= run.sets[best * run.words + i];
        taken[parent->child_count] = best;
        parent->children[parent->child_count++] = group;
    }
    for (uint32_t child = 0; child < parent->child_count; child++) {
        const kl_candidate *source = &candidates[taken[child]];
        for (uint32_t i = 1; i < source->phrase_count; i++)
            kl_offer_label(&naming, level, &parent->children[child], source->phrases[i], NULL);
    }
    return kl_job_ok(job);
}
