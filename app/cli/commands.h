/* The commands of `klynge`, for its main() and for the writer of its manual. */
#ifndef KL_COMMANDS_H
#define KL_COMMANDS_H

#include "command.h"

static const kl_command *const kl_commands[] = {
    &kl_cluster_command,
    &kl_assign_command,
    &kl_evaluate_command,
    &kl_extract_command,
    &kl_index_command,
    &kl_search_command,
    &kl_terms_command,
    &kl_export_command,
    &kl_parameters_command,
    &kl_serve_command,
    NULL,
};

#endif
