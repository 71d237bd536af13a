/* CSV and TSV to records. */
#ifndef KL_TABLE_H
#define KL_TABLE_H

#include "input/source.h"

/* Is this the start of a table, rather than of lines of text? */
bool kl_has_columns(klynge_text sample);

/* `usual` is the separator that the file's name suggests: a comma or a tab. */
bool kl_read_table(kl_source *source, char usual);

#endif
