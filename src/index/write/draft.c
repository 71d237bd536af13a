#include "index/write/draft.h"

#include <stdlib.h>

#include "index/store/words.h"
#include "text/listing.h"

bool kl_draft_open(kl_draft *draft, kl_commit *commit, const char *folder, kl_error *error) {
    *draft = (kl_draft){.folder = folder,
                        .entry = {.number = commit->head.next_number++},
                        .declared_language = kl_language_named(commit->head.language)};
    if (!kl_sink_open(&draft->sink, folder, draft->entry.number, error))
        return false;
    kl_sink_put(&draft->sink, KL_SEGMENT_MAGIC, KL_MAGIC_SIZE);
    return (KL_PUSH(&draft->term_starts, 0) && KL_PUSH(&draft->record_starts, draft->sink.size)) ||
           kl_fail_memory(error);
}

void kl_draft_close(kl_draft *draft) {
    kl_sink_close(&draft->sink);
    free(draft->record_starts.items);
    free(draft->hashes.items);
    free(draft->ids.items);
    free(draft->lengths.items);
    free(draft->term_starts.items);
    kl_buffer_free(&draft->dictionary);
    kl_buffer_free(&draft->blocks);
    *draft = (kl_draft){0};
}

uint32_t kl_draft_add_record(kl_draft *draft, klynge_text record, klynge_text id, uint64_t hash,
                             uint32_t words) {
    uint32_t document = (uint32_t)draft->entry.documents++;
    draft->entry.live_words += words;
    kl_sink_put(&draft->sink, record.bytes, record.length);
    draft->occurrences = draft->sink.size;
    if (!KL_PUSH(&draft->record_starts, draft->sink.size) || !KL_PUSH(&draft->hashes, hash) ||
        !KL_PUSH(&draft->ids, kl_table_key(kl_key_hash(id), document)) ||
        !KL_PUSH(&draft->lengths, words))
        kl_fail_memory(draft->sink.error);
    return document;
}

void kl_draft_add_posting(kl_draft *draft, uint32_t document, uint32_t count,
                          kl_bytes occurrences) {
    uint32_t size = (uint32_t)(occurrences.end - occurrences.at);
    kl_sink_put(&draft->sink, occurrences.at, size);
    kl_pack_posting(&draft->packer, document, count, size, &draft->blocks);
    draft->documents++;
}

static void count_stop_word(kl_draft *draft, klynge_text word) {
    kl_listing listing = kl_look_up(KL_WHOLE_WORD, word);
    kl_language_set languages = listing.stop_in ? listing.sign_of : 0;
    for (; languages; languages &= languages - 1)
        draft->stop_words[__builtin_ctzll(languages)] += draft->documents;
}

void kl_draft_end_term(kl_draft *draft, klynge_text word) {
    if (!draft->documents)
        return;
    kl_finish_postings(&draft->packer, &draft->blocks);
    uint8_t numbers[4 * KL_LONGEST_VARINT];
    uint8_t *out = kl_put_varint(numbers, draft->documents);
    out = kl_put_varint(out, draft->occurrences);
    out = kl_put_varint(out, draft->sink.size - draft->occurrences);
    out = kl_put_varint(out, draft->blocks.count);
    kl_put(&draft->dictionary, numbers, (size_t)(out - numbers));
    kl_put(&draft->dictionary, word.bytes, word.length);
    if (draft->dictionary.count > UINT32_MAX)
        kl_fail(draft->sink.error, KLYNGE_TOO_LARGE, "%s: more than 4 GiB of different words",
                draft->folder);
    if (!KL_PUSH(&draft->term_starts, (uint32_t)draft->dictionary.count) ||
        draft->dictionary.failed || draft->blocks.failed)
        kl_fail_memory(draft->sink.error);
    count_stop_word(draft, word);

    kl_sink_put(&draft->sink, draft->blocks.items, draft->blocks.count);
    draft->occurrences = draft->sink.size;
    draft->documents = 0;
    draft->blocks.count = 0;
}

