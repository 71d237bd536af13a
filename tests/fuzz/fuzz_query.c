/* A query on one line. If an address follows, its parameters are set, the globs among them, and the
 * hits are clustered. */
#include "harness.h"

static klynge_index *sample_index(klynge_context *context) {
    static klynge_index *index;
    REQUIRE(index || klynge_open_index(context, TEST_DATA "/index-1", &index) == KLYNGE_OK);
    return index;
}

/* ICU parses regular expressions, and the other parameters only make a run longer. */
static bool set_parameters(klynge_context *context, const kl_setting_list *settings) {
    for (size_t i = 0; i < settings->count; i++) {
        const kl_setting *setting = &settings->items[i];
        if (kl_name_among(kl_text_of(setting->name),
                          "ban|ban-exact|synonyms|stop-words|stemmer|language") &&
            !call_succeeded(context, klynge_set(context, setting->name, setting->value)))
            return false;
    }
    return true;
}

void fuzz(klynge_text input) {
    klynge_context *context = blank_context();
    klynge_text query = kl_take_until(&input, '\n');
    kl_setting_list settings = {0};
    take_address(&input, &settings);
    klynge_search_options options = {.top = 4,
                                     .snippet_length = query.length % 50,
                                     .ranking = query.length % 3 ? KLYNGE_BM25 : KLYNGE_COSINE,
                                     .any_word = query.length % 4 == 0};
    if (set_parameters(context, &settings) &&
        search_and_check(context, sample_index(context), query, options) && settings.count) {
        klynge_result *result = NULL;
        add_sample_documents(context);
        if (call_succeeded(context, klynge_run(context, &result)))
            check_result(result);
        klynge_result_free(result);
    }
    kl_setting_list_free(&settings);
}
