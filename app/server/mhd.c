#include "server/mhd.h"

struct kl_mhd kl_mhd;

bool kl_load_mhd(kl_error *error) {
    static const char *const files[] = {"libmicrohttpd.so.12", NULL};
    static const char *const names[] = {KL_MHD_FUNCTIONS(KL_FUNCTION_NAME) NULL};
    return kl_load_library(files, names, &kl_mhd, "the server needs libmicrohttpd", error);
}
