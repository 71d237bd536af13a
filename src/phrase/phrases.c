/* The suffix array is sorted from the top down, one term a level, and only as far as rows share a
 * phrase. Each interval met on the way is a node of the suffix tree, so no LCP array is needed.
 * First terms are independent of each other, which is how threads share the work.
 */
#include "phrase/phrases.h"

#include <omp.h>
#include <stdlib.h>

#include "base/sort.h"
#include "phrase/suffixes.h"

enum { CHUNKS_A_THREAD = 16 };

/* The suffixes of an interval that go on with one term. */
typedef struct {
    uint32_t key, size, frequency, last_row;
    uint32_t next; /* while they are moved into place */
} branch;

typedef KL_VECTOR(kl_phrase) phrase_list;

/* One thread's state. */
typedef struct {
    const uint32_t *text;
    kl_suffixes suffixes;
    uint32_t least_frequency;
    uint32_t *branch_of;     /* by key; all 0 between splits, else one more than the index */
    uint32_t *chosen;        /* by suffix of the interval: its key, then its branch */
    kl_suffix *spare;        /* as long as the largest interval */
    KL_VECTOR(branch) stack; /* the branches of every level that is being visited */
    phrase_list found;
    bool failed;
} sorter;

typedef struct {
    kl_suffix *suffixes;
    uint32_t size, frequency;
    uint16_t length, topical_words;
} node;

/* How many suffixes have the context that most of them have, if there is one (Boyer and Moore). */
static uint32_t left_extension(node at) {
    uint32_t leader = 0;
    uint32_t lead = 0;
    for (uint32_t i = 0; i < at.size; i++) {
        leader = lead ? leader : at.suffixes[i].context;
        lead += leader == at.suffixes[i].context ? 1 : -1;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; leader && lead && i < at.size; i++)
        count += leader == at.suffixes[i].context;
    return count;
}

static uint32_t next_key(const sorter *sort, node at, uint32_t suffix) {
    return kl_phrase_key(&sort->suffixes, sort->text[at.suffixes[suffix].place + at.length]);
}

/* Pushes a branch for each next term, and returns how many. */
static uint32_t find_branches(sorter *sort, node at) {
    branch *branches = sort->stack.items + sort->stack.count;
    uint32_t *chosen = sort->chosen;
    for (uint32_t i = 0; i < at.size; i++)
        chosen[i] = next_key(sort, at, i);
    uint32_t count = 0;
    for (uint32_t i = 0; i < at.size; i++) {
        uint32_t key = chosen[i];
        uint32_t known = sort->branch_of[key];
        branches[count] = (branch){.key = key, .last_row = KL_NONE};
        count += !known;
        uint32_t index = (known ? known : count) - 1;
        sort->branch_of[key] = index + 1;
        chosen[i] = index;
        branches[index].size++;
        branches[index].frequency += branches[index].last_row != at.suffixes[i].row;
        branches[index].last_row = at.suffixes[i].row;
    }
    for (uint32_t i = 0; i < count; i++)
        sort->branch_of[branches[i].key] = 0;
    return count;
}

/* Most intervals are pairs, which are in order as they stand. */
static void split_pair(sorter *sort, node at) {
    uint32_t key = next_key(sort, at, 0);
    sort->stack.items[sort->stack.count] = (branch){key, 2, at.frequency, .next = 2};
    sort->stack.count += key == next_key(sort, at, 1) && sort->suffixes.roles[key] != KL_SEPARATES;
}

/* Sorts the interval by its next term, keeping the order of places, and leaves on the stack the
 * branches that enough rows share. */
static void split(sorter *sort, node at) {
    if (!KL_RESERVE(&sort->stack, KL_MIN(at.size, sort->suffixes.term_count) + 2)) {
        sort->failed = true;
        return;
    }
    if (at.size == 2) {
        split_pair(sort, at);
        return;
    }
    branch *branches = sort->stack.items + sort->stack.count;
    uint32_t count = find_branches(sort, at);
    bool any_shared = false;
    for (uint32_t i = 0, start = 0; i < count; start += branches[i++].size) {
        branches[i].next = start;
        branches[i].frequency *= sort->suffixes.roles[branches[i].key] != KL_SEPARATES;
        any_shared |= branches[i].frequency >= sort->least_frequency;
    }
    if (!any_shared)
        return;
    for (uint32_t i = 0; i < at.size; i++)
        sort->spare[branches[sort->chosen[i]].next++] = at.suffixes[i];
    memcpy(at.suffixes, sort->spare, at.size * sizeof *at.suffixes);
    for (uint32_t i = 0; i < count; i++) {
        bool shared = branches[i].frequency >= sort->least_frequency;
        sort->stack.items[sort->stack.count] = branches[i];
        sort->stack.count += shared;
    }
}

