#include "server/carrot2/labels.h"

#include <stdlib.h>
#include <unicode/uchar.h>

#include "base/utf8.h"
#include "server/work.h"
#include "text/fold.h"
#include "text/listing.h"
#include "text/tokenizer.h"

enum { CAPITAL_I_WITH_DOT = 0x130 };

static bool has_capital(klynge_text word) {
    while (word.length)
        if (u_isupper(kl_take_character(&word)))
            return true;
    return false;
}

static bool is_stop_word(const kl_labeller *labeller, klynge_text word) {
    if (word.length > KL_LONGEST_WORD)
        return false;
    kl_word folded;
    kl_fold(word, labeller->language, &folded);
    kl_drop_optional_marks(&folded);
    return kl_is_stop_word(kl_word_text(&folded), kl_only(labeller->language));
}

static void put_capitalised(kl_labeller *labeller, klynge_text word) {
    UChar32 first = kl_take_character(&word);
    first =
        first == 'i' && labeller->language == KL_TURKISH ? CAPITAL_I_WITH_DOT : u_totitle(first);
    uint8_t bytes[U8_MAX_LENGTH];
    size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length, first);
    kl_put(&labeller->shown, bytes, length);
    kl_put(&labeller->shown, word.bytes, word.length);
}

klynge_text kl_shown_label(kl_labeller *labeller, const char *label) {
    kl_buffer *shown = &labeller->shown;
    shown->count = 0;
    for (klynge_text rest = kl_text_of(label); rest.length;) {
        klynge_text word = kl_take_until(&rest, ' ');
        if (word.length && !has_capital(word) && !is_stop_word(labeller, word))
            put_capitalised(labeller, word);
        else
            kl_put(shown, word.bytes, word.length);
        kl_put(shown, " ", rest.length > 0);
    }
    if (shown->failed)
        kl_fail_memory(&labeller->exchange->error);
    return shown->count && !shown->failed ? (klynge_text){shown->items, shown->count}
                                          : kl_text_of(label);
}

/* Also false once the request must stop. */
static bool passes(kl_labeller *labeller, const kl_regexes *regexes, const char *text) {
    kl_exchange *exchange = labeller->exchange;
    for (size_t i = 0; i < regexes->count; i++)
        if (!kl_may_go_on(exchange) ||
            kl_regex_finds(regexes->items[i], text, "regexp", &exchange->error))
            return false;
    return true;
}

static bool allows_label(void *user, const char *label) {
    kl_labeller *labeller = user;
    const kl_carrot2_plan *plan = labeller->plan;
    size_t words = 1;
    size_t length = 0;
    for (klynge_text rest = kl_text_of(label); rest.length; length++)
        words += kl_take_character(&rest) == ' ';
    return length >= plan->least_label_length &&
           (!plan->most_label_words || words <= plan->most_label_words) &&
           passes(labeller, &labeller->label_regexes, kl_shown_label(labeller, label).bytes);
}

klynge_label_filter kl_label_filter_of(const kl_labeller *labeller) {
    const kl_carrot2_plan *plan = labeller->plan;
    bool needed =
        plan->least_label_length || plan->most_label_words || labeller->label_regexes.count;
    return needed ? allows_label : NULL;
}

/* The distinct words of some texts, folded. */
typedef struct {
    kl_tokenizer tokenizer;
    kl_buffer padded;
    kl_strings words;
    int language;
} vocabulary;

static bool add_words(vocabulary *self, json_object *value) {
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < kl_item_count(value); i++)
            if (!add_words(self, json_object_array_get_idx(value, i)))
                return false;
        return true;
    }
    klynge_text text = kl_string_text(value);
    self->padded.count = self->tokenizer.tokens.count = self->tokenizer.new_words.count = 0;
    kl_put(&self->padded, text.bytes, text.length);
    kl_put(&self->padded, (char[KL_STRING_PADDING]){0}, KL_STRING_PADDING);
    if (self->padded.failed)
        return false;
    kl_tokenize(&self->tokenizer, (klynge_text){self->padded.items, text.length}, 0);
    for (size_t i = 0; i < self->tokenizer.new_words.count; i++) {
        kl_new_word word = self->tokenizer.new_words.items[i];
        kl_word folded;
        kl_fold((klynge_text){word.bytes, word.length}, self->language, &folded);
        if (kl_strings_add(&self->words, kl_word_text(&folded)) == KL_NONE)
            return false;
    }
    return !self->tokenizer.failed;
}

static bool add_documents(vocabulary *self, json_object *documents) {
    for (size_t i = 0; i < kl_item_count(documents); i++) {
        json_object_object_foreach(json_object_array_get_idx(documents, i), name, value) {
            (void)name;
            if (!add_words(self, value))
                return false;
        }
    }
    return true;
}

bool kl_stop_matching_words(kl_labeller *labeller, json_object *documents) {
    if (!labeller->word_regexes.count)
        return true;
    kl_exchange *exchange = labeller->exchange;
    vocabulary all = {.tokenizer.forms = &(kl_strings){0}, .language = labeller->language};
    bool going = add_documents(&all, documents) || kl_fail_memory(&exchange->error);
    for (uint32_t i = 0; going && i < kl_strings_count(&all.words); i++) {
        const char *word = kl_strings_get(&all.words, i).bytes;
        if (!passes(labeller, &labeller->word_regexes, word))
            going = kl_may_go_on(exchange) &&
                    kl_check_status(exchange, klynge_set(exchange->context, "stop-words", word));
    }
    kl_tokenizer_free(&all.tokenizer);
    kl_buffer_free(&all.padded);
    kl_strings_free(&all.words);
    return going;
}

static void free_regexes(kl_regexes *regexes) {
    while (regexes->count)
        kl_regex_close(regexes->items[--regexes->count]);
    free(regexes->items);
}

void kl_labeller_free(kl_labeller *labeller) {
    free_regexes(&labeller->word_regexes);
    free_regexes(&labeller->label_regexes);
    kl_buffer_free(&labeller->shown);
}
