#include "input/page/prose.h"

#include "input/scan.h"
#include "text/tokenizer.h"

enum { LEAST_WORDS = 40, LEAST_PERCENT_KNOWN = 60 };

typedef struct {
    const kl_dictionary *dictionary;
    kl_tokenizer tokenizer; /* it knows no forms, and so lists every word as new */
    kl_buffer padded;
} filter;

static klynge_text take_block(klynge_text *text) {
    klynge_text block = {text->bytes, 0};
    while (text->length && kl_trim(kl_take_line(text)).length)
        block.length = (size_t)(text->bytes - block.bytes);
    return kl_trim(block);
}

static bool is_prose(filter *self, klynge_text block) {
    static const char padding[KL_STRING_PADDING] = {0};
    if (block.length < 2 * LEAST_WORDS - 1)
        return false;
    kl_tokenizer *tokenizer = &self->tokenizer;
    self->padded.count = tokenizer->tokens.count = tokenizer->new_words.count = 0;
    kl_put(&self->padded, block.bytes, block.length);
    kl_put(&self->padded, padding, sizeof padding);
    if (!self->padded.failed)
        kl_tokenize(tokenizer, (klynge_text){self->padded.items, block.length}, 0);
    size_t count = tokenizer->new_words.count;
    size_t missing = (count * LEAST_PERCENT_KNOWN + 99) / 100;
    for (size_t i = 0; count >= LEAST_WORDS && i < count; i++) {
        kl_new_word word = tokenizer->new_words.items[i];
        if (kl_dictionary_has(self->dictionary, (klynge_text){word.bytes, word.length}) &&
            !--missing)
            return true;
    }
    return false;
}

void kl_put_prose(kl_buffer *out, const kl_dictionary *dictionary, klynge_text text) {
    static const kl_strings no_forms = {0};
    filter self = {.dictionary = dictionary, .tokenizer.forms = &no_forms};
    size_t first = out->count;
    kl_put(out, "", 0);
    while (text.length) {
        klynge_text block = take_block(&text);
        if (!is_prose(&self, block))
            continue;
        kl_put_string(out, out->count > first ? "\n\n" : "");
        kl_put(out, block.bytes, block.length);
    }
    out->failed |= self.padded.failed || self.tokenizer.failed;
    kl_tokenizer_free(&self.tokenizer);
    kl_buffer_free(&self.padded);
}
