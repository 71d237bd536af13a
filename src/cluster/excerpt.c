#include "cluster/excerpt.h"

#include "base/bitset.h"
#include "base/sort.h"
#include "cluster/spelling.h"
#include "text/quote.h"

typedef kl_parcel *sender(kl_team *team, kl_arena *arena, kl_parcel sent);

/* Each set gets the members of one rank after another. */
static kl_matrix pool_sets(const kl_job *job, const kl_matrix *sets, sender *send) {
    const kl_corpus *corpus = job->corpus;
    kl_arena *arena = job->arena;
    if (arena->failed)
        return (kl_matrix){0};
    size_t count = kl_cell_count(sets);
    kl_cell *cells = KL_COPY(arena, kl_cell, sets->cells, count);
    for (size_t i = 0; cells && i < count; i++)
        cells[i].index = corpus->rows.numbers[cells[i].index];
    const kl_parcel *all_starts =
        send(corpus->team, arena, (kl_parcel){sets->starts, (sets->rows + 1) * sizeof(uint32_t)});
    const kl_parcel *all_cells =
        send(corpus->team, arena, (kl_parcel){cells, count * sizeof *cells});
    if (!all_starts || !all_cells)
        return (kl_matrix){0};
    int ranks = corpus->team->size;
    kl_matrix pooled =
        kl_matrix_new(arena, sets->rows, corpus->rows.total, all_cells[ranks].size / sizeof *cells);
    for (uint32_t set = 0; !arena->failed && set < sets->rows; set++) {
        uint32_t size = 0;
        for (int rank = 0; rank < ranks && all_starts[rank].size; rank++) {
            kl_matrix theirs = {.starts = all_starts[rank].bytes, .cells = all_cells[rank].bytes};
            kl_vector members = kl_row(&theirs, set);
            memcpy(kl_matrix_next_row(&pooled) + size, members.cells, members.size * sizeof *cells);
            size += members.size;
        }
        kl_matrix_end_row(&pooled, size);
    }
    return pooled;
}

kl_matrix kl_sets_on_first_rank(const kl_job *job, const kl_matrix *sets) {
    return job->corpus->team ? pool_sets(job, sets, kl_send_to_first) : *sets;
}

static bool quote_members(kl_corpus *quoted, const kl_job *job, const kl_matrix *sets) {
    uint64_t *listed = KL_ZEROS(job->arena, uint64_t, kl_bitset_words(job->corpus->rows.count));
    uint32_t *rows = KL_NEW(job->arena, uint32_t, kl_cell_count(sets));
    uint32_t count = 0;
    for (uint32_t i = 0; !job->arena->failed && i < kl_cell_count(sets); i++) {
        rows[count] = sets->cells[i].index;
        count += !kl_bitset_has(listed, sets->cells[i].index);
        kl_bitset_add(listed, sets->cells[i].index);
    }
    return kl_quote_rows(quoted, job->corpus, rows, count, job->arena);
}

bool kl_excerpt_of(kl_excerpt *excerpt, const kl_job *job, const kl_matrix *sets) {
    *excerpt = (kl_excerpt){*job, *sets};
    if (!job->corpus->team || job->arena->failed)
        return !job->arena->failed;
    kl_corpus *quoted = KL_NEW(job->arena, kl_corpus, 1);
    if (!quoted || !quote_members(quoted, job, sets))
        return false;
    excerpt->job.corpus = quoted;
    kl_matrix pooled = pool_sets(job, sets, kl_send_to_all);
    if (job->arena->failed || !pooled.starts)
        return false;
    pooled.columns = quoted->rows.count;
    for (uint32_t i = 0; i < kl_cell_count(&pooled); i++)
        pooled.cells[i].index = kl_rows_below(&quoted->rows, pooled.cells[i].index);
    kl_matrix homes = kl_transpose(job->arena, &pooled);
    excerpt->sets = kl_transpose(job->arena, &homes);
    return !job->arena->failed;
}

