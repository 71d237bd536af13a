/* The values of the parameters. parameters.c says what each means. */
#ifndef KL_SETTINGS_H
#define KL_SETTINGS_H

#include "text/options.h"

/* A choice is held as its position among the parameter's choices. */
typedef enum {
    KL_AUTO,
    KL_STC,
    KL_LINGO,
    KL_SHOC,
    KL_KMEANS,
    KL_BISECTING,
    KL_AGGLOMERATIVE
} kl_algorithm_name;

enum { KL_SCORE_BALANCED, KL_SCORE_BY_LENGTH, KL_SCORE_BY_IDF };
enum { KL_NMF, KL_SVD };
enum { KL_COUNT_BY_ELBOW, KL_COUNT_BY_ROOT };
typedef enum { KL_AVERAGE_LINK, KL_COMPLETE_LINK, KL_SINGLE_LINK } kl_linkage;

typedef struct {
    kl_entries globs, exact, regexes;
} kl_ban_lists;

typedef struct {
    int algorithm, clusters, depth, sample, threads;
    bool assign_all, find_stop_words;
    kl_text_options text;
    kl_ban_lists bans;
    struct {
        int neighbours;
        double resolution, fringe;
        bool clues, refine;
    } automatic;
    struct {
        int scoring, base_clusters;
        double threshold, overlap, common_words;
    } stc;
    struct {
        int factorization, iterations;
        double norm_share, label_similarity, assignment;
    } lingo;
    struct {
        double membership, overlap;
    } shoc;
    struct {
        int weighting, count, restarts, iterations;
    } kmeans;
    struct {
        int linkage;
        double height;
        bool dendrogram;
    } agglomerative;
} kl_settings;

/* Frees what `settings` holds and sets the defaults. Zeroed settings hold nothing. */
void kl_settings_reset(kl_settings *settings);
bool kl_settings_set(kl_settings *settings, const char *name, const char *value, kl_error *error);

#endif