/* The one with most stop words, unless even these are rare. */
static int language_of(const kl_draft *draft) {
    enum { MOST_WORDS_TO_A_STOP_WORD = 100 };
    if (draft->declared_language >= 0)
        return draft->declared_language;
    int best = KL_ENGLISH;
    for (int language = 0; language < KL_MOST_LANGUAGES; language++)
        if (draft->stop_words[language] > draft->stop_words[best])
            best = language;
    uint64_t expected =
        KL_MIN(draft->entry.live_words / MOST_WORDS_TO_A_STOP_WORD, draft->entry.documents);
    return draft->stop_words[best] >= expected ? best : KL_ENGLISH;
}

static klynge_text word_at(const kl_draft *draft, uint32_t term) {
    const uint8_t *dictionary = (const uint8_t *)draft->dictionary.items;
    const uint32_t *starts = draft->term_starts.items + term;
    kl_bytes entry = {dictionary + starts[0], dictionary + starts[1], false};
    for (int number = 0; number < 4; number++)
        kl_take_varint(&entry);
    return (klynge_text){(const char *)entry.at, (size_t)(entry.end - entry.at)};
}

static uint64_t put_keys(kl_draft *draft, uint64_t *keys, uint32_t count) {
    if (!kl_sort_keys(keys, count))
        kl_fail_memory(draft->sink.error);
    return kl_sink_put_table(&draft->sink, keys, count, sizeof *keys);
}

static uint64_t put_stems(kl_draft *draft, uint32_t count, int language) {
    uint64_t *keys = calloc((size_t)count + 1, sizeof *keys);
    if (!keys)
        return kl_fail_memory(draft->sink.error);
    kl_stem_rules rules = {.language = language, .stemming = {.stemmer = KL_SNOWBALL}};
    kl_buffer room = {0};
    for (uint32_t term = 0; term < count; term++)
        keys[term] = kl_stem_key(&rules, word_at(draft, term), term, &room);
    if (room.failed)
        kl_fail_memory(draft->sink.error);
    uint64_t start = put_keys(draft, keys, count);
    kl_buffer_free(&room);
    kl_stem_rules_free(&rules);
    free(keys);
    return start;
}

static void put_tables(kl_draft *draft) {
    kl_sink *sink = &draft->sink;
    uint32_t documents = (uint32_t)draft->entry.documents;
    uint32_t terms = (uint32_t)draft->term_starts.count - 1;
    int language = language_of(draft);
    kl_footer footer = {.term_count = terms, .stem_rules = KL_STEM_RULES};
    strncpy(footer.language, kl_languages[language].code, KL_CODE_SIZE - 1);
    footer.record_starts =
        kl_sink_put_table(sink, draft->record_starts.items, documents + 1, sizeof(uint64_t));
    footer.hashes = kl_sink_put_table(sink, draft->hashes.items, documents, sizeof(uint64_t));
    footer.ids = put_keys(draft, draft->ids.items, documents);
    footer.lengths = kl_sink_put_table(sink, draft->lengths.items, documents, sizeof(uint32_t));
    footer.stems = put_stems(draft, terms, language);
    footer.term_starts =
        kl_sink_put_table(sink, draft->term_starts.items, terms + 1, sizeof(uint32_t));
    footer.dictionary =
        kl_sink_put_table(sink, draft->dictionary.items, draft->dictionary.count, 1);
    kl_sink_put_table(sink, &footer, 1, sizeof footer);
}

bool kl_draft_finish(kl_draft *draft, kl_segment *segment) {
    *segment = (kl_segment){0};
    if (draft->sink.error->status)
        return false;
    put_tables(draft);
    draft->entry.size = draft->sink.size;
    draft->entry.salt = draft->sink.salt;
    return kl_sink_finish(&draft->sink) &&
           kl_segment_open(segment, draft->folder, draft->entry, NULL, draft->sink.error);
}
