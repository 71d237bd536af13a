#include "text/sites.h"

#include "base/claims.h"

enum {
    LONGEST_TITLE = 32,
    LONGEST_URL = 48,
    LONGEST_NAME = 7,
    FEWEST_PAGES = 3,
    MOST_ENDS_A_ROW = 2
};

/* The items before the first or after the last mark of a title. */
typedef struct {
    uint32_t row, start, end;
} title_end;

typedef struct {
    title_end *ends;
    kl_claim *claims; /* for the words and the site together */
    uint32_t count;
} end_list;

typedef struct {
    uint32_t title, title_end; /* the first text value that is short and has a mark */
    uint32_t first_mark, last_mark;
    uint32_t text_values;
    uint32_t name; /* the term that names the host, or KL_NONE */
    uint64_t site; /* 0 without a URL */
} page;

static size_t length_of(const kl_corpus *corpus, uint32_t term) {
    return kl_strings_get(&corpus->lexicon->lexemes, corpus->lexemes[term]).length - 1;
}

/* Ranks number the terms of one row each in their own way. */
static uint64_t add_to_key(uint64_t key, const kl_corpus *corpus, uint32_t row, uint32_t place) {
    uint32_t item = corpus->items[place];
    if (item >= KL_VALUE)
        return kl_mix(key + (item & KL_BREAK));
    bool shared = (item & ~KL_HINT) < corpus->shared_count;
    return kl_mix(key + (shared ? item : (uint64_t)(kl_row_number(&corpus->rows, row) + 1) << 32));
}

/* The name is the word before the ending, which may be two words long, as in "co.uk". */
static void read_host(const kl_corpus *corpus, uint32_t row, uint32_t start, uint32_t end,
                      page *found) {
    enum { LONGEST_ENDING = 3 };
    uint32_t host_end = start + 1;
    for (; host_end < end && corpus->items[host_end] < KL_VALUE; host_end++)
        found->site = add_to_key(found->site, corpus, row, host_end);
    for (uint32_t after = host_end - 1; after > start + 1; after--) {
        found->name = corpus->items[after - 1] & ~KL_HINT;
        if (length_of(corpus, found->name) > LONGEST_ENDING ||
            corpus->kinds[found->name] == KL_WORD)
            break;
    }
}

static void read_value(const kl_corpus *corpus, uint32_t row, uint32_t start, uint32_t end,
                       page *found) {
    const kl_token *tokens = kl_corpus_tokens(corpus, row, start);
    if (tokens[0] & KL_URL_FIELD) {
        read_host(corpus, row, start, end, found);
        return;
    }
    found->text_values++;
    for (uint32_t i = 1; end - start <= LONGEST_TITLE && i < end - start; i++) {
        if (tokens[i] <= kl_token_of(KL_GAP_BREAK, KL_PLAIN_BREAK) ||
            (found->first_mark && found->title != start))
            continue;
        found->first_mark = found->first_mark ? found->first_mark : start + i;
        found->last_mark = start + i;
        found->title = start;
        found->title_end = end;
    }
}

static page read_page(const kl_corpus *corpus, uint32_t row) {
    kl_prefetch_tokens_after(corpus, row);
    page found = {.name = KL_NONE};
    uint32_t last = corpus->starts[row + 1] - 1;
    for (uint32_t start = corpus->starts[row], end = 0; start < last; start = end) {
        /* A title or a URL is short, so the middle of a long row is not read. */
        for (end = start + 1; end < last && !kl_begins_value(corpus->items[end]); end++)
            if (end - start == LONGEST_TITLE && last - end > LONGEST_URL)
                end = last - LONGEST_URL;
        read_value(corpus, row, start, end, &found);
    }
    return found;
}

static void add_end(end_list *list, const kl_corpus *corpus, title_end added, uint64_t site) {
    if (added.end - added.start > LONGEST_NAME)
        return;
    uint64_t key = site;
    for (uint32_t place = added.start; place < added.end; place++)
        key = add_to_key(key, corpus, added.row, place);
    list->claims[list->count] = (kl_claim){key, .sum = 1};
    list->ends[list->count++] = added;
}

/* Without a URL, a bare "Song - Artist" or a leading "Sofa - " may well be the topic. */
static void list_ends(const kl_corpus *corpus, const page *pages, end_list *list) {
    for (uint32_t row = 0; row < corpus->rows.count; row++) {
        page own = pages[row];
        if (!own.first_mark)
            continue;
        bool bar = kl_token_number(*kl_corpus_tokens(corpus, row, own.last_mark)) == KL_BAR_BREAK;
        if (own.site || bar || own.text_values > 1)
            add_end(list, corpus, (title_end){row, own.last_mark + 1, own.title_end}, own.site);
        if (own.site)
            add_end(list, corpus, (title_end){row, own.title + 1, own.first_mark}, own.site);
    }
}

/* Counts the row for each word of the name that its text has nowhere else. */
static void count_name(const kl_corpus *corpus, title_end name, uint32_t *rows_as_name) {
    for (uint32_t place = name.start; place < name.end; place++) {
        uint32_t term = corpus->items[place];
        if (term >= corpus->shared_count || corpus->kinds[term] != KL_WORD)
            continue;
        uint32_t occurrences = 0;
        for (uint32_t i = corpus->starts[name.row]; i < corpus->starts[name.row + 1]; i++)
            occurrences += corpus->items[i] == term;
        rows_as_name[term] += occurrences == 1;
    }
}

void kl_weaken_site_names(kl_corpus *corpus, int threads, kl_arena *arena) {
    size_t most = (size_t)corpus->rows.count * MOST_ENDS_A_ROW;
    end_list list = {KL_NEW(arena, title_end, most), KL_NEW(arena, kl_claim, most), 0};
    uint32_t *rows_as_host = KL_ZEROS(arena, uint32_t, corpus->shared_count);
    page *pages = KL_NEW(arena, page, corpus->rows.count);
    uint32_t *rows_as_name = KL_ZEROS(arena, uint32_t, corpus->shared_count);
    if (arena->failed)
        return;
#pragma omp parallel for num_threads(threads)
    for (uint32_t row = 0; row < corpus->rows.count; row++)
        pages[row] = read_page(corpus, row);
    list_ends(corpus, pages, &list);
    kl_settle_claims(corpus->team, arena, list.claims, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        if (list.claims[i].sum >= FEWEST_PAGES)
            count_name(corpus, list.ends[i], rows_as_name);
    for (uint32_t row = 0; row < corpus->rows.count; row++)
        if (pages[row].name < corpus->shared_count)
            rows_as_host[pages[row].name]++;
    kl_combine(corpus->team, arena, KL_SUM_32, rows_as_name, corpus->shared_count);
    kl_combine(corpus->team, arena, KL_SUM_32, rows_as_host, corpus->shared_count);
    for (uint32_t term = 0; term < corpus->shared_count; term++) {
        uint32_t rows = corpus->frequencies[term];
        bool names_host = rows_as_host[term] >= FEWEST_PAGES && 4 * rows_as_host[term] >= 3 * rows;
        if (corpus->kinds[term] == KL_WORD && (names_host || 2 * rows_as_name[term] > rows))
            corpus->kinds[term] = KL_WEAK;
    }
}
