/* What the main() of klynge and of klynge-mpi share. */
#ifndef KL_PROGRAM_H
#define KL_PROGRAM_H

#include "command.h"

typedef struct {
    const char *name, *summary;
    const kl_command *const *commands; /* ends with NULL */
    kl_team *team;                     /* whose first rank alone prints */
} kl_program;

/* Returns the exit status, which all ranks of a team share. */
int kl_run_program(const kl_program *program, int argc, char **argv);

#endif
