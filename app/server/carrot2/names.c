/* The algorithms and languages, in the order in which /service/list gives them. */
#include "server/carrot2/carrot2.h"

static const kl_carrot2_algorithm algorithms[] = {
    {"Bisecting K-Means", "bisecting", KL_CARROT2_KMEANS},
    {"Lingo", "lingo", KL_CARROT2_LINGO},
    {"STC", "stc", KL_CARROT2_STC},
    {"agglomerative", "agglomerative", KL_CARROT2_NATIVE},
    {"auto", "auto", KL_CARROT2_NATIVE},
    {"kmeans", "kmeans", KL_CARROT2_NATIVE},
    {"shoc", "shoc", KL_CARROT2_NATIVE},
};

static const struct {
    const char *name, *code;
} languages[] = {
    {"Arabic", "ar"},
    {"Armenian", "hy"},
    {"Brazilian", "pt"},
    {"Bulgarian", "bg"},
    {"Chinese-Simplified", "zh"},
    {"Chinese-Traditional", "zh"},
    {"Croatian", "hr"},
    {"Czech", "cs"},
    {"Danish", "da"},
    {"Dutch", "nl"},
    {"English", "en"},
    {"Estonian", "et"},
    {"Finnish", "fi"},
    {"French", "fr"},
    {"Galician", "gl"},
    {"German", "de"},
    {"Greek", "el"},
    {"Hindi", "hi"},
    {"Hungarian", "hu"},
    {"Indonesian", "id"},
    {"Irish", "ga"},
    {"Italian", "it"},
    {"Japanese", "ja"},
    {"Korean", "ko"},
    {"Latvian", "lv"},
    {"Lithuanian", "lt"},
    {"Norwegian", "no"},
    {"Polish", "pl"},
    {"Portuguese", "pt"},
    {"Romanian", "ro"},
    {"Russian", "ru"},
    {"Spanish", "es"},
    {"Swedish", "sv"},
    {"Thai", "th"},
    {"Turkish", "tr"},
};

const kl_carrot2_algorithm *kl_carrot2_algorithm_named(const char *name) {
    for (size_t i = 0; i < KL_COUNT(algorithms); i++)
        if (!strcmp(algorithms[i].name, name))
            return &algorithms[i];
    return NULL;
}

const char *kl_carrot2_language_code(const char *name) {
    for (size_t i = 0; i < KL_COUNT(languages); i++)
        if (!strcmp(languages[i].name, name))
            return languages[i].code;
    return NULL;
}

void kl_put_carrot2_algorithms(kl_buffer *out) {
    for (size_t a = 0; a < KL_COUNT(algorithms); a++) {
        kl_put_format(out, "%s\"%s\":", a ? "," : "{", algorithms[a].name);
        for (size_t i = 0; i < KL_COUNT(languages); i++)
            kl_put_format(out, "%s\"%s\"", i ? "," : "[", languages[i].name);
        kl_put_string(out, "]");
    }
    kl_put_string(out, "}");
}
