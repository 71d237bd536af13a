#include "index/store/vocabulary.h"

bool kl_open_vocabulary(kl_vocabulary *vocabulary, const kl_segment *segments, size_t count,
                        kl_arena *arena, kl_error *error) {
    kl_vocabulary_part *parts = KL_NEW(arena, kl_vocabulary_part, count);
    *vocabulary = (kl_vocabulary){segments, parts, count, .error = error};
    if (!parts)
        return kl_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        parts[i] = (kl_vocabulary_part){.has_word = true};
    return true;
}

static void advance(const kl_segment *segment, kl_vocabulary_part *part, kl_error *error) {
    if (part->next == segment->footer.term_count ||
        !kl_read_term(segment, part->next++, &part->entry, error))
        part->entry.word.length = 0;
}

bool kl_next_word(kl_vocabulary *vocabulary) {
    klynge_text least = {0};
    for (size_t i = 0; i < vocabulary->count; i++) {
        kl_vocabulary_part *part = &vocabulary->parts[i];
        if (part->has_word)
            advance(&vocabulary->segments[i], part, vocabulary->error);
        klynge_text word = part->entry.word;
        if (word.length && (!least.length || kl_compare_words(word, least) < 0))
            least = word;
    }
    for (size_t i = 0; i < vocabulary->count; i++)
        vocabulary->parts[i].has_word = kl_text_equal(vocabulary->parts[i].entry.word, least);
    vocabulary->word = least;
    return least.length && !vocabulary->error->status;
}
