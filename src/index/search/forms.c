/* The index holds words as they were written, and a table from stems to them. A segment's stored
 * table serves the usual stemmer; for any other the table is made here, once, from the dictionary.
 */
#include "index/search/search.h"
#include "index/store/words.h"

static bool has_stored_stems(const kl_segment *segment, const kl_stem_rules *rules) {
    uint64_t wanted = rules->stemming.first_rules ? KL_FIRST_STEM_RULES : KL_STEM_RULES;
    return rules->stemming.stemmer == KL_SNOWBALL && !rules->stemming.wordnet_synonyms &&
           segment->footer.stem_rules == wanted &&
           kl_language_named(segment->footer.language) == rules->language;
}

static uint64_t *make_stems(kl_search *search, const kl_segment *segment) {
    uint32_t count = (uint32_t)segment->footer.term_count;
    uint64_t *keys = KL_NEW(&search->snapshot->arena, uint64_t, count);
    for (uint32_t term = 0; keys && term < count; term++) {
        kl_term_entry entry;
        if (!kl_read_term(segment, term, &entry, search->error))
            return NULL;
        keys[term] = kl_stem_key(&search->rules, entry.word, term, &search->stem);
    }
    return keys && !search->stem.failed && kl_sort_keys(keys, count) ? keys : NULL;
}

static kl_view *make_view(kl_search *search) {
    kl_snapshot *snapshot = search->snapshot;
    kl_view *view = KL_NEW(&snapshot->arena, kl_view, 1);
    uint64_t **stems = KL_ZEROS(&snapshot->arena, uint64_t *, search->commit->segments.count);
    if (!view || !stems)
        return NULL;
    for (size_t i = 0; i < search->commit->segments.count; i++) {
        const kl_segment *segment = &search->commit->segments.items[i];
        if (has_stored_stems(segment, &search->rules))
            continue;
        stems[i] = make_stems(search, segment);
        if (!stems[i])
            return NULL;
    }
    *view = (kl_view){snapshot->views, search->rules.language, search->rules.stemming, stems, NULL};
    snapshot->views = view;
    return view;
}

static bool fits(const kl_view *view, const kl_stem_rules *rules) {
    return view->language == rules->language && kl_same_stemming(view->stemming, rules->stemming);
}

static bool choose_view(kl_search *search) {
    kl_snapshot *snapshot = search->snapshot;
    pthread_mutex_lock(&snapshot->lock);
    kl_mark mark = kl_arena_mark(&snapshot->arena);
    kl_view *view = snapshot->views;
    while (view && !fits(view, &search->rules))
        view = view->next;
    search->view = view ? view : make_view(search);
    if (!search->view)
        kl_arena_release(&snapshot->arena, mark);
    pthread_mutex_unlock(&snapshot->lock);
    return search->view || kl_fail_memory(search->error);
}

kl_keys kl_stems_of(const kl_search *search, size_t segment) {
    const kl_segment *stored = &search->commit->segments.items[segment];
    return (kl_keys){stored, stored->footer.stems, search->view->stems[segment],
                     (uint32_t)stored->footer.term_count, search->error};
}

static void add_entry(kl_search *search, kl_found_term *found, const kl_term_entry *entry) {
    if (!KL_PUSH(&found->entries, *entry))
        kl_fail_memory(search->error);
}

/* The word itself is found even if a new release of the stemmer has made the table stale. */
static void find_forms(kl_search *search, size_t segment, const kl_query_term *term,
                       kl_found_term *found) {
    const kl_segment *stored = &search->commit->segments.items[segment];
    uint32_t hash = kl_key_hash(term->stem);
    kl_term_entry entry;
    bool met = false;
    kl_keys stems = kl_stems_of(search, segment);
    for (uint32_t at = kl_first_key(&stems, hash);; at++) {
        uint64_t key = kl_key_at(&stems, at);
        if (!kl_key_has(key, hash) || !kl_read_term(stored, (uint32_t)key, &entry, search->error))
            break;
        met |= kl_text_equal(entry.word, term->words[0]);
        if (kl_text_equal(kl_stem_of(&search->rules, entry.word, &search->stem), term->stem))
            add_entry(search, found, &entry);
    }
    if (!met && kl_find_term(stored, term->words[0], &entry, search->error))
        add_entry(search, found, &entry);
}

static void find_phrase(kl_search *search, size_t segment, const kl_query_term *term,
                        kl_found_term *found) {
    for (uint32_t i = 0; i < term->word_count; i++) {
        kl_term_entry entry;
        if (!kl_find_term(&search->commit->segments.items[segment], term->words[i], &entry,
                          search->error)) {
            found->entries.count = found->starts[segment];
            return;
        }
        add_entry(search, found, &entry);
    }
}

bool kl_look_up_terms(kl_search *search) {
    size_t segments = search->commit->segments.count;
    search->terms = KL_ZEROS(search->arena, kl_found_term, search->query.term_count);
    if (!kl_search_ok(search) || !choose_view(search))
        return false;
    for (uint32_t i = 0; i < search->query.term_count; i++) {
        const kl_query_term *term = &search->query.terms[i];
        kl_found_term *found = &search->terms[i];
        found->starts = KL_ZEROS(search->arena, uint32_t, segments + 1);
        for (size_t segment = 0; segment < segments && kl_search_ok(search); segment++) {
            (term->is_phrase ? find_phrase : find_forms)(search, segment, term, found);
            found->starts[segment + 1] = (uint32_t)found->entries.count;
        }
    }
    return (!search->stem.failed || kl_fail_memory(search->error)) && kl_search_ok(search);
}
