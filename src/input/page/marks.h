/* The whole visible text of a page, with marks that tell its parts apart.
 *
 * Blocks (paragraphs, headings, cells, list items) are set apart by an empty line, which no phrase
 * crosses and which stands nowhere else. Plain text has the same form, without runs.
 */
#ifndef KL_MARKS_H
#define KL_MARKS_H

#include "base/buffer.h"
#include "base/common.h"

/* Only KL_MARK_LINK changes within a block. */
enum { KL_MARK_MAIN = 1, KL_MARK_HEADING = 2, KL_MARK_LINK = 4, KL_MARK_BITS = 3 };

/* The bytes from the end of the run before up to `end`. */
typedef struct {
    uint32_t end, marks;
} kl_run;

/* The runs cover all the text, and neighbours differ in their marks. The empty line after a block
 * belongs to that block's last run. Without runs, all is main text. */
typedef struct {
    klynge_text text;
    const kl_run *runs;
    size_t run_count;
} kl_marked_text;

/* Appends the blocks that have KL_MARK_MAIN. */
void kl_put_main_text(kl_buffer *out, kl_marked_text page);

#endif
