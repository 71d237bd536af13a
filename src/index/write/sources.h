/* Whatever the readers read, into an index. */
#ifndef KL_INDEX_SOURCES_H
#define KL_INDEX_SOURCES_H

#include "input/reader.h"

/* Adds to `counts`. `named` is the setting "fields", or NULL. The reader's `text` is the part of a
 * page that is searched; the rest is kept beside it. */
bool kl_put_sources(klynge_writer *writer, const kl_reader *reader, char *const *paths,
                    size_t count, const kl_setting *named, klynge_changes *counts, kl_error *error);

/* The same for records in memory. Like those of a pipe, they go by their text if they lack ids. */
bool kl_put_set(klynge_writer *writer, const kl_reader *reader, const kl_set *set,
                const kl_setting *named, klynge_changes *counts, kl_error *error);

#endif
