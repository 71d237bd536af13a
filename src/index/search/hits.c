/* A search from its query to its hits, and the hits as documents to cluster. */
#include <stdlib.h>

#include "base/sort.h"
#include "cluster/context.h"
#include "index/search/search.h"
#include "index/search/snippet.h"
#include "input/page/prose.h"

typedef struct {
    klynge_hits shown;
    kl_snapshot *snapshot; /* the hits point into its maps */
    klynge_hit *hits;
    uint32_t *documents;
    kl_snippet *snippets;
    const char *query;
    kl_arena arena;
} owned_hits;

/* ---- Searching ---- */

typedef struct {
    kl_search *search;
    owned_hits *out;
    uint32_t snippet_length;
    const kl_segment *segment; /* at hand, with the postings of each wanted term in it */
    kl_postings **postings;
} presenter;

static void enter_segment(presenter *self, const kl_segment *segment) {
    kl_search *search = self->search;
    self->segment = segment;
    for (uint32_t term = 0; self->snippet_length && term < search->query.term_count; term++)
        if (search->query.terms[term].wanted)
            self->postings[term] =
                kl_open_term(search, term, (size_t)(segment - search->commit->segments.items));
}

static void find_matches(const presenter *self, uint32_t document) {
    kl_search *search = self->search;
    size_t segment = (size_t)(self->segment - search->commit->segments.items);
    search->locator.matches.count = 0;
    for (uint32_t term = 0; term < search->query.term_count; term++) {
        uint32_t count = kl_entry_count(&search->terms[term], segment);
        if (count && self->postings[term])
            (search->query.terms[term].is_phrase ? kl_locate_phrase : kl_locate_word)(
                &search->locator, term, self->postings[term], count, document);
    }
}

/* Takes a copy, so that a hit without a snippet can keep its record in registers. */
static void add_snippet(const presenter *self, uint32_t rank, kl_stored_document stored) {
    kl_search *search = self->search;
    owned_hits *out = self->out;
    find_matches(self, out->documents[rank] - self->segment->base);
    out->snippets[rank] =
        kl_choose_snippet(&stored, &search->locator.matches, self->snippet_length);
    if (!kl_show_snippet(&stored, out->snippets[rank], &search->locator.matches, &out->hits[rank],
                         &out->arena))
        kl_fail_damaged(search->error, self->segment->path, "a record's text is not UTF-8");
}

static void present_hit(const presenter *self, uint32_t rank, float score) {
    kl_search *search = self->search;
    owned_hits *out = self->out;
    uint32_t document = out->documents[rank] - self->segment->base;
    kl_stored_document stored;
    if (!kl_read_document(self->segment, document,
                          self->snippet_length ? KL_READ_TEXT : KL_READ_NAMES, &stored,
                          search->error))
        return;
    out->hits[rank] =
        (klynge_hit){stored.id, stored.url, stored.title, kl_text_of(""), NULL, 0, score};
    if (self->snippet_length)
        add_snippet(self, rank, stored);
}

/* Records lie far apart, so it pays to wait for all their heads at once. */
static void ask_for_records(const kl_search *search, const kl_ranking *ranking) {
    for (uint32_t i = 0; i < ranking->count; i++) {
        const kl_segment *segment = kl_segment_of(search->commit, ranking->documents[i]);
        uint64_t start = kl_table_item(segment, segment->footer.record_starts,
                                       ranking->documents[i] - segment->base, search->error);
        __builtin_prefetch(segment->map + KL_MIN(start, segment->entry.size));
    }
}

/* Goes by the documents' numbers, since postings are read forwards only. */
static bool present(kl_search *search, const kl_ranking *ranking, uint32_t snippet_length,
                    owned_hits *out) {
    uint32_t count = ranking->count;
    ask_for_records(search, ranking);
    presenter self = {search, out, snippet_length, NULL,
                      KL_ZEROS(search->arena, kl_postings *, search->query.term_count)};
    out->hits = KL_NEW(&out->arena, klynge_hit, count);
    out->documents = KL_NEW(&out->arena, uint32_t, count);
    out->snippets = KL_ZEROS(&out->arena, kl_snippet, count);
    out->query =
        kl_arena_string(&out->arena, search->query.wanted_text, strlen(search->query.wanted_text));
    out->shown = (klynge_hits){out->hits, count, ranking->total};
    for (uint32_t i = 0; i < count && !out->arena.failed && kl_search_ok(search); i++) {
        const kl_segment *segment = kl_segment_of(search->commit, ranking->documents[i]);
        out->documents[ranking->ranks[i]] = ranking->documents[i];
        if (!i || segment != self.segment)
            enter_segment(&self, segment);
        present_hit(&self, ranking->ranks[i], ranking->scores[i]);
    }
    return (!out->arena.failed || kl_fail_memory(search->error)) && kl_search_ok(search);
}

static bool begin_search(kl_search *search, klynge_context *context, kl_snapshot *snapshot) {
    const kl_text_options *text = &context->settings.text;
    int language = text->language ? kl_language_named(text->language) : -1;
    bool loaded = kl_lexicon_load_wordnet(&context->lexicon, text->stemming, &context->error);
    *search = (kl_search){.snapshot = snapshot,
                          .commit = &snapshot->commit,
                          .rules = {.language = language < 0 ? snapshot->language : language,
                                    .stemming = text->stemming,
                                    .wordnet = context->lexicon.wordnet},
                          .locator.error = &context->error,
                          .arena = &context->scratch,
                          .error = &context->error,
                          .progress = context->progress,
                          .user = context->user};
    search->rules.stemming.first_rules = language < 0 && snapshot->first_rules;
    return loaded;
}

