/* Every language, alone and among all the others, on the sentences of data/languages.txt. */
#include <stdio.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "support/clustering.h"

enum { LANGUAGES = 34, TOPICS = 3, SENTENCES = 9, MOST_BYTES = 1 << 12 };

typedef struct {
    char name[32], roots[TOPICS][64];
    char texts[MOST_BYTES]; /* for add_all() */
} sample;

static sample samples[LANGUAGES];

static bool read_samples(void) {
    FILE *file = fopen(TEST_DATA "/languages.txt", "r");
    int count = 0;
    for (char line[512]; file && count < LANGUAGES && fgets(line, sizeof line, file);) {
        sample *own = &samples[count];
        if (*line == '#' || sscanf(line, "%31[^:]: %63s %63s %63s", own->name, own->roots[0],
                                   own->roots[1], own->roots[2]) != 1 + TOPICS)
            continue;
        char *end = own->texts;
        for (int i = 0; i < SENTENCES && fgets(line, sizeof line, file); i++)
            end = mempcpy(stpcpy(end, i ? "|" : ""), line, strcspn(line, "\n"));
        count++;
    }
    return file && !fclose(file) && count == LANGUAGES;
}

typedef enum { AS_WRITTEN, DECOMPOSED, CAPITALS, SMALL_LETTERS } style;

/* By ICU's rules for the language, not by ours. Valid until the next call. */
static const char *rewritten(const char *text, const sample *own, style how) {
    static char bytes[4 * MOST_BYTES];
    const char *locale = kl_languages[kl_language_named(own->name)].code;
    UChar before[MOST_BYTES];
    UChar after[MOST_BYTES];
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(before, MOST_BYTES, NULL, text, -1, &status);
    if (how == DECOMPOSED)
        unorm2_normalize(unorm2_getNFDInstance(&status), before, -1, after, MOST_BYTES, &status);
    else if (how != AS_WRITTEN)
        (how == CAPITALS ? u_strToUpper : u_strToLower)(after, MOST_BYTES, before, -1, locale,
                                                        &status);
    u_strToUTF8(bytes, sizeof bytes, NULL, how == AS_WRITTEN ? before : after, -1, &status);
    assert_true(U_SUCCESS(status));
    return bytes;
}

static bool names_topic(const char *label, const sample *own, uint32_t sentence) {
    return strstr(rewritten(label, own, SMALL_LETTERS), own->roots[sentence / TOPICS]);
}

/* How many of the sentences from `first` on are read in the sample's language. */
static int count_found(klynge_context *context, uint32_t first, const sample *own) {
    kl_job job;
    kl_corpus corpus;
    assert_true(kl_job_begin(&job, context, &corpus, &context->settings));
    int count = 0;
    for (uint32_t document = first; document < first + SENTENCES; document++)
        count +=
            corpus.rows.languages[corpus.rows.number_of[document]] == kl_language_named(own->name);
    kl_job_end(&job, true);
    return count;
}

static void a_language_alone(void **state) {
    const sample *own = *state;
    for (style how = AS_WRITTEN; how <= CAPITALS; how++) {
        klynge_context *context = context_with("stc", "", rewritten(own->texts, own, how));
        assert_int_equal(count_found(context, 0, own), SENTENCES);
        klynge_free(context);
        for (int i = 0; i < 2; i++) {
            klynge_result *result =
                cluster_texts(algorithms[i], "", rewritten(own->texts, own, how));
            if (strcmp(outline(result, false), "{0,1,2} {3,4,5} {6,7,8}") != 0)
                fail_msg("%s, style %d: %s", algorithms[i], how, outline(result, true));
            for (uint32_t sentence = 0; how == AS_WRITTEN && sentence < SENTENCES; sentence++)
                if (!names_topic(home_of(result, sentence)->labels[0], own, sentence))
                    fail_msg("%s: %s", algorithms[i], outline(result, true));
            klynge_result_free(result);
        }
    }
}

