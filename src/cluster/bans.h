/* Labels that the user has ruled out. Case never matters. */
#ifndef KL_BANS_H
#define KL_BANS_H

#include "base/pulse.h"
#include "cluster/settings.h"
#include "text/corpus.h"

typedef struct kl_bans kl_bans;

bool kl_check_glob(const char *pattern, kl_error *error);
bool kl_check_regex(const char *pattern, kl_error *error);

typedef struct {
    klynge_label_filter allows;
    void *user;
} kl_label_filter;

/* `*bans` is NULL where the lists are empty and there is no filter. */
bool kl_bans_open(kl_bans **bans, const kl_ban_lists *lists, kl_label_filter filter, kl_pulse pulse,
                  kl_arena *arena, kl_error *error);
void kl_bans_close(kl_bans *bans);

/* A regular expression that runs away is recorded in the error given to kl_bans_open(). */
bool kl_is_banned(kl_bans *bans, const char *label);

/* A word that no label may hold must not hold a cluster together either: it becomes KL_IGNORED. */
void kl_ignore_banned_words(kl_bans *bans, kl_corpus *corpus);

#endif
