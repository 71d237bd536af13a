/* Records on their way between ranks, which number their fields alike. */
#ifndef KL_TRANSFER_H
#define KL_TRANSFER_H

#include "base/team.h"
#include "input/set.h"

/* A rank's records, and their numbers among those of all ranks, which ascend. */
typedef struct {
    kl_team *team;
    kl_set set;
    KL_VECTOR(uint32_t) numbers;
} kl_holding;

/* The first rank cuts `batch`, whose first record has the number `first`, into one run of about as
 * much text for each rank. A NULL batch ends the dealing. */
bool kl_deal_records(kl_holding *own, const kl_set *batch, size_t first, kl_error *error);

/* The other ranks take their runs until then. */
bool kl_take_dealt_records(kl_holding *own, kl_error *error);

/* The first rank adds `count` records to `set`: those of the ascending `numbers`, or if that is
 * NULL those from `first` on. A count of 0 ends the fetching. */
typedef struct {
    size_t first, count;
    const uint32_t *numbers;
} kl_wanted;

bool kl_fetch_records(const kl_holding *own, kl_wanted wanted, kl_set *set, kl_error *error);

/* The other ranks hand theirs over until then. */
bool kl_supply_records(const kl_holding *own, kl_error *error);

#endif
