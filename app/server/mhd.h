/* libmicrohttpd, loaded when the server starts. Linked as usual, it and its nine TLS libraries
 * would add over a millisecond to the start of every other command. */
#ifndef KL_MHD_H
#define KL_MHD_H

#include <microhttpd.h>

#include "base/library.h"

#define KL_MHD_FUNCTIONS(X)                                                                        \
    X(MHD_start_daemon)                                                                            \
    X(MHD_quiesce_daemon)                                                                          \
    X(MHD_stop_daemon)                                                                             \
    X(MHD_get_connection_info)                                                                     \
    X(MHD_get_connection_values)                                                                   \
    X(MHD_lookup_connection_value)                                                                 \
    X(MHD_create_response_from_buffer)                                                             \
    X(MHD_add_response_header)                                                                     \
    X(MHD_queue_response)                                                                          \
    X(MHD_destroy_response)

extern struct kl_mhd { KL_MHD_FUNCTIONS(KL_FUNCTION_POINTER) } kl_mhd;

bool kl_load_mhd(kl_error *error);

#endif
