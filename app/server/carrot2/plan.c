/* Carrot2's parameters, as klynge's own and as limits on the answer. Paths are JSON pointers. */
#include <math.h>
#include <stdio.h>

#include "server/carrot2/carrot2.h"

#define FACTORY "/matrixReducer/factorizationFactory"
#define FILTERS "/preprocessing/labelFilters"

enum { USUAL_STC_CLUSTERS = 15, USUAL_LABELS = 3, USUAL_FIELD_WEIGHT = 2 };

/* A number that is past the range of ours becomes the nearest in it. */
static const struct {
    const char *path, *ours;
} numbers[] = {
    {"/desiredClusterCount", "clusters"},
    {"/maxClusters", "clusters"},
    {"/maxBaseClusters", "stc.base-clusters"},
    {"/ignoreWordIfInHigherDocsPercent", "stc.common-words"},
    {"/mergeThreshold", "stc.overlap"},
    {"/maxIterations", "kmeans.iterations"},
};

static const struct {
    const char *path, *value, *ours, *our_value;
} choices[] = {
    {"/matrixBuilder/termWeighting/@type", "LinearTfIdfTermWeighting", "kmeans.weighting",
     "tf-idf"},
    {"/matrixBuilder/termWeighting/@type", "TfTermWeighting", "kmeans.weighting", "tf"},
    {FACTORY "/@type", "PartialSingularValueDecompositionFactory", "lingo.factorization", "svd"},
    {FACTORY "/factorizationQuality", "LOW", "lingo.iterations", "3"},
    {FACTORY "/factorizationQuality", "MEDIUM", "lingo.iterations", "6"},
    {"/preprocessing/documentAssigner/exactPhraseAssignment", "true", "lingo.assignment", "1"},
    {FILTERS "/numericLabelFilter/enabled", "false", "numbers", "keep"},
    {FILTERS "/queryLabelFilter/enabled", "false", "query", ""},
};

/* Each keeps out what too few documents share, and so the clusters that are smaller. */
static const char *const size_floors[] = {
    "/preprocessing/wordDfThreshold",
    "/preprocessing/phraseDfThreshold",
    "/preprocessing/documentAssigner/minClusterSize",
    "/minBaseClusterSize",
};

static json_object *find(json_object *parameters, const char *path) {
    json_object *value = NULL;
    return parameters && !json_pointer_get(parameters, path, &value) ? value : NULL;
}

static bool holds(json_object *parameters, const char *path, const char *value) {
    json_object *given = find(parameters, path);
    return given && !strcmp(json_object_get_string(given), value);
}

static double number_at(json_object *parameters, const char *path, double usual) {
    json_object *given = find(parameters, path);
    return given ? json_object_get_double(given) : usual;
}

static size_t count_at(json_object *parameters, const char *path, size_t usual) {
    json_object *given = find(parameters, path);
    return given ? (size_t)fmax(json_object_get_double(given), 0) : usual;
}

static bool add_number(kl_setting_list *settings, const char *name, double number,
                       kl_error *error) {
    const klynge_parameter *ours = klynge_parameter_named(name);
    char text[32];
    snprintf(text, sizeof text, "%.17g", fmin(fmax(number, ours->least), ours->most));
    return kl_add_parameter(settings, name, kl_text_of(text), error);
}

static bool add_equals(json_object *parameters, kl_setting_list *settings, kl_error *error) {
    json_object *query = find(parameters, "/queryHint");
    bool added = !query || kl_add_parameter(settings, "query", kl_string_text(query), error);
    for (size_t i = 0; added && i < KL_COUNT(numbers); i++)
        if (find(parameters, numbers[i].path))
            added = add_number(settings, numbers[i].ours, number_at(parameters, numbers[i].path, 0),
                               error);
    for (size_t i = 0; added && i < KL_COUNT(choices); i++)
        if (holds(parameters, choices[i].path, choices[i].value))
            added = kl_add_parameter(settings, choices[i].ours, kl_text_of(choices[i].our_value),
                                     error);
    return added;
}

