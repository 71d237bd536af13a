/* What the endpoints under /api share. */
#ifndef KL_API_H
#define KL_API_H

#include "input/json/json.h"
#include "server/exchange.h"

/* A flag is on when it is "true" or has no value. */
bool kl_read_flag(const kl_setting_list *settings, const char *name, bool *flag, kl_error *error);

/* Copies the settings but for those named in "a|b". A flag without a value becomes "true". */
bool kl_copy_parameters(const kl_setting_list *from, const char *except, kl_setting_list *to,
                        kl_error *error);

/* Starts a zeroed `json` on the body. Close it after a failure too. */
bool kl_open_body(kl_exchange *exchange, kl_json *json);

#endif
