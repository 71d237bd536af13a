/* The steps of a team, over MPI. */
#ifndef KL_TRANSPORT_H
#define KL_TRANSPORT_H

#include <mpi.h>

#include "base/team.h"

typedef struct {
    kl_team team;
    int own_cores;         /* 0 where the ranks of a machine outnumber its cores */
    MPI_Request *requests; /* two for each rank */

    uint64_t steps, bytes_sent;
    double waiting_seconds; /* of processor time, inside MPI */
} kl_transport;

/* Between MPI_Init() and MPI_Finalize(). False when out of memory. */
bool kl_transport_open(kl_transport *transport);
void kl_transport_close(kl_transport *transport);

#endif
