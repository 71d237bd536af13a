/* Every parameter that Carrot2 4.8 takes, and its messages for wrong ones. */
#include <math.h>
#include <stdio.h>

#include "server/carrot2/carrot2.h"

typedef enum { INTEGER, REAL, FLAG, TEXT, CHOICE, TEXTS, OBJECT, OBJECTS } kind;

typedef struct {
    const char *path;
    unsigned algorithms;
    kind kind;
    double least, most;
    const char *names; /* "a|b": the choices, or what an object's "@type" may be */
} rule;

enum {
    LINGO = KL_CARROT2_LINGO,
    STC = KL_CARROT2_STC,
    KMEANS = KL_CARROT2_KMEANS,
    MATRIX = LINGO | KMEANS,
    ALL = MATRIX | STC | KL_CARROT2_NATIVE,
    LONGEST_PATH = 200,
};

#define ANY INT32_MAX
#define FACTORY "matrixReducer.factorizationFactory"
#define FILTERS "preprocessing.labelFilters"
#define SINGULAR_VALUES "PartialSingularValueDecompositionFactory"
/* clang-format off */
#define FILTER(key, type)                                                                          \
    {FILTERS "." key, LINGO, OBJECT, .names = (type)},                                             \
    {FILTERS "." key ".enabled", LINGO, .kind = FLAG}
#define DICTIONARIES(key)                                                                          \
    {"dictionaries." key, ALL, OBJECTS, .names = "DefaultDictionaryImpl"},                         \
    {"dictionaries." key ".exact", ALL, .kind = TEXTS},                                            \
    {"dictionaries." key ".glob", ALL, .kind = TEXTS},                                             \
    {"dictionaries." key ".regexp", ALL, .kind = TEXTS}
/* clang-format on */

