/* What the name of a field, or the look of a value, says about it. */
#ifndef KL_NAMES_H
#define KL_NAMES_H

#include "base/common.h"

typedef enum {
    KL_ROLE_UNKNOWN,
    KL_ROLE_TEXT,
    KL_ROLE_URL,
    KL_ROLE_ID,
    KL_ROLE_CARRIED, /* kept with the document, never clustered */
} kl_role;

/* Of "user.name", the last part counts. */
kl_role kl_role_of_name(klynge_text name);

bool kl_is_title_name(klynge_text name);

/* Is the value a word such as "Total", which spreadsheets put before their sums? */
bool kl_is_totals_label(klynge_text value);

/* "17" of "17.0"; any other value as it is. */
klynge_text kl_without_zero_fraction(klynge_text value);

/* Is all of the value one web address? */
bool kl_is_url(klynge_text value);

typedef enum {
    KL_LOOK_EMPTY,
    KL_LOOK_CODE, /* a number, date, hash, path or mail address */
    KL_LOOK_URL,
    KL_LOOK_WORDS,
} kl_look;

/* Judges by the start of the value, in which it also counts the words. */
kl_look kl_look_of(klynge_text value, size_t *word_count);

#endif
