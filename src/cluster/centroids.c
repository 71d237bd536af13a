#include "cluster/centroids.h"

#include <math.h>

#include "base/sort.h"
#include "cluster/label.h"
#include "cluster/naming.h"

kl_matrix kl_centroids(kl_arena *arena, const kl_matrix *sets, const kl_matrix *matrix) {
    kl_matrix centroids = kl_multiply(arena, sets, matrix);
    if (!arena->failed)
        kl_normalise_rows(&centroids);
    return centroids;
}

/* As written in the group's first rows that have the word; NULL if it stands in URLs only. */
static const char *written_word(const kl_job *job, kl_vector members, const kl_matrix *matrix,
                                uint32_t term) {
    enum { OCCURRENCES_READ = 9 };
    const kl_corpus *corpus = job->corpus;
    kl_suffix places[OCCURRENCES_READ];
    kl_phrase word = {.occurrences = places, .length = 1};
    for (uint32_t i = 0; i < members.size && word.occurrence_count < OCCURRENCES_READ; i++) {
        uint32_t row = members.cells[i].index;
        kl_vector vector = kl_row(matrix, row);
        bool present = false;
        for (uint32_t j = 0; j < vector.size; j++)
            present |= vector.cells[j].index == term;
        uint32_t place = corpus->starts[row];
        while (present && place < corpus->starts[row + 1] && corpus->items[place] != term)
            place++;
        if (present && place < corpus->starts[row + 1])
            places[word.occurrence_count++] = (kl_suffix){place, row, 0};
    }
    return kl_written_form(job, &word, NULL);
}

static void find_words(const kl_job *job, kl_group *group, const kl_matrix *matrix,
                       kl_vector centroid, float *spare) {
    centroid = kl_keep_greatest(centroid, 2 * KL_MOST_WORDS, spare);
    for (uint32_t i = 0; i < centroid.size; i++)
        spare[i] = centroid.cells[i].value;
    const uint32_t *order = kl_order_descending(job->arena, spare, centroid.size);
    for (uint32_t i = 0; order && i < centroid.size && group->word_count < KL_MOST_WORDS; i++) {
        uint32_t term = centroid.cells[order[i]].index;
        if (!kl_is_topical(job->corpus, term))
            continue;
        const char *word = written_word(job, group->members, matrix, term);
        if (word && !kl_is_banned(job->bans, word))
            group->words[group->word_count++] = word;
    }
}

/* `sum` holds the sum of the members' rows. Returns the score. */
static float grade(kl_vector members, const kl_matrix *matrix, const float *sum) {
    static const float FAINTEST = 1e-3F;
    double total = 0;
    for (uint32_t i = 0; i < members.size; i++) {
        float dot = kl_dot(kl_row(matrix, members.cells[i].index), sum);
        members.cells[i].value = KL_MAX(dot, FAINTEST);
        float length = kl_length(kl_row(matrix, members.cells[i].index));
        total += dot - length * length;
    }
    return (float)sqrt(fmax(total, FAINTEST));
}

bool kl_groups_from_sets(const kl_job *job, const kl_level *level, const kl_matrix *sets,
                         const kl_matrix *matrix, kl_grouping grouping) {
    kl_arena *arena = job->arena;
    kl_group *groups = KL_ZEROS(arena, kl_group, sets->rows);
    float *scores = KL_NEW(arena, float, sets->rows);
    kl_accumulator sum = kl_accumulator_new(arena, matrix->columns);
    kl_cell *centroid = KL_NEW(arena, kl_cell, matrix->columns);
    float *spare = KL_NEW(arena, float, matrix->columns);
    uint32_t count = 0;
    for (uint32_t set = 0; kl_job_ok(job) && set < sets->rows; set++) {
        kl_group *group = &groups[count];
        group->members = kl_row(sets, set);
        if (group->members.size < KL_MAX(grouping.least_size, 1))
            continue;
        kl_accumulate_product(&sum, group->members, matrix);
        scores[count++] = group->score = grade(group->members, matrix, sum.sums);
        kl_vector heaviest = kl_drain(&sum, centroid);
        if (grouping.with_words)
            find_words(job, group, matrix, heaviest, spare);
    }
    const uint32_t *order = kl_order_descending(arena, scores, count);
    kl_group *ranked = KL_NEW(arena, kl_group, count);
    if (!kl_job_ok(job))
        return false;
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = groups[order[i]];
    level->parent->children = ranked;
    level->parent->child_count = count;
    return (level->above || kl_job_step(job, "naming", 0)) && kl_name_level(job, level);
}
