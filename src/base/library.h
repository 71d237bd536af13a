/* Shared libraries that are loaded when first needed, since linking them slows every start. */
#ifndef KL_LIBRARY_H
#define KL_LIBRARY_H

#include "base/error.h"

/* Given a list of functions as an X macro, these make a struct of pointers, and their names. */
#define KL_FUNCTION_POINTER(name) __typeof__(name) *(name);
#define KL_FUNCTION_NAME(name) #name,

/* Fills the struct `pointers` from the first of `files` that loads. Both lists end in NULL. A
 * failure's message begins with `need`. */
bool kl_load_library(const char *const *files, const char *const *names, void *pointers,
                     const char *need, kl_error *error);

#endif
