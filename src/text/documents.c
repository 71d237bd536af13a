#include "text/documents.h"

#include <stdlib.h>

#include "base/sort.h"
#include "text/markup.h"

enum {
    BATCH_BYTES = 1 << 19,
    LEAST_BYTES_A_THREAD = 64 << 10,
    MOST_DOCUMENT_BYTES = 1 << 28,
    MOST_TOKENS = INT32_MAX,
    PREFETCH_DISTANCE = 16,
};

/* The first value of a part: parts hold about as many bytes each. */
static size_t first_value(const kl_documents *documents, int part, int parts) {
    size_t wanted = documents->waiting_text.count * (size_t)part / (size_t)parts;
    size_t value = 0;
    while (value < documents->waiting_values.count &&
           (part == parts || documents->waiting_values.items[value].start < wanted))
        value++;
    return value;
}

static void tokenize_part(kl_documents *documents, int part, int parts, uint32_t *ends) {
    kl_tokenizer tokenizer = documents->tokenizers[part]; /* a copy shares no cache line */
    tokenizer.forms = documents->forms;
    tokenizer.tokens.count = tokenizer.new_words.count = 0;
    tokenizer.failed = false;
    size_t last = first_value(documents, part + 1, parts);
    for (size_t i = first_value(documents, part, parts); i < last; i++) {
        kl_value value = documents->waiting_values.items[i];
        klynge_text text = {documents->waiting_text.items + value.start, value.length};
        if (value.field == KL_NONE)
            tokenizer.failed |= !KL_PUSH(&tokenizer.tokens, kl_token_of(KL_GAP_BREAK, 0));
        else
            kl_tokenize(&tokenizer, text, value.field);
        ends[i] = (uint32_t)tokenizer.tokens.count;
    }
    documents->tokenizers[part] = tokenizer;
}

static bool number_new_words(kl_strings *forms, kl_tokenizer *tokenizer) {
    const kl_new_word *words = tokenizer->new_words.items;
    for (size_t i = 0; i < tokenizer->new_words.count; i++) {
        if (i + PREFETCH_DISTANCE < tokenizer->new_words.count) {
            kl_new_word soon = words[i + PREFETCH_DISTANCE];
            kl_strings_prefetch(forms, (klynge_text){soon.bytes, soon.length});
        }
        uint32_t form =
            kl_strings_add_padded(forms, (klynge_text){words[i].bytes, words[i].length});
        if (form >= KL_MOST_FORMS)
            return false;
        tokenizer->tokens.items[words[i].token_index] |= form;
    }
    return true;
}

/* `ends` holds, for each value, where its tokens end within its part. */
static void keep_parts(kl_documents *documents, int parts, const uint32_t *ends) {
    uint32_t offsets[KL_MOST_THREADS];
    if (!documents->starts.count)
        documents->starts.items[documents->starts.count++] = 0;
    for (int part = 0; part < parts; part++) {
        offsets[part] = (uint32_t)documents->tokens.count;
        documents->tokens.count += documents->tokenizers[part].tokens.count;
        size_t last = first_value(documents, part + 1, parts);
        for (size_t i = first_value(documents, part, parts); i < last; i++)
            if (documents->waiting_values.items[i].field == KL_NONE)
                documents->starts.items[documents->starts.count++] = offsets[part] + ends[i];
    }
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const kl_tokenizer *tokenizer = &documents->tokenizers[part];
        if (tokenizer->tokens.count)
            memcpy(documents->tokens.items + offsets[part], tokenizer->tokens.items,
                   tokenizer->tokens.count * sizeof(kl_token));
    }
}

bool kl_documents_flush(kl_documents *documents, int threads, kl_error *error) {
    size_t values = documents->waiting_values.count;
    if (!values)
        return true;
    uint32_t *ends = malloc(values * sizeof *ends);
    if (!ends)
        return kl_fail_memory(error);
    int parts = kl_threads_for(threads, documents->waiting_text.count, LEAST_BYTES_A_THREAD);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        tokenize_part(documents, part, parts, ends);

    size_t tokens = 0;
    bool done = true;
    for (int part = 0; done && part < parts; part++) {
        kl_tokenizer *tokenizer = &documents->tokenizers[part];
        done = !tokenizer->failed && number_new_words(documents->forms, tokenizer);
        tokens += tokenizer->tokens.count;
    }
    done = done && KL_RESERVE(&documents->tokens, tokens) &&
           KL_RESERVE(&documents->starts, values + 1);
    if (done) {
        keep_parts(documents, parts, ends);
        documents->waiting_text.count = documents->waiting_values.count = 0;
    }
    free(ends);
    return done || kl_fail_memory(error);
}

static bool check_size(const kl_documents *documents, size_t bytes, kl_error *error) {
    if (bytes > MOST_DOCUMENT_BYTES)
        return kl_fail(error, KLYNGE_TOO_LARGE, "a document has more than %d MiB of text",
                       MOST_DOCUMENT_BYTES >> 20);
    if (documents->tokens.count + documents->waiting_text.count + bytes > MOST_TOKENS)
        return kl_fail(error, KLYNGE_TOO_LARGE, "the documents have more than two billion words");
    return true;
}

bool kl_documents_add(kl_documents *documents, const klynge_field *fields, size_t count,
                      int threads, kl_error *error) {
    kl_buffer *text = &documents->waiting_text;
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += KL_MIN(fields[i].value.length, MOST_DOCUMENT_BYTES) + 1;
    if (!check_size(documents, bytes, error) ||
        (text->count >= BATCH_BYTES && !kl_documents_flush(documents, threads, error)))
        return false;
    if (!KL_RESERVE(text, bytes + KL_STRING_PADDING) ||
        !KL_RESERVE(&documents->waiting_values, count + 1))
        return kl_fail_memory(error);

    kl_value *values = documents->waiting_values.items + documents->waiting_values.count;
    uint32_t end = (uint32_t)text->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t field = kl_strings_add(&documents->field_names, fields[i].name);
        if (field >= KL_URL_FIELD)
            return kl_fail_memory(error);
        uint32_t length = (uint32_t)fields[i].value.length;
        if (length)
            memcpy(text->items + end, fields[i].value.bytes, length);
        if (!fields[i].is_url && !documents->keeps_markup)
            length = (uint32_t)kl_strip_markup(text->items + end, length);
        values[i] = (kl_value){end, length, field | (fields[i].is_url ? KL_URL_FIELD : 0)};
        text->items[end + length] = '\0';
        end += length + 1;
    }
    values[count] = (kl_value){end, 0, KL_NONE};
    memset(text->items + end, 0, 1 + KL_STRING_PADDING);
    text->count = end + 1;
    documents->waiting_values.count += count + 1;
    return true;
}

void kl_documents_clear(kl_documents *documents) {
    documents->tokens.count = documents->starts.count = 0;
    documents->waiting_text.count = documents->waiting_values.count = 0;
    documents->keeps_markup = false;
    kl_strings_free(&documents->field_names);
}

void kl_documents_free(kl_documents *documents) {
    kl_strings_free(&documents->field_names);
    free(documents->tokens.items);
    free(documents->starts.items);
    kl_buffer_free(&documents->waiting_text);
    free(documents->waiting_values.items);
    for (int i = 0; i < KL_MOST_THREADS; i++)
        kl_tokenizer_free(&documents->tokenizers[i]);
    *documents = (kl_documents){.forms = documents->forms};
}
