/* Stop words that no list has: frequent words that tell nothing about a row's other words. */
#ifndef KL_BACKGROUND_H
#define KL_BACKGROUND_H

#include "cluster/job.h"

/* Makes them stop words, in a large corpus where most of the commonest words are of that kind. */
bool kl_stop_background_words(const kl_job *job, kl_corpus *corpus);

#endif
