/* The text of a Word document or a PDF to records. */
#ifndef KL_PARAGRAPHS_H
#define KL_PARAGRAPHS_H

#include "input/source.h"

/* Empty lines set the paragraphs of `text` apart. They make one record, or one each if the reader
 * splits the file. A text without any fails with `if_blank`. */
bool kl_add_paragraphs(kl_source *source, const kl_buffer *text, const char *if_blank);

/* One document has no topics, so such a file is split where it is all that is to be clustered. */
void kl_split_lone_document(kl_reader *reader, const char *name);

#endif
