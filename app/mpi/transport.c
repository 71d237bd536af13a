#include "transport.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_BYTES = 1 << 30,    /* of one message, whose count is an int */
    MOST_COMBINED = 2 << 20, /* at once, since MPI takes as much memory again */
    EAGER_POLLS = 200,
    NAP_NANOSECONDS = 20000,
};

static double own_processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* MPI_Wait() spins, which starves the ranks that are waited for where they outnumber the cores. */
static void await(const kl_transport *self, MPI_Request *request) {
    int done = 0;
    for (long polls = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;
         polls++) {
        if (self->own_cores || polls < EAGER_POLLS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

static void combine(kl_team *team, kl_combination how, void *values, size_t count) {
    const struct {
        MPI_Datatype type;
        MPI_Op operation;
        size_t size;
    } ways[] = {
        [KL_SUM_32] = {MPI_UINT32_T, MPI_SUM, sizeof(uint32_t)},
        [KL_SUM_64] = {MPI_UINT64_T, MPI_SUM, sizeof(uint64_t)},
        [KL_LEAST] = {MPI_INT64_T, MPI_MIN, sizeof(int64_t)},
        [KL_OR] = {MPI_BYTE, MPI_BOR, 1},
    };
    kl_transport *self = (kl_transport *)team;
    size_t size = ways[how].size;
    self->waiting_seconds -= own_processor_seconds();
    for (size_t first = 0; first < count; first += MOST_COMBINED / size) {
        MPI_Iallreduce(MPI_IN_PLACE, (char *)values + first * size,
                       (int)KL_MIN(count - first, MOST_COMBINED / size), ways[how].type,
                       ways[how].operation, MPI_COMM_WORLD, self->requests);
        await(self, self->requests);
    }
    self->waiting_seconds += own_processor_seconds();
    self->steps++;
    /* As a ring does it: each part goes round once to be combined, and once to be shared. */
    self->bytes_sent += 2 * count * size * (size_t)(team->size - 1) / (size_t)team->size;
}

static int bytes_from(kl_parcel parcel, size_t offset) {
    return offset < parcel.size ? (int)KL_MIN(parcel.size - offset, MOST_BYTES) : 0;
}

/* Returns the number of messages that it has started. */
static int start_messages(kl_transport *self, const kl_parcel *out, const kl_parcel *in,
                          size_t offset) {
    int count = 0;
    for (int i = 0; i < self->team.size; i++) {
        int rank = (self->team.rank + i) % self->team.size;
        if (bytes_from(in[rank], offset))
            MPI_Irecv((char *)in[rank].bytes + offset, bytes_from(in[rank], offset), MPI_BYTE, rank,
                      0, MPI_COMM_WORLD, &self->requests[count++]);
        if (bytes_from(out[rank], offset))
            MPI_Isend((char *)out[rank].bytes + offset, bytes_from(out[rank], offset), MPI_BYTE,
                      rank, 0, MPI_COMM_WORLD, &self->requests[count++]);
        self->bytes_sent += i ? (uint64_t)bytes_from(out[rank], offset) : 0;
    }
    return count;
}

static void swap(kl_team *team, const kl_parcel *out, const kl_parcel *in) {
    kl_transport *self = (kl_transport *)team;
    self->waiting_seconds -= own_processor_seconds();
    int count = 0;
    for (size_t offset = 0; (count = start_messages(self, out, in, offset)); offset += MOST_BYTES)
        while (count)
            await(self, &self->requests[--count]);
    self->waiting_seconds += own_processor_seconds();
    self->steps++;
}

static int share_of_cores(void) {
    MPI_Comm machine;
    int neighbours = 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    return (int)sysconf(_SC_NPROCESSORS_ONLN) / neighbours;
}

bool kl_transport_open(kl_transport *transport) {
    *transport =
        (kl_transport){.team = {.combine = combine, .swap = swap}, .own_cores = share_of_cores()};
    MPI_Comm_rank(MPI_COMM_WORLD, &transport->team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &transport->team.size);
    transport->requests = calloc(2 * (size_t)transport->team.size, sizeof(MPI_Request));
    return transport->requests;
}

void kl_transport_close(kl_transport *transport) {
    free(transport->requests);
}
