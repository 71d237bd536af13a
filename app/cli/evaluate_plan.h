/* What `klynge evaluate` was asked for, checked before any document is read. */
#ifndef KL_EVALUATE_PLAN_H
#define KL_EVALUATE_PLAN_H

#include "command.h"
#include "input/judged.h"

typedef struct {
    kl_truth_source truth;
    kl_setting_list algorithms; /* none where only saved answers are scored */
    kl_setting_list sweep;      /* one parameter, with each of its values */
    size_t plotted;             /* among kl_figures */
    size_t runs, pool_after;
} kl_plan;

/* Free the plan after a failure too. */
bool kl_make_plan(const kl_call *call, kl_plan *plan, kl_error *error);
void kl_plan_free(kl_plan *plan);

#endif
