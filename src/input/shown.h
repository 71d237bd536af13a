/* A text field as people should see it. */
#ifndef KL_SHOWN_H
#define KL_SHOWN_H

#include "input/set.h"
#include "text/markup.h"

enum { KL_TITLE_WIDTH = 76 }; /* the characters of a title that a terminal is shown */

/* As kl_without_markup(), for a value of `record`. A page has lost its markup already. */
static inline klynge_text kl_shown_text(const kl_record *record, klynge_text value,
                                        kl_buffer *room) {
    return record->page ? value : kl_without_markup(value, room);
}

#endif
