/* The inside of a context. */
#ifndef KL_CONTEXT_H
#define KL_CONTEXT_H

#include "cluster/job.h"
#include "text/dictionary.h"

struct klynge_context {
    kl_settings settings;
    kl_lexicon lexicon;
    kl_dictionary *dictionary; /* loaded when a page first needs it */
    kl_documents documents, notes;
    kl_arena scratch, kept; /* empty between calls */
    kl_error error;
    klynge_progress progress;
    void *user;
    kl_label_filter filter;

    /* Set these for a run that other ranks share. Only the first rank's result has members. */
    kl_team *team;
    const uint32_t *document_numbers; /* of this rank's documents among all */
};

/* Whether the algorithm that is set can be run by a team. */
bool kl_works_in_teams(const klynge_context *context);

/* Makes the corpus, with the text options and bans of `reading`. kl_job_end() follows, whatever
 * this returns. */
bool kl_job_begin(kl_job *job, klynge_context *context, kl_corpus *corpus,
                  const kl_settings *reading);

/* A failure without a message is a lack of memory. */
klynge_status kl_job_end(kl_job *job, bool succeeded);

#endif
