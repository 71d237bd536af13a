/* Sources of any size into a context, by one process or a team. Text passes through a batch at a
 * time, and of each record only that stays which the answer will show. */
#ifndef KL_INTAKE_H
#define KL_INTAKE_H

#include "input/fields.h"
#include "input/intake/transfer.h"
#include "input/reader.h"

typedef enum { KL_KEEP_IDS, KL_KEEP_TITLES, KL_KEEP_ALL } kl_keep;

/* Set the first members, and zero the rest. */
typedef struct {
    const kl_reader *reader;
    klynge_context *context;
    const kl_setting *named; /* "fields", if it was given outside the sources */
    kl_keep keep;
    kl_team *team;

    kl_set whole; /* no records, but the fields and settings of all */
    kl_survey survey;
    kl_fields fields;
    kl_holding own; /* as `keep` asks */
    double ms;      /* spent on the context */
    kl_arena arena;
} kl_intake;

/* Free the intake after a failure too. */
bool kl_take_in(kl_intake *intake, char *const *paths, size_t count, kl_error *error);
void kl_intake_free(kl_intake *intake);

#endif
