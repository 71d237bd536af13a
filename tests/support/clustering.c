#include "support/clustering.h"

#include <ctype.h>
#include <stdio.h>

const char *const algorithms[ALGORITHM_COUNT] = {"auto",   "stc",       "lingo",        "shoc",
                                                 "kmeans", "bisecting", "agglomerative"};

void set_all(klynge_context *context, const char *settings) {
    for (const char *at = settings; *at; at += *at == ';') {
        char name[64];
        char value[256];
        int length = (int)strcspn(at, "=");
        snprintf(name, sizeof name, "%.*s", length, at);
        at += length + 1;
        length = (int)strcspn(at, ";");
        snprintf(value, sizeof value, "%.*s", length, at);
        at += length;
        if (klynge_set(context, name, value) != KLYNGE_OK)
            fail_msg("%s", klynge_message(context));
    }
}

void add_all(klynge_context *context, const char *texts) {
    static const char *const names[] = {"title", "text", "more"};
    klynge_field fields[KL_COUNT(names)];
    size_t count = 0;
    for (const char *at = texts, *end = texts; *end; at = end + 1) {
        end = at + strcspn(at, "|^");
        count = KL_MIN(count, KL_COUNT(names) - 1);
        fields[count] = (klynge_field){kl_text_of(names[count]),
                                       {at, (size_t)(end - at)},
                                       !strncmp(at, "https://", strlen("https://"))};
        count++;
        if (*end != '^') {
            assert_int_equal(klynge_add(context, fields, count), KLYNGE_OK);
            count = 0;
        }
    }
}

klynge_context *context_with(const char *algorithm, const char *settings, const char *texts) {
    klynge_context *context = klynge_new();
    assert_int_equal(klynge_set(context, "algorithm", algorithm), KLYNGE_OK);
    set_all(context, settings);
    add_all(context, texts);
    return context;
}

klynge_result *run_ok(klynge_context *context) {
    klynge_result *result = NULL;
    if (klynge_run(context, &result) != KLYNGE_OK)
        fail_msg("%s", klynge_message(context));
    return result;
}

klynge_result *cluster_texts(const char *algorithm, const char *settings, const char *texts) {
    klynge_context *context = context_with(algorithm, settings, texts);
    klynge_result *result = run_ok(context);
    klynge_free(context);
    return result;
}

float strength_in(const klynge_cluster *cluster, uint32_t document) {
    for (size_t i = 0; cluster && i < cluster->size; i++)
        if (cluster->documents[i] == document)
            return cluster->strengths[i];
    return 0;
}

const klynge_cluster *home_of(const klynge_result *result, uint32_t document) {
    for (size_t i = 0; i < result->cluster_count; i++)
        if (strength_in(&result->clusters[i], document) > 0)
            return &result->clusters[i];
    return NULL;
}

static uint32_t first_member(const klynge_cluster *cluster) {
    uint32_t first = KL_NONE;
    for (size_t i = 0; i < cluster->size; i++)
        first = KL_MIN(first, cluster->documents[i]);
    return first;
}

static void put_outline(kl_buffer *out, const klynge_cluster *clusters, size_t count,
                        size_t documents, bool labelled) {
    const char *between = "";
    for (size_t at = 0; at < documents * count; at++) {
        const klynge_cluster *cluster = &clusters[at % count];
        if (first_member(cluster) != at / count)
            continue;
        kl_put_format(out, "%s%s", between, labelled ? cluster->labels[0] : "");
        between = "{";
        for (uint32_t document = 0; document < documents; document++) {
            if (strength_in(cluster, document) > 0) {
                kl_put_format(out, "%s%u", between, document);
                between = ",";
            }
        }
        kl_put_string(out, cluster->cluster_count ? "}[" : "}");
        put_outline(out, cluster->clusters, cluster->cluster_count, documents, labelled);
        kl_put_string(out, cluster->cluster_count ? "]" : "");
        between = " ";
    }
}

const char *outline(const klynge_result *result, bool labelled) {
    static char text[1 << 14];
    kl_buffer out = {0};
    kl_put_string(&out, "");
    put_outline(&out, result->clusters, result->cluster_count, result->document_count, labelled);
    assert_true(out.count < sizeof text);
    for (size_t i = 0; i <= out.count; i++)
        text[i] = (char)tolower((unsigned char)out.items[i]);
    kl_buffer_free(&out);
    return text;
}

void expect_outline(const char *algorithm, const char *settings, const char *texts,
                    const char *expected) {
    klynge_result *result = cluster_texts(algorithm, settings, texts);
    const char *found = outline(result, *expected != '{');
    klynge_result_free(result);
    if (strcmp(found, expected) != 0)
        fail_msg("%s gave\n  %s\nand not\n  %s", algorithm, found, expected);
}

void put_made_up_word(kl_buffer *text, uint32_t number) {
    static const char consonants[] = "bdfgklmnprtvz";
    static const char vowels[] = "aiou";
    uint64_t digits = number * 7919ULL + 13;
    for (int syllable = 0; syllable < 4; syllable++, digits /= 52)
        kl_put_format(text, "%c%c", consonants[digits % 13], vowels[digits / 13 % 4]);
    kl_put_string(text, "k ");
}

kl_buffer planted_texts(uint64_t seed, uint32_t documents, uint32_t topics) {
    enum { COMMON_WORDS = 2000, TOPIC_WORDS = 16, WORDS = 20 };
    kl_buffer text = {0};
    for (uint32_t document = 0; document < documents; document++) {
        uint32_t own = COMMON_WORDS + document % topics * (TOPIC_WORDS + 2);
        kl_put_string(&text, document ? "|" : "");
        for (uint32_t word = 0, phrase_at = kl_random(&seed, WORDS * 4 / 3); word < WORDS; word++) {
            if (word == phrase_at) {
                put_made_up_word(&text, own + TOPIC_WORDS);
                put_made_up_word(&text, own + TOPIC_WORDS + 1);
            }
            uint32_t common = kl_random(&seed, 1 + kl_random(&seed, COMMON_WORDS));
            put_made_up_word(&text, kl_random(&seed, 5) < 2 ? own + kl_random(&seed, TOPIC_WORDS)
                                                            : common);
            kl_put_string(&text,
                          (const char *[]){"of the ", ". ", "", "", "", ""}[kl_random(&seed, 6)]);
        }
    }
    return text;
}
