#include "quality/truth.h"

#include <stdlib.h>

#include "quality/plain_words.h"

bool kl_truth_add(kl_truth *truth, const klynge_text *names, size_t count) {
    uint32_t *topics = KL_NEW(&truth->arena, uint32_t, count);
    if (!topics)
        return false;
    size_t holder = truth->documents.count + 1;
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t topic = kl_strings_add(&truth->names, names[i]);
        if (topic == KL_NONE)
            return false;
        if (topic == truth->topics.count && !KL_PUSH(&truth->topics, (kl_topic){0}))
            return false;
        if (truth->topics.items[topic].last_holder != holder)
            topics[distinct++] = topic;
        truth->topics.items[topic].last_holder = holder;
    }
    return KL_PUSH(&truth->documents, (kl_list){topics, distinct});
}

bool kl_truth_add_by_phrases(kl_truth *truth, const klynge_text *texts, size_t count,
                             const kl_strings *phrases) {
    /* Each text starts and ends with a space, so no phrase matches across two. */
    kl_buffer words = {0};
    for (size_t i = 0; i < count; i++)
        kl_phrase_words(&words, texts[i]);

    KL_VECTOR(klynge_text) held = {0};
    bool ok = !words.failed;
    for (uint32_t p = 0; ok && words.count && p < kl_strings_count(phrases); p++) {
        klynge_text phrase = kl_strings_get(phrases, p);
        if (memmem(words.items, words.count, phrase.bytes, phrase.length))
            ok = KL_PUSH(&held, phrase);
    }
    ok = ok && kl_truth_add(truth, held.items, held.count);
    free(held.items);
    kl_buffer_free(&words);
    return ok;
}

bool kl_truth_describe(kl_truth *truth, klynge_text name, klynge_text description) {
    uint32_t topic = kl_strings_find(&truth->names, name);
    if (topic != KL_NONE)
        truth->topics.items[topic].description =
            kl_arena_string(&truth->arena, description.bytes, description.length);
    return !truth->arena.failed;
}

void kl_truth_free(kl_truth *truth) {
    free(truth->documents.items);
    free(truth->topics.items);
    kl_strings_free(&truth->names);
    kl_arena_free(&truth->arena);
    *truth = (kl_truth){0};
}