static bool add_field_weights(json_object *parameters, kl_setting_list *settings, kl_error *error) {
    json_object *fields = find(parameters, "/matrixBuilder/boostFields");
    double weight = number_at(parameters, "/matrixBuilder/boostedFieldWeight", USUAL_FIELD_WEIGHT);
    bool added = true;
    for (size_t i = 0; added && i < kl_item_count(fields); i++) {
        const char *name = json_object_get_string(json_object_array_get_idx(fields, i));
        kl_buffer entry = {0};
        kl_put_format(&entry, "%s=%g", name, weight);
        added = entry.failed ? kl_fail_memory(error)
                             : !*name || kl_add_parameter(settings, "field-weights",
                                                          kl_text_of(entry.items), error);
        kl_buffer_free(&entry);
    }
    return added;
}

/* Carrot2's count is a ceiling, and ours is met even if that takes clusters of one document. */
static bool add_cluster_count(json_object *parameters, size_t document_count,
                              kl_setting_list *settings, kl_error *error) {
    size_t most = count_at(parameters, "/clusterCount", 0);
    return !most || most > document_count / 2 || add_number(settings, "clusters", most, error);
}

static size_t least_size(json_object *parameters, kl_carrot2_kind kind) {
    size_t least = kind == KL_CARROT2_KMEANS ? 2 : 1;
    for (size_t i = 0; i < KL_COUNT(size_floors); i++)
        least = KL_MAX(least, count_at(parameters, size_floors[i], 0));
    return least;
}

static kl_carrot2_plan limits_of(json_object *parameters, kl_carrot2_kind kind) {
    kl_carrot2_plan plan = {
        .kind = kind,
        .most_clusters = count_at(parameters, "/clusterCount", SIZE_MAX),
        .most_labels = count_at(parameters, "/labelCount", USUAL_LABELS),
        .least_size = least_size(parameters, kind),
        .score_weight = number_at(parameters, "/scoreWeight", 0),
        .word_filters = find(parameters, "/dictionaries/wordFilters"),
    };
    if (kind == KL_CARROT2_STC) {
        plan.most_clusters = count_at(parameters, "/maxClusters", USUAL_STC_CLUSTERS);
        plan.most_labels = count_at(parameters, "/maxPhrasesPerLabel", USUAL_LABELS);
        plan.most_label_words = count_at(parameters, "/maxWordsPerLabel", 0);
    } else if (kind == KL_CARROT2_LINGO) {
        plan.most_labels = 1;
        plan.most_label_words = count_at(parameters, "/clusterBuilder/phraseLengthPenaltyStop", 0);
    }
    if (!holds(parameters, FILTERS "/minLengthLabelFilter/enabled", "false"))
        plan.least_label_length =
            count_at(parameters, FILTERS "/minLengthLabelFilter/minLength", 0);
    if (!holds(parameters, FILTERS "/stopLabelFilter/enabled", "false"))
        plan.label_filters = find(parameters, "/dictionaries/labelFilters");
    return plan;
}

bool kl_make_carrot2_plan(json_object *parameters, kl_carrot2_kind kind, size_t document_count,
                          kl_carrot2_plan *plan, kl_setting_list *settings, kl_error *error) {
    *plan = limits_of(parameters, kind);
    return add_equals(parameters, settings, error) &&
           add_field_weights(parameters, settings, error) &&
           add_cluster_count(parameters, document_count, settings, error);
}

bool kl_take_native_parameters(json_object *parameters, kl_setting_list *settings,
                               kl_error *error) {
    json_object *native = json_object_new_object();
    bool taken = native;
    json_object_object_foreach(parameters, key, value) {
        if (!taken || !klynge_parameter_named(key) || !strcmp(key, "algorithm"))
            continue;
        taken = !json_object_object_add(native, key, value);
        if (taken) {
            json_object_get(value);
            json_object_object_del(parameters, key);
        }
    }
    taken = taken ? kl_add_json_settings(settings, native, (kl_place){"parameters", 0}, error)
                  : kl_fail_memory(error);
    json_object_put(native);
    return taken;
}
