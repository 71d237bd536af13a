/* The true topics of a set of documents. A zeroed truth is empty. */
#ifndef KL_TRUTH_H
#define KL_TRUTH_H

#include "base/strings.h"
#include "quality/lists.h"

typedef struct {
    const char *description; /* NULL where the name is all there is */
    size_t last_holder;      /* the newest document that has the topic, plus one */
} kl_topic;

typedef struct {
    KL_VECTOR(kl_list) documents; /* the topics of each, the main one first; none: not judged */
    KL_VECTOR(kl_topic) topics;
    kl_strings names; /* numbered as `topics` */
    kl_arena arena;
} kl_truth;

/* These return false when out of memory, after which the truth can only be freed. */

/* Adds a document with the topics named. */
bool kl_truth_add(kl_truth *truth, const klynge_text *names, size_t count);

/* Adds a document whose topics are the phrases that one of its texts holds word for word,
 * whatever the case and punctuation (Galåen 2008, 10.3). `phrases` are from kl_phrase_words(). */
bool kl_truth_add_by_phrases(kl_truth *truth, const klynge_text *texts, size_t count,
                             const kl_strings *phrases);

/* Labels are held against a topic's description. A topic that no document has is passed over. */
bool kl_truth_describe(kl_truth *truth, klynge_text name, klynge_text description);

void kl_truth_free(kl_truth *truth);

#endif
