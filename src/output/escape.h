/* Users' text, written so that it stays text. Bytes that are not UTF-8 become U+FFFD. */
#ifndef KL_ESCAPE_H
#define KL_ESCAPE_H

#include "base/buffer.h"
#include "klynge.h"

/* With its quotation marks. */
void kl_put_json_string(kl_buffer *out, klynge_text text);

/* Quoted where needed, and behind an apostrophe if a spreadsheet would run it as a formula. */
void kl_put_csv_cell(kl_buffer *out, klynge_text text);

/* One line for a terminal: each run of blanks and control characters becomes a space, and an
 * ellipsis stands for what is past `most_characters`. */
void kl_put_plain(kl_buffer *out, klynge_text text, size_t most_characters);

/* Several times faster than printf, which shows in a long list of members. */
void kl_put_count(kl_buffer *out, size_t count);

/* As "%.6g". */
void kl_put_score(kl_buffer *out, double score);

/* A number from 0 to 1, to four decimals; what is above 0 stays so. */
void kl_put_share(kl_buffer *out, double share);

#endif