static const rule rules[] = {
    {"queryHint", ALL, .kind = TEXT},
    {"preprocessing", LINGO, OBJECT, .names = "CompletePreprocessingPipeline"},
    {"preprocessing", ALL, OBJECT, .names = "BasicPreprocessingPipeline"},
    {"preprocessing.wordDfThreshold", ALL, INTEGER, 1, .most = 100},
    {"dictionaries", ALL, OBJECT, .names = "EphemeralDictionaries"},
    DICTIONARIES("wordFilters"),
    DICTIONARIES("labelFilters"),
    {"scoreWeight", LINGO | STC, REAL, 0, .most = 1},

    {"matrixBuilder", MATRIX, OBJECT, .names = "TermDocumentMatrixBuilder"},
    {"matrixBuilder.boostFields", MATRIX, .kind = TEXTS},
    {"matrixBuilder.boostedFieldWeight", MATRIX, REAL, 0, .most = 10},
    {"matrixBuilder.maximumMatrixSize", MATRIX, INTEGER, 5000, .most = ANY},
    {"matrixBuilder.maxWordDf", MATRIX, REAL, 0, .most = 1},
    {"matrixBuilder.termWeighting", MATRIX, OBJECT,
     .names = "LogTfIdfTermWeighting|LinearTfIdfTermWeighting|TfTermWeighting"},
    {"matrixReducer", MATRIX, OBJECT, .names = "TermDocumentMatrixReducer"},
    {FACTORY, MATRIX, OBJECT,
     .names = "NonnegativeMatrixFactorizationEDFactory|NonnegativeMatrixFactorizationKLFactory|"
              "LocalNonnegativeMatrixFactorizationFactory|KMeansMatrixFactorizationFactory"
              "|" SINGULAR_VALUES},
    {FACTORY ".factorizationQuality", MATRIX, CHOICE, .names = "LOW|MEDIUM|HIGH"},

    {"desiredClusterCount", LINGO, INTEGER, 2, .most = 100},
    {"clusterBuilder", LINGO, OBJECT, .names = "ClusterBuilder"},
    {"clusterBuilder.phraseLabelBoost", LINGO, REAL, 0, .most = 10},
    {"clusterBuilder.phraseLengthPenaltyStart", LINGO, INTEGER, 2, .most = 8},
    {"clusterBuilder.phraseLengthPenaltyStop", LINGO, INTEGER, 2, .most = 8},
    {"clusterBuilder.clusterMergingThreshold", LINGO, REAL, 0, .most = 1},
    {"clusterBuilder.labelAssigner", LINGO, OBJECT,
     .names = "UniqueLabelAssigner|SimpleLabelAssigner"},
    {"preprocessing.phraseDfThreshold", LINGO, INTEGER, 1, .most = 100},
    {"preprocessing.documentAssigner", LINGO, OBJECT, .names = "DocumentAssigner"},
    {"preprocessing.documentAssigner.exactPhraseAssignment", LINGO, .kind = FLAG},
    {"preprocessing.documentAssigner.minClusterSize", LINGO, INTEGER, 1, .most = 100},
    {FILTERS, LINGO, OBJECT, .names = "LabelFilterProcessor"},
    FILTER("queryLabelFilter", "QueryLabelFilter"),
    FILTER("stopWordLabelFilter", "StopWordLabelFilter"),
    FILTER("stopLabelFilter", "StopLabelFilter"),
    FILTER("numericLabelFilter", "NumericLabelFilter"),
    FILTER("genitiveLabelFilter", "GenitiveLabelFilter"),
    FILTER("completeLabelFilter", "CompleteLabelFilter"),
    FILTER("minLengthLabelFilter", "MinLengthLabelFilter"),
    {FILTERS ".completeLabelFilter.labelOverrideThreshold", LINGO, REAL, 0, .most = 1},
    {FILTERS ".minLengthLabelFilter.minLength", LINGO, INTEGER, INT32_MIN, .most = ANY},

    {"maxClusters", STC, INTEGER, 1, .most = ANY},
    {"maxBaseClusters", STC, INTEGER, 2, .most = ANY},
    {"minBaseClusterScore", STC, REAL, 0, .most = 10},
    {"minBaseClusterSize", STC, INTEGER, 2, .most = 20},
    {"ignoreWordIfInHigherDocsPercent", STC, REAL, 0, .most = 1},
    {"mergeThreshold", STC, REAL, 0, .most = 1},
    {"mergeStemEquivalentBaseClusters", STC, .kind = FLAG},
    {"maxPhraseOverlap", STC, REAL, 0, .most = 1},
    {"mostGeneralPhraseCoverage", STC, REAL, 0, .most = 1},
    {"maxWordsPerLabel", STC, INTEGER, 1, .most = ANY},
    {"maxPhrasesPerLabel", STC, INTEGER, 1, .most = ANY},
    {"singleTermBoost", STC, REAL, 0, .most = INFINITY},
    {"optimalPhraseLength", STC, INTEGER, 1, .most = ANY},
    {"optimalPhraseLengthDev", STC, REAL, 0.5, .most = INFINITY},
    {"documentCountBoost", STC, REAL, 0, .most = INFINITY},

    {"clusterCount", KMEANS, INTEGER, 2, .most = ANY},
    {"maxIterations", KMEANS, INTEGER, 1, .most = ANY},
    {"partitionCount", KMEANS, INTEGER, 2, .most = 10},
    {"labelCount", KMEANS, INTEGER, 1, .most = 10},
    {"useDimensionalityReduction", KMEANS, .kind = FLAG},
};

/* One walk finds the first fault of each sort; they are reported in this order. */
enum { WRONG_TYPE, OUT_OF_RANGE, UNKNOWN_KEY, FAULT_SORTS };

typedef struct {
    kl_carrot2_kind algorithm;
    kl_error faults[FAULT_SORTS];
} judge;

static const char *java_class(json_object *value) {
    static const char *const classes[] = {[json_type_null] = "null",
                                          [json_type_boolean] = "Boolean",
                                          [json_type_double] = "Double",
                                          [json_type_int] = "Integer",
                                          [json_type_object] = "LinkedHashMap",
                                          [json_type_array] = "ArrayList",
                                          [json_type_string] = "String"};
    return classes[json_object_get_type(value)];
}

static bool expect(judge *self, bool holds, const char *key, const char *class,
                   json_object *value) {
    return holds ||
           kl_fail(&self->faults[WRONG_TYPE], KLYNGE_BAD_INPUT,
                   "Value at key '%s' should be an instance of '%s', but encountered class '%s': "
                   "'%s'",
                   key, class, java_class(value), value ? json_object_get_string(value) : "null");
}

static bool expect_type(judge *self, const char *key, json_object *value, json_type type) {
    static const char *const classes[] = {[json_type_boolean] = "Boolean",
                                          [json_type_object] = "Map",
                                          [json_type_array] = "List",
                                          [json_type_string] = "String"};
    return expect(self, json_object_is_type(value, type), key, classes[type], value);
}

