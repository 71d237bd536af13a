#include "cluster/parameters.h"

#include <strings.h>

#include "cluster/bans.h"
#include "text/steering.h"

static bool check_language(const char *value, kl_error *error) {
    return !strcasecmp(value, "auto") || kl_language_named(value) >= 0 ||
           kl_fail(error, KLYNGE_BAD_PARAMETER,
                   "language: '%s' is not known; give auto, a code such as de, or a name such as "
                   "German",
                   value);
}

static bool check_field_weight(const char *value, kl_error *error) {
    klynge_text name;
    float weight = 0;
    return kl_parse_field_weight(value, &name, &weight) ||
           kl_fail(error, KLYNGE_BAD_PARAMETER,
                   "field-weights: '%s' is not a field and a weight from 0 to 100, such as title=2",
                   value);
}

static bool check_synonyms(const char *value, kl_error *error) {
    return strchr(value, ',') ||
           kl_fail(error, KLYNGE_BAD_PARAMETER,
                   "synonyms: '%s' needs two or more words with commas between them", value);
}

#define AT(member) offsetof(kl_settings, member)
#define FLAG(name, initial, member, meaning)                                                       \
    { {name, KLYNGE_FLAG, #initial, 0, 0, NULL, meaning}, AT(member), NULL }
#define INTEGER(name, initial, least, most, member, meaning)                                       \
    { {name, KLYNGE_INTEGER, #initial, least, most, NULL, meaning}, AT(member), NULL }
#define REAL(name, initial, least, most, member, meaning)                                          \
    { {name, KLYNGE_REAL, #initial, least, most, NULL, meaning}, AT(member), NULL }
#define CHOICE(name, initial, choices, member, meaning)                                            \
    { {name, KLYNGE_CHOICE, initial, 0, 0, choices, meaning}, AT(member), NULL }
#define STRING(name, initial, check, member, meaning)                                              \
    { {name, KLYNGE_STRING, initial, 0, 0, NULL, meaning}, AT(member), check }
#define LIST(name, check, member, meaning)                                                         \
    { {name, KLYNGE_LIST, "", 0, 0, NULL, meaning}, AT(member), check }

static const kl_parameter table[] = {
    CHOICE("algorithm", "auto", "auto|stc|lingo|shoc|kmeans|bisecting|agglomerative", algorithm,
           "how documents are grouped"),
    STRING("query", "", NULL, text.query, "what was searched for; never a label by itself"),
    STRING("language", "auto", check_language, text.language,
           "a code or an English name; auto finds it for each document"),
    INTEGER("clusters", 0, 0, 10000, clusters, "how many clusters; 0 finds it from the data"),
    INTEGER("depth", 1, 1, 10, depth, "levels of clusters; 1 is flat"),
    FLAG("assign-all", false, assign_all,
         "place every document that shares a word with some cluster"),
    FLAG("find-stop-words", true, find_stop_words,
         "in a large collection, leave out common words that go with no other word"),
    INTEGER("sample", 30000, 500, 10000000, sample,
            "among more documents, auto, kmeans and lingo look for topics in this many, then place "
            "all"),
    INTEGER("threads", 0, 0, 1024, threads,
            "threads to use; 0 is one for each core, where there is enough text"),
    CHOICE("stemmer", "snowball", "snowball|wordnet|none", text.stemming.stemmer,
           "how the forms of a word are joined; wordnet is for English"),
    CHOICE("numbers", "phrases", "phrases|keep|drop", text.numbers,
           "whether numbers count inside phrases only, as words, or not at all"),
    LIST("stop-words", NULL, text.stop_words, "further words that mean nothing here"),
    LIST("ban", kl_check_glob, bans.globs,
         "a label never to use; * is any words, + one or more, ? one"),
    LIST("ban-exact", kl_check_glob, bans.exact, "a label never to use, word for word"),
    LIST("ban-regex", kl_check_regex, bans.regexes,
         "a regular expression that no label may contain"),
    LIST("synonyms", check_synonyms, text.synonyms, "words that mean the same: sofa,couch,settee"),
    FLAG("wordnet-synonyms", false, text.stemming.wordnet_synonyms,
         "join English nouns whose most common sense is the same"),
    LIST("field-weights", check_field_weight, text.field_weights,
         "what a field's words count for: title=2"),

    REAL("auto.resolution", 1, 0.1, 10, automatic.resolution,
         "above 1 for more and finer topics, below for fewer"),
    REAL("auto.fringe", 0.3, 0, 1, automatic.fringe,
         "a document is left out if it fits less than this part as well as a typical member"),
    INTEGER("auto.neighbours", 12, 1, 100, automatic.neighbours,
            "how many neighbours a document borrows words from; twice as many in a collection"),
    FLAG("auto.clues", true, automatic.clues,
         "also weigh parts of words, rare words, and the query's spelling and neighbours"),
    FLAG("auto.refine", true, automatic.refine,
         "judge every document again once the topics are found"),

    CHOICE("stc.scoring", "balanced", "balanced|length|idf", stc.scoring,
           "length and idf are the thesis's schemes; balanced gives single words more"),
    INTEGER("stc.base-clusters", 500, 1, 10000, stc.base_clusters,
            "how many of the best phrases are merged"),
    REAL("stc.threshold", 0, 0, 1e9, stc.threshold,
         "if above 0, merge the phrases that score more instead, 10000 at most"),
    REAL("stc.overlap", 0.5, 0, 1, stc.overlap,
         "phrases merge when each shares more than this part of its documents"),
    REAL("stc.common-words", 0.9, 0, 1, stc.common_words,
         "a word in more than this part of the documents scores nothing"),

    CHOICE("lingo.factorization", "nmf", "nmf|svd", lingo.factorization,
           "how the matrix's base vectors are found"),
    INTEGER("lingo.iterations", 4, 1, 1000, lingo.iterations, "rounds of NMF"),
    REAL("lingo.norm-share", 0.95, 0.01, 1, lingo.norm_share,
         "the part of the matrix's Frobenius norm that the base vectors keep"),
    REAL("lingo.label-similarity", 0.7, 0, 1, lingo.label_similarity,
         "the weaker of two labels is pruned above this cosine"),
    REAL("lingo.assignment", 0.5, 0.01, 1, lingo.assignment,
         "the part of a label's weight that a member must hold"),

    REAL("shoc.membership", 0.3, 0.01, 1, shoc.membership,
         "the least grade of a member, against the best one's"),
    REAL("shoc.overlap", 0.5, 0, 1, shoc.overlap, "clusters merge above this Jaccard overlap"),

    CHOICE("kmeans.weighting", "log-tf-idf", "log-tf-idf|log-tf-root-idf|smart|tf-idf|tf",
           kmeans.weighting, "the weight of a word in a document"),
    CHOICE("kmeans.count", "elbow", "elbow|sqrt", kmeans.count,
           "how the number of clusters is found when none is given"),
    INTEGER("kmeans.restarts", 0, 0, 1000, kmeans.restarts,
            "runs to keep the best of; 0 is more for fewer documents"),
    INTEGER("kmeans.iterations", 30, 1, 10000, kmeans.iterations, "the most passes in one run"),

    CHOICE("agglomerative.linkage", "average", "average|complete|single", agglomerative.linkage,
           "the distance between two clusters"),
    REAL("agglomerative.height", 0, 0, 1, agglomerative.height,
         "cut the tree at this cosine distance; 0 finds it from the data"),
    FLAG("agglomerative.dendrogram", false, agglomerative.dendrogram,
         "return every merge, in SciPy's linkage layout"),
};

const kl_parameter *kl_parameter_at(size_t index) {
    return index < KL_COUNT(table) ? &table[index] : NULL;
}

const kl_parameter *kl_parameter_among(const kl_parameter *parameters, size_t count,
                                       const char *name) {
    for (size_t i = 0; i < count; i++) {
        const char *known = parameters[i].shown.name;
        const char *given = name;
        for (; *known && (*known == *given || (*known == '-' && *given == '_')); given++)
            known++;
        if (!*known && !*given)
            return &parameters[i];
    }
    return NULL;
}

const kl_parameter *kl_parameter_named(const char *name) {
    return kl_parameter_among(table, KL_COUNT(table), name);
}

const klynge_parameter *klynge_parameter_at(size_t index) {
    return (const klynge_parameter *)kl_parameter_at(index);
}

const klynge_parameter *klynge_parameter_named(const char *name) {
    return (const klynge_parameter *)kl_parameter_named(name);
}

klynge_text kl_choice_at(const klynge_parameter *parameter, int position) {
    const char *at = parameter->choices;
    for (; position && *at; at++)
        position -= *at == '|';
    return (klynge_text){at, strcspn(at, "|")};
}
