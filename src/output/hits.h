/* What a search adds to an answer, and the index's words. Writers append, and leave `out->failed`
 * to check. */
#ifndef KL_OUTPUT_HITS_H
#define KL_OUTPUT_HITS_H

#include "base/buffer.h"
#include "klynge.h"

/* The members "total" and "hits", each after a comma. */
void kl_put_hits_json(kl_buffer *out, const klynge_hits *hits);

/* Its title, address and snippet. The first line is begun already; the others are indented. */
void kl_put_hit_text(kl_buffer *out, const klynge_hit *hit, int indent);

void kl_write_terms_text(kl_buffer *out, const klynge_terms *terms);
void kl_write_terms_json(kl_buffer *out, const klynge_terms *terms);
void kl_write_terms_csv(kl_buffer *out, const klynge_terms *terms);

/* One word a line, as --stop-words reads them. */
void kl_write_stop_list(kl_buffer *out, const klynge_terms *terms);

#endif