/* `rows` lists a row once for each occurrence in it. */
static uint32_t find_again(const kl_corpus *corpus, const kl_phrase *phrase, kl_vector rows,
                           kl_suffix *found) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows.size; i++) {
        uint32_t row = rows.cells[i].index;
        if (i && row == rows.cells[i - 1].index)
            continue;
        for (uint32_t place = corpus->starts[row]; place + phrase->length < corpus->starts[row + 1];
             place++)
            if (corpus->items[place] == phrase->terms[0] &&
                !memcmp(corpus->items + place, phrase->terms, phrase->length * sizeof(uint32_t)))
                found[count++] = (kl_suffix){place, row, 0};
    }
    return count;
}

/* A row for each phrase, with a cell for each occurrence that its spelling is read from. */
static kl_matrix rows_to_spell(const kl_job *job, const kl_phrase *phrases, uint32_t count) {
    const kl_corpus *corpus = job->corpus;
    size_t most = 0;
    for (uint32_t i = 0; i < count; i++)
        most += phrases[i].occurrence_count;
    kl_matrix sets = kl_matrix_new(job->arena, count, corpus->rows.count, most);
    for (const kl_phrase *phrase = phrases; !job->arena->failed && sets.rows < count; phrase++) {
        uint32_t end = kl_rows_below(&corpus->rows, kl_spelling_bound(corpus, phrase));
        kl_vector rows = {kl_matrix_next_row(&sets), 0};
        for (uint32_t i = 0; i < phrase->occurrence_count; i++)
            if (phrase->occurrences[i].row < end)
                rows.cells[rows.size++] = (kl_cell){phrase->occurrences[i].row, 1};
        kl_matrix_end_row(&sets, rows.size);
    }
    return sets;
}

bool kl_excerpt_of_phrases(kl_excerpt *excerpt, const kl_job *job, kl_phrase *phrases,
                           uint32_t count) {
    *excerpt = (kl_excerpt){.job = *job};
    if (!job->corpus->team || job->arena->failed)
        return !job->arena->failed;
    kl_matrix sets = rows_to_spell(job, phrases, count);
    if (!kl_excerpt_of(excerpt, job, &sets))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        kl_vector rows = kl_row(&excerpt->sets, i);
        kl_suffix *found = KL_NEW(job->arena, kl_suffix, rows.size);
        if (!found)
            return false;
        phrases[i].occurrence_count = find_again(excerpt->job.corpus, &phrases[i], rows, found);
        phrases[i].occurrences = found;
    }
    return true;
}

kl_vector kl_keep_own(const kl_job *job, const kl_excerpt *excerpt, kl_vector rows) {
    const kl_rows *here = &job->corpus->rows;
    kl_vector own = {rows.cells, 0};
    for (uint32_t i = 0; i < rows.size; i++) {
        uint32_t number = kl_row_number(&excerpt->job.corpus->rows, rows.cells[i].index);
        uint32_t row = kl_rows_below(here, number);
        if (row < here->count && kl_row_number(here, row) == number)
            own.cells[own.size++] = (kl_cell){row, rows.cells[i].value};
    }
    return own;
}

bool kl_run_alone(const kl_job *job, const kl_level *level, kl_algorithm *algorithm) {
    kl_group *parent = level->parent;
    const kl_matrix *set = KL_ONE_ROW(parent->members);
    kl_excerpt all;
    if (!kl_excerpt_of(&all, job, set))
        return false;
    kl_group root = {.members = kl_row(&all.sets, 0)};
    if (!algorithm(&all.job, &(kl_level){&root, NULL, 1}))
        return false;
    for (uint32_t i = 0; i < root.child_count; i++)
        root.children[i].members = kl_keep_own(job, &all, root.children[i].members);
    parent->children = root.children;
    parent->child_count = root.child_count;
    return true;
}