static klynge_context *all_languages(const char *algorithm, const char *settings) {
    klynge_context *context = context_with(algorithm, settings, samples[0].texts);
    for (int i = 1; i < LANGUAGES; i++)
        add_all(context, samples[i].texts);
    return context;
}

/* A short sentence can be good Danish and good Norwegian. */
static void each_is_found_among_all_others(void **state) {
    (void)state;
    klynge_context *context = all_languages("stc", "");
    int total = 0;
    for (uint32_t i = 0; i < LANGUAGES; i++) {
        int found = count_found(context, i * SENTENCES, &samples[i]);
        if (found < SENTENCES * 2 / 3)
            fail_msg("%s: only %d sentences", samples[i].name, found);
        total += found;
    }
    assert_true(total >= LANGUAGES * SENTENCES * 98 / 100);
    klynge_free(context);
}

static int topics_with(const sample *own, const char *word) {
    unsigned topics = 0;
    int sentence = 0;
    size_t length = strlen(word);
    bool unspaced = kl_languages[kl_language_named(own->name)].scripts & (KL_HAN | KL_THAI_SCRIPT);
    for (const char *at = own->texts; *at; sentence += *at++ == '|')
        if (!strncmp(at, word, length) &&
            (unspaced || ((at == own->texts || strchr(" |", at[-1])) && strchr(" ,.", at[length]))))
            topics |= 1U << sentence / TOPICS;
    return __builtin_popcount(topics);
}

/* The topics of a language share nothing but function words, which tells these without our lists.
 */
static void expect_content(const klynge_cluster *cluster, const char *label) {
    for (size_t i = 0; i < cluster->size; i++) {
        const sample *own = &samples[cluster->documents[i] / SENTENCES];
        if (topics_with(own, label) > 1)
            fail_msg("\"%s\" is a function word of %s", label, own->name);
    }
}

static void no_function_word_labels_a_mixed_set(void **state) {
    (void)state;
    for (int a = 0; a < ALGORITHM_COUNT; a++) {
        klynge_context *context = all_languages(algorithms[a], "clusters=100");
        klynge_result *result = run_ok(context);
        assert_true(result->cluster_count > 50);
        for (size_t c = 0; c < result->cluster_count; c++)
            for (size_t i = 0; i < result->clusters[c].label_count; i++)
                expect_content(&result->clusters[c], result->clusters[c].labels[i]);
        klynge_result_free(result);
        klynge_free(context);
    }
}

static void threads_and_order_change_nothing(void **state) {
    (void)state;
    enum { ROUNDS = 12 }; /* enough text for a second thread */
    kl_buffer labels[2] = {0};
    for (int run = 0; run < 2; run++) {
        klynge_context *context = context_with("stc", run ? "threads=4" : "threads=1", "");
        for (int i = 0; i < ROUNDS * LANGUAGES; i++) {
            int place = run ? ROUNDS * LANGUAGES - 1 - i : i;
            kl_buffer texts = {0};
            for (const char *at = samples[place % LANGUAGES].texts; *at; at++) {
                if (*at == '|')
                    put_made_up_word(&texts, (uint32_t)place);
                kl_put(&texts, at, 1);
            }
            add_all(context, texts.items);
            kl_buffer_free(&texts);
        }
        klynge_result *result = run_ok(context);
        assert_true(result->cluster_count > 5);
        for (size_t c = 0; c < result->cluster_count; c++)
            kl_put_format(&labels[run], "%s %zu %a\n", result->clusters[c].labels[0],
                          result->clusters[c].size, result->clusters[c].score);
        klynge_result_free(result);
        klynge_free(context);
    }
    assert_string_equal(labels[0].items, labels[1].items);
    kl_buffer_free(&labels[0]);
    kl_buffer_free(&labels[1]);
}

static void expect_label(const char *texts, const char *label) {
    klynge_result *result = cluster_texts("stc", "", texts);
    assert_non_null(home_of(result, 0));
    assert_int_equal(home_of(result, 0)->size, 3);
    assert_string_equal(home_of(result, 0)->labels[0], label);
    klynge_result_free(result);
}

