/* What every algorithm is given, and the tree that it builds. */
#ifndef KL_JOB_H
#define KL_JOB_H

#include "cluster/bans.h"
#include "matrix/weights.h"

enum { KL_MOST_LABELS = 3, KL_MOST_WORDS = 8 };

typedef struct {
    const char *text;
    const uint32_t *terms;
    uint32_t length;
    uint64_t meaning;  /* a hash of the set of its topical words */
    uint64_t spelling; /* a hash of its folded text */
} kl_label;

typedef struct kl_group {
    kl_vector members; /* this rank's rows, each with a positive strength on any scale */
    float score;
    kl_label labels[KL_MOST_LABELS];
    uint32_t label_count;
    const char *words[KL_MOST_WORDS];
    uint32_t word_count;
    struct kl_group *children;
    uint32_t child_count;
} kl_group;

/* The children of `parent`, and the way up from them. The root has all rows and no label. */
typedef struct kl_level {
    kl_group *parent;
    const struct kl_level *above;
    int depth; /* levels still to make, this one included */
} kl_level;

typedef struct {
    const kl_corpus *corpus;
    const kl_corpus *quotes; /* where the phrases of bases occur, if not in `corpus` */
    const kl_settings *settings;
    uint32_t wanted; /* clusters on the first level; 0 to find it from the data */
    int threads;
    kl_bans *bans;
    kl_arena *arena; /* running out of it is a failure that needs no message */
    kl_arena *kept;  /* for finished levels of a tree */
    kl_error *error;
    klynge_progress progress;
    void *user;
    const uint32_t *document_numbers; /* as the context has them */
    klynge_merge *merges;             /* a dendrogram over the rows, if one was asked for */
} kl_job;

/* Gives `top->parent` its labelled children, best first. */
typedef bool kl_algorithm(kl_job *job, const kl_level *top);

kl_algorithm kl_auto, kl_stc, kl_lingo, kl_shoc, kl_kmeans, kl_bisecting, kl_agglomerative;

static inline kl_crew kl_crew_of(const kl_job *job) {
    return (kl_crew){job->arena, job->threads, job->corpus->team};
}

/* Over the job's ranks. A value is not negative. */
uint32_t kl_total(const kl_job *job, uint32_t count);
float kl_least(const kl_job *job, float value);
float kl_most(const kl_job *job, float value);

/* The size of each set on all ranks. */
uint32_t *kl_set_sizes(const kl_job *job, const kl_matrix *sets);

/* The root of a tree. */
kl_group kl_all_rows(const kl_job *job);

/* Moves the children of `parent`, but not theirs, to the kept arena, and releases all else that the
 * job took since `mark`. A deep tree then needs no more working memory than one level. */
bool kl_keep_children(const kl_job *job, kl_group *parent, kl_mark mark);

/* Adds the members to a bit set of rows. */
void kl_mark_rows(uint64_t *set, kl_vector members);

/* The members of `parent` that none of its children has. */
kl_vector kl_unplaced(const kl_job *job, const kl_group *parent);

/* A row for each child of `parent`, with its members, and room for `spare` cells in one more. */
kl_matrix kl_member_sets(const kl_job *job, const kl_group *parent, uint32_t spare);

static inline bool kl_job_ok(const kl_job *job) {
    return !job->arena->failed && job->error->status == KLYNGE_OK;
}

/* Reports progress. False once the job has failed or been cancelled. */
static inline bool kl_job_step(const kl_job *job, const char *stage, double done) {
    if (kl_job_ok(job) && job->progress && !job->progress(job->user, stage, done))
        kl_fail(job->error, KLYNGE_CANCELLED, "cancelled");
    return kl_job_ok(job);
}

/* What to report as done after so many rounds of a loop that runs until little moves. */
static inline double kl_settling(uint32_t rounds) {
    enum { USUAL_ROUNDS = 4 };
    return (double)rounds / KL_MAX(rounds + 1, USUAL_ROUNDS);
}

/* kl_job_step(), for loops that know nothing of jobs. */
kl_pulse kl_job_pulse(const kl_job *job);

#endif
