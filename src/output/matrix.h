/* The files of `klynge export`. Writers append, and leave `out->failed` to check. */
#ifndef KL_OUTPUT_MATRIX_H
#define KL_OUTPUT_MATRIX_H

#include "base/buffer.h"
#include "klynge.h"

typedef struct {
    const klynge_matrix *matrix;
    const klynge_hit *documents; /* of each, only the id need not be empty */
} kl_export;

typedef struct {
    const char *suffix;
    void (*write)(kl_buffer *out, const kl_export *source);
} kl_export_file;

/* The files of each format, up to a zeroed one. */
extern const kl_export_file kl_ccs_files[], kl_market_files[], kl_word_list_files[];

#endif