/* Returns the most occurrences of any phrase that begins with the node's words, itself included. */
static uint32_t visit(sorter *sort, node at, kl_word_role last_role) {
    bool ends_well = last_role != KL_CONNECTS;
    at.topical_words += last_role == KL_TOPICAL;
    uint32_t left = ends_well ? left_extension(at) : 0;
    if (left == at.size)
        return at.size; /* and all below can be extended to the left as well */

    uint32_t right = 0;
    size_t bottom = sort->stack.count;
    if (at.length < KL_LONGEST_PHRASE)
        split(sort, at);
    for (size_t i = bottom, top = sort->stack.count; i < top; i++) {
        branch next = sort->stack.items[i];
        node child = {at.suffixes + next.next - next.size, next.size, next.frequency,
                      (uint16_t)(at.length + 1), at.topical_words};
        uint32_t longer = visit(sort, child, (kl_word_role)sort->suffixes.roles[next.key]);
        right = KL_MAX(right, longer);
    }
    sort->stack.count = bottom;
    if (!ends_well)
        return right;

    if (right < at.size && at.topical_words) {
        uint32_t taken = KL_MAX(left, right);
        float dependence = 2 * taken > at.size ? (float)taken / (float)at.size : 0;
        sort->failed |=
            !KL_PUSH(&sort->found, (kl_phrase){at.suffixes, at.size, at.frequency, at.length,
                                               at.topical_words, dependence, 1});
    }
    return at.size;
}

static void visit_terms(sorter *sort, uint32_t first, uint32_t end) {
    for (uint32_t term = first; term < end; term++) {
        uint32_t start = sort->suffixes.starts[term];
        node at = {sort->suffixes.items + start, sort->suffixes.starts[term + 1] - start, 0, 1, 0};
        for (uint32_t i = 0; i < at.size; i++)
            at.frequency += !i || at.suffixes[i].row != at.suffixes[i - 1].row;
        if (at.frequency >= sort->least_frequency)
            visit(sort, at, (kl_word_role)sort->suffixes.roles[term]);
    }
}

static sorter *make_sorters(const sorter *model, int threads, kl_arena *arena) {
    uint32_t largest = 0;
    for (uint32_t term = 0; term < model->suffixes.term_count; term++)
        largest = KL_MAX(largest, model->suffixes.starts[term + 1] - model->suffixes.starts[term]);
    sorter *sorters = KL_NEW(arena, sorter, (size_t)threads);
    for (int i = 0; sorters && i < threads; i++) {
        sorters[i] = *model;
        sorters[i].branch_of = KL_ZEROS(arena, uint32_t, model->suffixes.term_count + 1);
        sorters[i].chosen = KL_NEW(arena, uint32_t, largest);
        sorters[i].spare = KL_NEW(arena, kl_suffix, largest);
    }
    return sorters;
}

static kl_phrase *join_lists(phrase_list *lists, int count, uint32_t *joined, kl_arena *arena) {
    size_t total = 0;
    for (int i = 0; i < count; i++)
        total += lists[i].count;
    kl_phrase *items = KL_NEW(arena, kl_phrase, total);
    *joined = 0;
    for (int i = 0; i < count; i++) {
        if (items && lists[i].count)
            memcpy(items + *joined, lists[i].items, lists[i].count * sizeof *items);
        *joined += (uint32_t)lists[i].count;
        free(lists[i].items);
    }
    return items;
}

static bool weigh_by_field(kl_phrase *phrases, uint32_t count, const kl_corpus *corpus,
                           kl_arena *arena) {
    bool all_equal = true;
    for (size_t field = 0; field < kl_strings_count(&corpus->documents->field_names); field++)
        all_equal &= corpus->field_weights[field] == 1;
    if (all_equal)
        return true;
    kl_mark mark = kl_arena_mark(arena);
    float *by_place = KL_NEW(arena, float, corpus->starts[corpus->rows.count]);
    if (!by_place)
        return false;
    float weight = 1;
    for (uint32_t place = 0; place < corpus->starts[corpus->rows.count]; place++) {
        uint32_t item = corpus->items[place];
        by_place[place] = weight =
            kl_begins_value(item) ? corpus->field_weights[item - KL_VALUE] : weight;
    }
    for (kl_phrase *phrase = phrases; phrase < phrases + count; phrase++) {
        double total = 0;
        for (uint32_t i = 0; i < phrase->occurrence_count; i++)
            total += by_place[phrase->occurrences[i].place];
        phrase->weight = (float)(total / phrase->occurrence_count);
    }
    kl_arena_release(arena, mark);
    return true;
}

bool kl_phrases_find(kl_phrases *phrases, const kl_corpus *corpus, kl_phrase_scope scope,
                     int threads, kl_arena *arena) {
    sorter model = {.text = corpus->items, .least_frequency = scope.least_frequency};
    if (!kl_suffixes_by_first_term(&model.suffixes, corpus, scope, threads, arena))
        return false;
    const uint32_t *starts = model.suffixes.starts;
    uint32_t terms = model.suffixes.term_count;
    threads = kl_threads_for(threads, starts[terms], KL_LEAST_TOKENS_A_THREAD / 2);
    int chunks = threads == 1 ? 1 : threads * CHUNKS_A_THREAD;
    phrase_list *lists = KL_NEW(arena, phrase_list, (size_t)chunks);
    const sorter *sorters = make_sorters(&model, threads, arena);
    if (arena->failed)
        return false;

    bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(|| : failed)
    for (int chunk = 0; chunk < chunks; chunk++) {
        sorter sort = sorters[omp_get_thread_num()];
        visit_terms(&sort, kl_part_start(starts, terms, chunk, chunks),
                    kl_part_start(starts, terms, chunk + 1, chunks));
        free(sort.stack.items);
        lists[chunk] = sort.found;
        failed = failed || sort.failed;
    }
    kl_phrase *found = join_lists(lists, chunks, &phrases->count, arena);
    phrases->items = found;
    return found && !failed && weigh_by_field(found, phrases->count, corpus, arena);
}
