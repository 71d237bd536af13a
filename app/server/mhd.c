#include "server/mhd.h"

#include <dlfcn.h>

struct kl_mhd kl_mhd;

bool kl_load_mhd(kl_error *error) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_LAZY);
    bool found = library;
#define FIND(name) found = found && (kl_mhd.name = dlsym(library, #name));
    KL_MHD_FUNCTIONS(FIND)
    return found ||
           kl_fail(error, KLYNGE_IO_ERROR, "the server needs libmicrohttpd: %s", dlerror());
}
