/* Clusters in Carrot2's shape and order. */
#ifndef KL_CARROT2_RESPONSE_H
#define KL_CARROT2_RESPONSE_H

#include "server/carrot2/labels.h"

/* An array of those that the labeller's plan keeps. */
void kl_put_carrot2_clusters(kl_buffer *out, kl_labeller *labeller, const klynge_cluster *clusters,
                             size_t count);

#endif
