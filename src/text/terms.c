#include "text/terms.h"

#include <xxhash.h>

#include "base/claims.h"
#include "base/sort.h"

typedef struct {
    uint32_t rows, last_row; /* last_row is one more than the row, 0 for none */
} tally;

typedef struct {
    uint32_t word, place; /* as the corpus's `lexemes` and `first_places` have them */
    uint32_t rows;
} sighting;

/* Words in order of first appearance. */
typedef struct {
    sighting *items;
    uint32_t count;
} sightings;

kl_census kl_plan_census(const kl_corpus *corpus, int threads) {
    uint32_t rows = corpus->rows.count;
    int count = kl_threads_for(KL_MIN(threads, KL_MOST_PARTS), corpus->starts[rows],
                               KL_LEAST_TOKENS_A_THREAD);
    kl_census census = {.part_count = count};
    for (int i = 0; i < count; i++)
        census.parts[i] = (kl_part){kl_part_start(corpus->starts, rows, i, count),
                                    kl_part_start(corpus->starts, rows, i + 1, count)};
    return census;
}

static size_t most_words(const kl_corpus *corpus, const kl_census *census) {
    return KL_MIN(census->word_count, corpus->starts[corpus->rows.count]);
}

kl_mark kl_make_room_for_terms(kl_corpus *corpus, const kl_census *census, kl_arena *arena) {
    size_t most = kl_team_sum(corpus->team, arena, most_words(corpus, census));
    corpus->frequencies = KL_NEW(arena, uint32_t, most);
    corpus->lexemes = KL_NEW(arena, uint32_t, most);
    corpus->first_places = KL_NEW(arena, uint32_t, most);
    corpus->kinds = KL_NEW(arena, uint8_t, most);
    return kl_arena_mark(arena);
}

static uint32_t count_part(kl_corpus *corpus, const kl_census *census, kl_part own, tally *tallies,
                           sighting *seen) {
    enum { ROWS_AHEAD = 3, ITEMS_AHEAD = 48 };
    uint32_t no_word = census->word_count; /* a spare tally, which is never new */
    memset(tallies, 0, no_word * sizeof *tallies);
    tallies[no_word] = (tally){1, 0};
    const uint32_t *items = corpus->items;
    uint32_t count = 0;
    for (uint32_t row = own.first_row, written = row; row < own.end_row; row++) {
        /* Rows are written a little ahead, so that their tallies can be fetched in time. */
        for (; census->write_row && written < KL_MIN(row + ROWS_AHEAD, own.end_row); written++)
            census->write_row(corpus, census->user, written);
        uint32_t last = corpus->starts[census->write_row ? written : own.end_row] - 1;
        for (uint32_t place = corpus->starts[row], end = corpus->starts[row + 1]; place < end;
             place++) {
            __builtin_prefetch(tallies + (items[KL_MIN(place + ITEMS_AHEAD, last)] & ~KL_BREAK));
            uint32_t word = kl_pick(items[place] < KL_VALUE, items[place] & ~KL_HINT, no_word);
            tally old = tallies[word];
            seen[count].word = word;
            seen[count].place = place;
            count += !old.rows;
            tallies[word] = (tally){old.rows + (old.last_row != row + 1), row + 1};
        }
    }
    return count;
}

static sightings count_words(kl_corpus *corpus, const kl_census *census, kl_arena *arena) {
    sightings seen[KL_MOST_PARTS] = {{KL_NEW(arena, sighting, most_words(corpus, census) + 1), 0}};
    tally *tallies[KL_MOST_PARTS] = {0};
    kl_mark mark = kl_arena_mark(arena);
    for (int i = 0; i < census->part_count; i++) {
        tallies[i] = KL_NEW(arena, tally, (size_t)census->word_count + 1);
        if (i)
            seen[i].items = KL_NEW(arena, sighting, most_words(corpus, census) + 1);
    }
    if (arena->failed || !tallies[0])
        return seen[0];
#pragma omp parallel for num_threads(census->part_count)
    for (int i = 0; i < census->part_count; i++)
        seen[i].count = count_part(corpus, census, census->parts[i], tallies[i], seen[i].items);
    for (int i = 1; i < census->part_count; i++) {
        for (const sighting *at = seen[i].items; at < seen[i].items + seen[i].count; at++) {
            if (!tallies[0][at->word].rows)
                seen[0].items[seen[0].count++] = *at;
            tallies[0][at->word].rows += tallies[i][at->word].rows;
        }
    }
    for (uint32_t i = 0; i < seen[0].count; i++)
        seen[0].items[i].rows = tallies[0][seen[0].items[i].word].rows;
    kl_arena_release(arena, mark);
    return seen[0];
}

/* ---- Across ranks ---- */

/* A place that all ranks order alike. `*row` is that of an earlier place, and is moved on. */
static uint64_t common_place(const kl_corpus *corpus, uint32_t place, uint32_t *row) {
    while (corpus->starts[*row + 1] <= place)
        ++*row;
    return (uint64_t)corpus->rows.numbers[*row] << 32 | (place - corpus->starts[*row]);
}

static uint32_t lexeme_at(const kl_census *census, sightings seen, uint32_t i) {
    uint32_t word = seen.items[KL_MIN(i, seen.count - 1)].word;
    return census->lexemes ? census->lexemes[word] : word;
}

