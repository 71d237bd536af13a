/* Labels as Carrot2 shows them, and the dictionaries that rule words and labels out. */
#ifndef KL_CARROT2_LABELS_H
#define KL_CARROT2_LABELS_H

#include "server/carrot2/carrot2.h"
#include "text/regex.h"

typedef KL_VECTOR(kl_regex *) kl_regexes;

typedef struct {
    kl_exchange *exchange;
    const kl_carrot2_plan *plan;
    int language;
    kl_regexes word_regexes, label_regexes;
    kl_buffer shown;
} kl_labeller;

/* "lord of the rings" becomes "Lord of the Rings", and "iPod" stays. Valid until the next call. */
klynge_text kl_shown_label(kl_labeller *labeller, const char *label);

/* Adds the plan's exact entries and globs to `settings`, and keeps its regular expressions. */
bool kl_read_dictionaries(kl_labeller *labeller, kl_setting_list *settings);

/* Makes stop words of the words in the documents that a regular expression matches. */
bool kl_stop_matching_words(kl_labeller *labeller, json_object *documents);

/* For klynge_on_label(); NULL if the plan has no use for one. */
klynge_label_filter kl_label_filter_of(const kl_labeller *labeller);

void kl_labeller_free(kl_labeller *labeller);

#endif
