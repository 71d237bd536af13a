#include "phrase/suffixes.h"

#include "base/sort.h"

enum { MOST_PARTS = 8, SUFFIXES_A_PAGE = 4096 / sizeof(kl_suffix) };

typedef struct {
    const kl_corpus *corpus;
    kl_phrase_scope scope;
    const kl_suffixes *suffixes;
    int parts;
} source;

typedef struct {
    uint32_t row, start, end;
} span;

static span span_at(const source *from, uint32_t index) {
    uint32_t row = from->scope.rows ? from->scope.rows[index] : index;
    uint32_t start = from->corpus->starts[row];
    uint32_t length = from->corpus->starts[row + 1] - start;
    return (span){row, start, start + KL_MIN(length - 1, from->scope.most_items - 1)};
}

static uint32_t first_index(const source *from, int part) {
    return (uint32_t)((uint64_t)from->scope.row_count * (uint64_t)part / (uint64_t)from->parts);
}

static void count_part(const source *from, int part, uint32_t *counts) {
    const kl_suffixes suffixes = *from->suffixes;
    const uint32_t *items = from->corpus->items;
    for (uint32_t index = first_index(from, part), end = first_index(from, part + 1); index < end;
         index++) {
        span text = span_at(from, index);
        for (uint32_t place = text.start; place < text.end; place++)
            counts[kl_phrase_key(&suffixes, items[place])]++;
    }
}

/* Suffixes that begin no phrase all go to one spare place, which saves a branch that is hard to
 * predict. */
static void place_part(const source *from, int part, uint32_t *next) {
    const kl_suffixes suffixes = *from->suffixes;
    const uint32_t *items = from->corpus->items;
    for (uint32_t index = first_index(from, part), end = first_index(from, part + 1); index < end;
         index++) {
        span text = span_at(from, index);
        uint32_t context = 0;
        for (uint32_t place = text.start; place < text.end; place++) {
            uint32_t key = kl_phrase_key(&suffixes, items[place]);
            uint32_t begins = suffixes.roles[key] >= KL_SUPPORTS;
            uint32_t extends = (suffixes.roles[key] == KL_CONNECTS) & (context != 0);
            suffixes.items[next[key]] = (kl_suffix){place, text.row, context};
            next[key] += begins;
            uint32_t longer = (context * 0x9E3779B1U + key) | 1U << 31;
            context = ((key + 1) & -begins) | (longer & -extends);
        }
    }
}

static void assign_roles(kl_suffixes *suffixes, const kl_corpus *corpus, kl_phrase_scope scope) {
    for (uint32_t term = 0; term < suffixes->term_count; term++) {
        kl_word_role role = kl_role_of((kl_kind)corpus->kinds[term]);
        bool common = scope.most_frequency && corpus->frequencies[term] > scope.most_frequency;
        suffixes->roles[term] = (uint8_t)(role == KL_TOPICAL && common ? KL_SUPPORTS : role);
    }
    suffixes->roles[suffixes->term_count] = KL_SEPARATES;
}

/* Turns each part's counts into the places where it writes, and returns the number of suffixes. */
static uint32_t share_out(kl_suffixes *suffixes, uint32_t *const *next, int parts) {
    enum { APART = 16 }; /* keeps the parts' spare places on different cache lines */
    uint32_t total = 0;
    for (uint32_t term = 0; term <= suffixes->term_count; term++) {
        suffixes->starts[term] = total;
        for (int part = 0; part < parts && suffixes->roles[term] >= KL_SUPPORTS; part++) {
            uint32_t count = next[part][term];
            next[part][term] = total;
            total += count;
        }
    }
    for (int part = 0; part < parts; part++)
        for (uint32_t term = 0; term <= suffixes->term_count; term++)
            if (suffixes->roles[term] < KL_SUPPORTS)
                next[part][term] = total + (uint32_t)part * APART;
    return total + (uint32_t)parts * APART;
}

bool kl_suffixes_by_first_term(kl_suffixes *suffixes, const kl_corpus *corpus,
                               kl_phrase_scope scope, int threads, kl_arena *arena) {
    scope.row_count = scope.rows ? scope.row_count : corpus->rows.count;
    uint32_t terms = kl_terms_as_frequent(corpus, scope.least_frequency);
    *suffixes = (kl_suffixes){.starts = KL_NEW(arena, uint32_t, terms + 1),
                              .term_count = terms,
                              .roles = KL_NEW(arena, uint8_t, terms + 1)};
    size_t work = (size_t)corpus->starts[corpus->rows.count] / KL_MAX(corpus->rows.count, 1) *
                  scope.row_count;
    source from = {corpus, scope, suffixes,
                   kl_threads_for(KL_MIN(threads, MOST_PARTS), work, KL_LEAST_TOKENS_A_THREAD)};
    uint32_t *next[MOST_PARTS];
    for (int part = 0; part < from.parts; part++)
        next[part] = KL_ZEROS(arena, uint32_t, terms + 1);
    if (arena->failed)
        return false;
    assign_roles(suffixes, corpus, scope);
#pragma omp parallel for num_threads(from.parts)
    for (int part = 0; part < from.parts; part++)
        count_part(&from, part, next[part]);
    uint32_t count = share_out(suffixes, next, from.parts);
    suffixes->items = KL_NEW(arena, kl_suffix, count);
    if (!suffixes->items)
        return false;
        /* Threads that reach a fresh page together would each have the system clear one. */
#pragma omp parallel for num_threads(from.parts)
    for (uint32_t i = 0; i < count; i += SUFFIXES_A_PAGE)
        suffixes->items[i].row = 0;
#pragma omp parallel for num_threads(from.parts)
    for (int part = 0; part < from.parts; part++)
        place_part(&from, part, next[part]);
    return true;
}