/* Words have other numbers on other ranks, so they go by the hash of their lexeme. */
static kl_claim *claim_words(const kl_corpus *corpus, const kl_census *census, sightings seen,
                             kl_arena *arena) {
    enum { PREFETCH_DISTANCE = 8 };
    const kl_strings *lexemes = &corpus->lexicon->lexemes;
    kl_claim *claims = KL_NEW(arena, kl_claim, seen.count);
    for (uint32_t i = 0, row = 0; claims && i < seen.count; i++) {
        __builtin_prefetch(lexemes->ends.items +
                           lexeme_at(census, seen, i + 2 * PREFETCH_DISTANCE));
        __builtin_prefetch(
            kl_strings_get(lexemes, lexeme_at(census, seen, i + PREFETCH_DISTANCE)).bytes);
        sighting own = seen.items[i];
        klynge_text lexeme = kl_strings_get(lexemes, lexeme_at(census, seen, i));
        claims[i] = (kl_claim){XXH3_64bits(lexeme.bytes, lexeme.length),
                               common_place(corpus, own.place, &row), .sum = own.rows};
    }
    return claims;
}

/* What the rank where a shared word first appears tells the others. */
typedef struct {
    uint64_t first;
    uint32_t number, rows;
} notice;

/* Also forgets the place of each word that appears first on another rank. */
static notice *gather_notices(const kl_corpus *corpus, sightings seen, const kl_claim *claims,
                              size_t *count, kl_arena *arena) {
    notice *notices = KL_NEW(arena, notice, seen.count);
    for (uint32_t i = 0, row = 0; !arena->failed && i < seen.count; i++) {
        if (claims[i].least != common_place(corpus, seen.items[i].place, &row))
            seen.items[i].place = KL_NONE;
        else if (claims[i].sum > 1)
            notices[(*count)++] = (notice){claims[i].least, claims[i].number, claims[i].sum};
    }
    return kl_gather(corpus->team, arena, notices, count, sizeof *notices);
}

/* The shared words of all ranks, then the other words of this one. */
static sightings pool_words(const kl_corpus *corpus, const kl_census *census, sightings seen,
                            kl_arena *arena) {
    kl_claim *claims = claim_words(corpus, census, seen, arena);
    uint32_t distinct = kl_settle_claims(corpus->team, arena, claims, seen.count);
    size_t shared = 0;
    const notice *notices = gather_notices(corpus, seen, claims, &shared, arena);
    uint64_t *firsts = KL_NEW(arena, uint64_t, shared);
    for (size_t i = 0; firsts && i < shared; i++)
        firsts[i] = notices[i].first;
    const uint32_t *order = kl_order(arena, firsts, (uint32_t)shared);
    uint32_t *position = KL_NEW(arena, uint32_t, distinct);
    sightings all = {KL_NEW(arena, sighting, shared + seen.count), 0};
    if (arena->failed)
        return all;
    for (; all.count < shared; all.count++) {
        notice word = notices[order[all.count]];
        position[word.number] = all.count;
        all.items[all.count] = (sighting){KL_NONE, KL_NONE, word.rows};
    }
    for (uint32_t i = 0; i < seen.count; i++) {
        seen.items[i].rows = claims[i].sum;
        all.items[claims[i].sum > 1 ? position[claims[i].number] : all.count++] = seen.items[i];
    }
    return all;
}

/* ---- Terms ---- */

/* A counting sort by falling frequency. Returns each word's term. */
static uint32_t *number_terms(kl_corpus *corpus, sightings all, uint32_t word_count,
                              kl_arena *arena) {
    uint32_t rows = corpus->rows.total;
    uint32_t *term_of = KL_NEW(arena, uint32_t, (size_t)word_count + 1);
    uint32_t *next = KL_ZEROS(arena, uint32_t, rows + 1);
    if (arena->failed)
        return NULL;
    memset(term_of, 0xFF, ((size_t)word_count + 1) * sizeof *term_of);
    for (uint32_t i = 0; i < all.count; i++)
        next[rows - all.items[i].rows]++;
    corpus->term_count = kl_sizes_to_starts(next, rows);
    corpus->shared_count = rows ? next[rows - 1] : 0;
    for (uint32_t i = 0; i < all.count; i++) {
        sighting seen = all.items[i];
        uint32_t term = next[rows - seen.rows]++;
        term_of[KL_MIN(seen.word, word_count)] = term;
        corpus->lexemes[term] = seen.word;
        corpus->frequencies[term] = seen.rows;
        corpus->first_places[term] = seen.place;
    }
    return term_of;
}

static void write_terms(kl_corpus *corpus, kl_part own, const uint32_t *term_of) {
    uint32_t *end = corpus->items + corpus->starts[own.end_row];
    for (uint32_t *at = corpus->items + corpus->starts[own.first_row]; at < end; at++) {
        uint32_t item = *at;
        bool word = item < KL_VALUE;
        *at = kl_pick(word, term_of[kl_pick(word, item & ~KL_HINT, 0)] | (item & KL_HINT), item);
    }
}

const uint32_t *kl_find_terms(kl_corpus *corpus, const kl_census *census, kl_arena *arena) {
    sightings seen = count_words(corpus, census, arena);
    if (corpus->team)
        seen = pool_words(corpus, census, seen, arena);
    const uint32_t *term_of = number_terms(corpus, seen, census->word_count, arena);
    if (!term_of)
        return NULL;
#pragma omp parallel for num_threads(census->part_count)
    for (int i = 0; i < census->part_count; i++)
        write_terms(corpus, census->parts[i], term_of);
    return term_of;
}
