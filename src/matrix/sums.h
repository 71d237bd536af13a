/* Sums of the rows of a matrix whose values lie from 0 to 1, over all ranks.
 *
 * They are added as integers, so their bits depend neither on the order of the rows nor on how
 * threads and ranks share them.
 */
#ifndef KL_SUMS_H
#define KL_SUMS_H

#include "base/team.h"
#include "matrix/dense.h"

static const float KL_UNIT = 1 << 30;

static inline uint64_t kl_in_units(float value) {
    return (uint64_t)(int64_t)(value * KL_UNIT);
}

static inline float kl_of_units(uint64_t units) {
    return (float)(int64_t)units / KL_UNIT;
}

typedef struct {
    uint32_t *part_of; /* by row; KL_NONE for a row in no part */
    uint32_t parts;
    double objective; /* of k-means: the sum of each row's cosine with its centroid */
} kl_partition;

/* The arrays by part are as long as a dense row. */
typedef struct {
    kl_dense by_column; /* by column and part */
    float *sizes;
    float *masses;      /* all cells of the sum, added up */
    float *squares;     /* the squared length of the sum */
    float *own_squares; /* those of its rows, added up */
} kl_part_sums;

kl_part_sums kl_part_sums_new(kl_arena *arena, uint32_t columns, uint32_t parts);

/* `weights`, from 0 to 1, is by row, or NULL. */
void kl_add_up_parts(const kl_part_sums *sums, const kl_matrix *matrix, const uint32_t *part_of,
                     const float *weights, kl_crew crew);

/* For one set of rows after another, where a dense sum for each would be too much. */
typedef struct {
    const kl_matrix *matrix;
    kl_crew crew;
    uint64_t *units, *touched;
    kl_vector sum; /* the last one, by ascending column */
} kl_adder;

kl_adder kl_adder_new(const kl_matrix *matrix, kl_crew crew);

/* The values of `rows` play no part. */
kl_vector kl_add_rows(kl_adder *adder, kl_vector rows);

#endif
