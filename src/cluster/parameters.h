/* Every parameter, declared once. The table drives klynge_set(), the help and the docs. */
#ifndef KL_PARAMETERS_H
#define KL_PARAMETERS_H

#include "cluster/settings.h"

typedef struct {
    klynge_parameter shown;
    size_t offset; /* in kl_settings */
    /* For a string or an entry of a list, where not every text will do. */
    bool (*check)(const char *value, kl_error *error);
} kl_parameter;

/* NULL past the end. */
const kl_parameter *kl_parameter_at(size_t index);
const kl_parameter *kl_parameter_named(const char *name);
const kl_parameter *kl_parameter_among(const kl_parameter *parameters, size_t count,
                                       const char *name);

/* `settings` is the structure that the parameter's offset refers to. */
bool kl_set_parameter(void *settings, const kl_parameter *parameter, const char *value,
                      kl_error *error);

/* Empty past the last choice. */
klynge_text kl_choice_at(const klynge_parameter *parameter, int position);

#endif
