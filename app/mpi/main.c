/* klynge-mpi: `klynge cluster` on all ranks of an MPI job. */
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>

#include "cli/program.h"
#include "transport.h"

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double processor_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
}

static void report_costs(const kl_transport *transport, double seconds) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    fprintf(stderr,
            "klynge: rank %d: %.2f s of work, %.0f MB of memory, %.1f MB sent in %llu steps\n",
            transport->team.rank, seconds - transport->waiting_seconds,
            (double)usage.ru_maxrss * 1024 / 1e6, (double)transport->bytes_sent / 1e6,
            (unsigned long long)transport->steps);
}

static bool is_timed(int argc, char **argv) {
    while (--argc > 0)
        if (!strcmp(argv[argc], "--timings"))
            return true;
    return false;
}

int main(int argc, char **argv) {
    static const kl_command *const commands[] = {&kl_team_cluster_command, NULL};
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    kl_transport transport;
    if (!kl_transport_open(&transport)) {
        fputs("klynge: out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    omp_set_num_threads(KL_MAX(KL_MIN(transport.own_cores, omp_get_max_threads()), 1));
    kl_program program = {"klynge-mpi", "clusters on all ranks that mpiexec or srun has started.",
                          commands, transport.team.size > 1 ? &transport.team : NULL};
    double start = processor_seconds();
    int status = kl_run_program(&program, argc, argv);
    if (!status && is_timed(argc, argv))
        report_costs(&transport, processor_seconds() - start);
    kl_transport_close(&transport);
    MPI_Finalize();
    return status;
}
