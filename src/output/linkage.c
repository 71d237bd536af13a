/* The merges of agglomerative clustering, as SciPy's linkage matrix. */
#include "output/answer.h"

void kl_write_linkage(kl_buffer *out, const klynge_result *result) {
    for (size_t i = 0; i < result->merge_count; i++) {
        const klynge_merge *merge = &result->merges[i];
        kl_put_format(out, "%u %u %.9g %u\n", merge->left, merge->right, merge->height,
                      merge->size);
    }
}
