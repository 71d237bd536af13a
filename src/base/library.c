#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool kl_load_library(const char *const *files, const char *const *names, void *pointers,
                     const char *need, kl_error *error) {
    void *library = NULL;
    while (!library && *files)
        library = dlopen(*files++, RTLD_LAZY);
    void *found = library;
    for (size_t i = 0; found && names[i]; i++) {
        found = dlsym(library, names[i]);
        memcpy((char *)pointers + i * sizeof found, &found, sizeof found);
    }
    return found || kl_fail(error, KLYNGE_IO_ERROR, "%s: %s", need, dlerror());
}