static void turkish_has_two_letters_i(void **state) {
    (void)state;
    expect_label(
        "İzmir ve deniz|İZMİR İÇİN BİR GEZİ|bu İzmir'de çok sıcak|bu bir elma|armut ve muz",
        "İzmir");
    expect_label("ışık ve gölge|IŞIK İÇİN BİR LAMBA|bu ışık çok parlak|bu bir elma|armut ve muz",
                 "ışık");
    expect_outline("stc", "", "ILIK BİR SU İÇİN|ılık ve tatlı|EKMEK İÇİN BİR FIRIN|bu fırın",
                   "{0,1} {2,3}");
}

static void an_elided_word_is_no_part_of_a_label(void **state) {
    (void)state;
    expect_label("L'eau est froide|L'eau dans le puits|un verre d’eau|le pain et la soupe", "eau");
    expect_label(
        "L'Oréal est en hausse|les ventes de L'Oréal|L'Oréal et la mode|le pain et la soupe",
        "L'Oréal");
    expect_label("il colore dell'olio|una goccia d'olio|l'olio e il sale|il pane e la zuppa",
                 "olio");
}

static void composed_and_decomposed_accents_are_one(void **state) {
    (void)state;
    expect_label("le café est chaud|un cafe\u0301 pour elle|du café et du lait|le pain et la soupe",
                 "café");
    expect_outline("stc", "",
                   "où est le thé|ou\u0300 est la bière|déjà le the\u0301 vert|"
                   "de\u0301ja\u0300 la bie\u0300re blonde",
                   "{0,2} {1,3}");
    const sample korean = {.name = "Korean"};
    kl_buffer train = {0};
    kl_put_string(&train, rewritten("기차", &korean, DECOMPOSED));
    expect_label(rewritten("기차가 늦다|기차에서 잤다|기차를 탔다|사과와 배", &korean, DECOMPOSED),
                 train.items);
    kl_buffer_free(&train);
}

static void endings_that_snowball_leaves_come_off(void **state) {
    (void)state;
    expect_outline("stc", "language=sv", "ett tåg|tåget|tågen|ett paket|paketet|paketen",
                   "{0,1,2} {3,4,5}");
    expect_outline("stc", "language=hr", "vlak|vlakovi|u vlaku|brod|brodovi|na brodu",
                   "{0,1,2} {3,4,5}");
    expect_outline("stc", "language=ro", "un tren|trenuri|trenul|un parc|parcurile|parcul",
                   "{0,1,2} {3,4,5}");
}

static void a_locale_or_a_name_of_carrot2_names_a_language(void **state) {
    (void)state;
    assert_int_equal(kl_language_named("Chinese-Traditional"), KL_CHINESE);
    assert_int_equal(kl_language_named("pt_BR"), KL_PORTUGUESE);
    assert_int_equal(kl_language_named("nb-NO"), KL_NORWEGIAN);
    assert_int_equal(kl_language_named("e-n"), -1);
    assert_int_equal(kl_language_named(""), -1);
}

int main(void) {
    enum { OTHER_TESTS = 8 };
    struct CMUnitTest tests[OTHER_TESTS + LANGUAGES] = {
        cmocka_unit_test(each_is_found_among_all_others),
        cmocka_unit_test(no_function_word_labels_a_mixed_set),
        cmocka_unit_test(threads_and_order_change_nothing),
        cmocka_unit_test(turkish_has_two_letters_i),
        cmocka_unit_test(an_elided_word_is_no_part_of_a_label),
        cmocka_unit_test(composed_and_decomposed_accents_are_one),
        cmocka_unit_test(endings_that_snowball_leaves_come_off),
        cmocka_unit_test(a_locale_or_a_name_of_carrot2_names_a_language),
    };
    for (int i = 0; i < LANGUAGES; i++)
        tests[OTHER_TESTS + i] =
            (struct CMUnitTest){samples[i].name, a_language_alone, .initial_state = &samples[i]};
    return !read_samples() || cmocka_run_group_tests(tests, NULL, NULL);
}