/* Java writes a whole real number with ".0". */
static const char *fraction(const rule *known, double number) {
    return known->kind == REAL && number == floor(number) && fabs(number) < 1e15 ? ".0" : "";
}

static void judge_number(judge *self, const rule *known, const char *key, json_object *value) {
    double number = json_object_get_double(value);
    bool numeric = json_object_is_type(value, json_type_int) ||
                   (json_object_is_type(value, json_type_double) && isfinite(number));
    if (!expect(self, numeric, key, "Number", value) ||
        !expect(self, known->kind == REAL || number == floor(number), key, "Integer", value) ||
        (number >= known->least && number <= known->most))
        return;
    double bound = number < known->least ? known->least : known->most;
    kl_fail(&self->faults[OUT_OF_RANGE], KLYNGE_BAD_INPUT, "Value must be %s %.15g%s: %.15g%s",
            number < known->least ? ">=" : "<=", bound, fraction(known, bound), number,
            fraction(known, number));
}

static void judge_name(judge *self, const rule *known, const char *key, json_object *value) {
    if (!expect_type(self, key, value, json_type_string))
        return;
    for (klynge_text rest = kl_text_of(known->names); rest.length;)
        if (kl_text_equal(kl_take_until(&rest, '|'), kl_string_text(value)))
            return;
    kl_fail(&self->faults[WRONG_TYPE], KLYNGE_BAD_INPUT,
            "Value at key '%s' should be one of %s: '%s'", key, known->names,
            json_object_get_string(value));
}

static void judge_members(judge *self, const rule *parent, json_object *object);

static void judge_value(judge *self, const rule *known, kind wanted, const char *key,
                        json_object *value) {
    switch (wanted) {
    case INTEGER:
    case REAL:
        judge_number(self, known, key, value);
        break;
    case FLAG:
    case TEXT:
        expect_type(self, key, value, wanted == FLAG ? json_type_boolean : json_type_string);
        break;
    case CHOICE:
        judge_name(self, known, key, value);
        break;
    case OBJECT:
        if (expect_type(self, key, value, json_type_object))
            judge_members(self, known, value);
        break;
    case TEXTS:
    case OBJECTS:
        expect_type(self, key, value, json_type_array);
        for (size_t i = 0; i < kl_item_count(value); i++)
            judge_value(self, known, wanted == TEXTS ? TEXT : OBJECT, key,
                        json_object_array_get_idx(value, i));
    }
}

static const rule *find_rule(const judge *self, const rule *parent, const char *key) {
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s%s%s", parent ? parent->path : "", parent ? "." : "", key);
    for (size_t i = 0; !strchr(key, '.') && i < KL_COUNT(rules); i++)
        if (rules[i].algorithms & self->algorithm && !strcmp(rules[i].path, path))
            return &rules[i];
    return NULL;
}

static bool may_be_null(const rule *known) {
    return !strcmp(known->path, "queryHint") || strstr(known->path, "dictionaries");
}

static void judge_members(judge *self, const rule *parent, json_object *object) {
    const char *type = json_object_get_string(json_object_object_get(object, "@type"));
    bool takes_nothing = type && !strcmp(type, SINGULAR_VALUES);
    kl_buffer unknown = {0};
    json_object_object_foreach(object, key, value) {
        const rule *known = takes_nothing ? NULL : find_rule(self, parent, key);
        if (parent && !strcmp(key, "@type"))
            judge_name(self, parent, key, value);
        else if (!known)
            kl_put_format(&unknown, "%s%s", unknown.count ? ", " : "", key);
        else if (value || !may_be_null(known))
            judge_value(self, known, known->kind, key, value);
    }
    if (unknown.items || unknown.failed)
        kl_fail(&self->faults[UNKNOWN_KEY], KLYNGE_BAD_INPUT,
                "Unrecognized extra attributes with keys: %s", unknown.items ? unknown.items : "");
    kl_buffer_free(&unknown);
}

bool kl_check_carrot2_parameters(json_object *parameters, kl_carrot2_kind algorithm,
                                 kl_error *error) {
    judge self = {.algorithm = algorithm};
    if (parameters)
        judge_members(&self, NULL, parameters);
    for (const kl_error *fault = self.faults; fault < self.faults + FAULT_SORTS; fault++)
        if (fault->status != KLYNGE_OK)
            return kl_fail(error, fault->status, "%s", fault->message);
    return true;
}