static void end_search(kl_search *search) {
    for (uint32_t i = 0; search->terms && i < search->query.term_count; i++) {
        free(search->terms[i].entries.items);
        free(search->terms[i].phrase_counts.items);
    }
    kl_locator_free(&search->locator);
    kl_buffer_free(&search->stem);
    kl_stem_rules_free(&search->rules);
    kl_arena_reset(search->arena);
}

static bool find_hits(klynge_context *context, klynge_text query,
                      const klynge_search_options *options, owned_hits *out) {
    kl_search search;
    bool ready = begin_search(&search, context, out->snapshot) &&
                 kl_parse_query(&search.query, query, options->any_word, &search.rules,
                                search.arena, search.error) &&
                 kl_look_up_terms(&search);
    const uint64_t *matched = ready ? kl_match_documents(&search) : NULL;
    kl_ranking ranking;
    bool found = matched && kl_rank(&search, matched, options, &ranking) &&
                 present(&search, &ranking, options->snippet_length, out);
    end_search(&search);
    return found;
}

klynge_status klynge_search(klynge_context *context, klynge_index *index, klynge_text query,
                            const klynge_search_options *options, klynge_hits **hits) {
    static const klynge_search_options defaults = KLYNGE_SEARCH_DEFAULTS;
    kl_error_clear(&context->error);
    *hits = NULL;
    owned_hits *out = calloc(1, sizeof *out);
    if (!out) {
        kl_fail_memory(&context->error);
        return KLYNGE_NO_MEMORY;
    }
    out->snapshot = kl_hold_snapshot(index, &context->error);
    if (out->snapshot && find_hits(context, query, options ? options : &defaults, out))
        *hits = &out->shown;
    else
        klynge_hits_free(&out->shown);
    return context->error.status;
}

void klynge_hits_free(klynge_hits *hits) {
    owned_hits *owned = (owned_hits *)hits;
    if (!owned)
        return;
    kl_release_snapshot(owned->snapshot);
    kl_arena_free(&owned->arena);
    free(owned);
}

/* ---- Hits as documents ---- */

typedef struct {
    const owned_hits *hits;
    klynge_hit_text kind;
    const kl_dictionary *dictionary;
    kl_buffer text, prose;
} loader;

/* With an empty line after each, which no phrase crosses. */
static void put_paragraphs(kl_buffer *out, const char *at, size_t length) {
    for (const char *end = at + length; at < end;) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        kl_put(out, at, (size_t)((line_end ? line_end : end) - at));
        kl_put_string(out, "\n\n");
        at = line_end ? line_end + 1 : end;
    }
}

static const kl_buffer *text_of(loader *self, const kl_stored_document *stored,
                                kl_snippet snippet) {
    klynge_text body = kl_stored_body(stored);
    self->text.count = self->prose.count = 0;
    if (self->kind == KLYNGE_SNIPPETS) {
        for (size_t i = 0; body.length && i < KL_COUNT(snippet.parts); i++)
            put_paragraphs(&self->text, stored->text.bytes + snippet.parts[i].start,
                           snippet.parts[i].end - snippet.parts[i].start);
        return &self->text;
    }
    put_paragraphs(&self->text, body.bytes, body.length);
    if (self->kind != KLYNGE_MAIN_TEXT)
        put_paragraphs(&self->text, stored->rest.bytes, stored->rest.length);
    if (self->kind != KLYNGE_PARAGRAPHS || !self->text.count)
        return &self->text;
    kl_put_prose(&self->prose, self->dictionary, (klynge_text){self->text.items, self->text.count});
    return &self->prose;
}

static bool add_hit(loader *self, klynge_context *context, size_t rank) {
    uint32_t document = self->hits->documents[rank];
    const kl_segment *segment = kl_segment_of(&self->hits->snapshot->commit, document);
    kl_stored_document stored;
    if (!kl_read_document(segment, document - segment->base,
                          self->kind == KLYNGE_SNIPPETS ? KL_READ_NAMES : KL_READ_ALL, &stored,
                          &context->error))
        return false;
    const kl_buffer *text = text_of(self, &stored, self->hits->snippets[rank]);
    if (self->text.failed || self->prose.failed)
        return kl_fail_memory(&context->error);
    klynge_field fields[] = {{kl_text_of("title"), stored.title, false},
                             {kl_text_of("text"), {text->items, text->count}, false},
                             {kl_text_of("url"), stored.url, true}};
    return klynge_add(context, fields, KL_COUNT(fields)) == KLYNGE_OK;
}

klynge_status klynge_use_hits(klynge_context *context, const klynge_hits *hits,
                              klynge_hit_text text) {
    loader self = {.hits = (const owned_hits *)hits, .kind = text};
    klynge_clear(context);
    if (klynge_set(context, "query", self.hits->query) == KLYNGE_OK && text == KLYNGE_PARAGRAPHS)
        self.dictionary = kl_snapshot_dictionary(self.hits->snapshot, &context->error);
    for (size_t rank = 0; !context->error.status && rank < hits->count; rank++)
        add_hit(&self, context, rank);
    kl_buffer_free(&self.text);
    kl_buffer_free(&self.prose);
    return context->error.status;
}
