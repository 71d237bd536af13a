/* Agglomerative clustering on cosines (thesis 4.2.1), and the cuts that turn its tree into levels.
 */
#include <math.h>

#include "cluster/centroids.h"
#include "cluster/linkage.h"

enum { MOST_ROWS = 30000, FEWEST_ROWS_TO_DIVIDE = 4 };

/* Below this, a similarity is what rounding made of 0. */
static const float UNRELATED = 1e-6F;

typedef struct {
    kl_matrix matrix, turned;
    kl_join *joins;
} tree;

static void fill_cosines(const void *source, uint32_t leaf, float *row) {
    const tree *whole = source;
    kl_add_product(row, kl_row(&whole->matrix, leaf), &whole->turned);
}

static float mean_cosine(const kl_job *job, const kl_matrix *matrix, kl_vector members) {
    kl_accumulator sum = kl_accumulator_new(job->arena, matrix->columns);
    double size = 0;
    for (uint32_t i = 0; !job->arena->failed && i < members.size; i++) {
        kl_vector row = kl_row(matrix, members.cells[i].index);
        kl_accumulate_vector(&sum, row, 1);
        size += row.size > 0;
    }
    return size > 1 ? (float)((kl_accumulated_square(&sum) - size) / (size * (size - 1))) : 0;
}

/* The joins among some rows that are one node of the tree, in order. */
typedef struct {
    uint32_t *indices;
    uint32_t count;
} branch;

static branch joins_among(const kl_job *job, const tree *whole, kl_vector members) {
    uint32_t leaves = whole->matrix.rows;
    bool *inside = KL_ZEROS(job->arena, bool, 2 * (size_t)leaves);
    branch found = {KL_NEW(job->arena, uint32_t, members.size), 0};
    if (!inside || !found.indices)
        return found;
    for (uint32_t i = 0; i < members.size; i++)
        inside[members.cells[i].index] = true;
    for (uint32_t i = 0; i + 1 < leaves; i++) {
        inside[leaves + i] = inside[whole->joins[i].left] && inside[whole->joins[i].right];
        if (inside[leaves + i])
            found.indices[found.count++] = i;
    }
    return found;
}

/* Average link stops where clusters are no closer than the rows are in general. */
static float cut_by_mean(const kl_job *job, const kl_level *level, const tree *whole) {
    static const float ABOVE_MEAN = 1.1F;
    static const float MARGIN = 0.005F;
    static const float ALWAYS_CLOSE = 0.3F;
    float cut = ABOVE_MEAN * mean_cosine(job, &whole->matrix, level->parent->members) + MARGIN;
    return level->above ? cut : KL_MIN(cut, ALWAYS_CLOSE);
}

/* The other links have no such scale. They stop where the sum of (size - 1)^(3/4) is greatest,
 * which rewards taking rows in and punishes one cluster swallowing the rest. */
static float cut_by_sizes(const tree *whole, branch among) {
    double sum = 0;
    double best = 0;
    float cut = 1;
    for (uint32_t i = 0; i < among.count; i++) {
        kl_join join = whole->joins[among.indices[i]];
        uint32_t left = kl_node_size(whole->joins, whole->matrix.rows, join.left);
        sum += pow(join.size - 1, 0.75) - pow(left - 1, 0.75) - pow(join.size - left - 1, 0.75);
        if (sum > best && join.similarity > UNRELATED) {
            best = sum;
            cut = join.similarity;
        }
    }
    return cut;
}

/* How many of the tree's joins are made before this level is read off. */
static uint32_t joins_to_make(const kl_job *job, const kl_level *level, const tree *whole) {
    uint32_t leaves = whole->matrix.rows;
    double height = job->settings->agglomerative.height;
    if (!level->above && height > 0)
        return kl_joins_reaching(whole->joins, leaves, (float)(1 - height));
    if (job->settings->agglomerative.linkage == KL_AVERAGE_LINK)
        return kl_joins_reaching(whole->joins, leaves, cut_by_mean(job, level, whole));
    branch among = joins_among(job, whole, level->parent->members);
    among.count -= level->above && among.count;
    return kl_joins_reaching(whole->joins, leaves, cut_by_sizes(whole, among));
}

/* Rows without words join the tree last and belong to no cluster, so they must not count. */
static uint32_t joins_for_count(const kl_job *job, const tree *whole) {
    uint32_t leaves = whole->matrix.rows;
    bool *has_words = KL_NEW(job->arena, bool, 2 * (size_t)leaves);
    if (!has_words)
        return 0;
    uint32_t clusters = 0;
    for (uint32_t row = 0; row < leaves; row++)
        clusters += has_words[row] = kl_row(&whole->matrix, row).size > 0;
    uint32_t count = 0;
    for (; clusters > job->wanted; count++) {
        kl_join join = whole->joins[count];
        clusters -= has_words[join.left] && has_words[join.right];
        has_words[leaves + count] = has_words[join.left] || has_words[join.right];
    }
    return count;
}

static bool read_level(const kl_job *job, const kl_level *level, const tree *whole) {
    uint32_t leaves = whole->matrix.rows;
    kl_group *parent = level->parent;
    kl_mark mark = kl_arena_mark(job->arena);
    bool counted = job->wanted && !level->above;
    uint32_t count = counted ? joins_for_count(job, whole) : joins_to_make(job, level, whole);
    uint32_t *all_parts = KL_NEW(job->arena, uint32_t, leaves);
    uint32_t *part_of = KL_NEW(job->arena, uint32_t, leaves);
    uint32_t parts = kl_cut(job->arena, whole->joins, leaves, count, all_parts);
    if (!kl_job_ok(job))
        return false;
    memset(part_of, 0xFF, leaves * sizeof *part_of);
    for (uint32_t i = 0; i < parent->members.size; i++) {
        uint32_t row = parent->members.cells[i].index;
        part_of[row] = kl_row(&whole->matrix, row).size ? all_parts[row] : KL_NONE;
    }
    kl_matrix sets = kl_parts_to_sets(job->arena, part_of, leaves, parts);
    if (!kl_groups_from_sets(job, level, &sets, &whole->matrix,
                             (kl_grouping){.least_size = counted ? 1 : 2}) ||
        !kl_keep_children(job, parent, mark))
        return false;
    for (uint32_t i = 0; level->depth > 1 && i < parent->child_count; i++) {
        kl_level below = {&parent->children[i], level, level->depth - 1};
        if (below.parent->members.size >= FEWEST_ROWS_TO_DIVIDE && !read_level(job, &below, whole))
            return false;
    }
    return true;
}

/* The copies of a text join first, at height 0. Sizes count documents. */
static klynge_merge *dendrogram_of_documents(const kl_job *job, const kl_join *joins) {
    const kl_rows *rows = &job->corpus->rows;
    uint32_t documents = kl_documents_count(job->corpus->documents);
    kl_matrix by_row = kl_parts_to_sets(job->arena, rows->number_of, documents, rows->count);
    klynge_merge *merges = KL_NEW(job->arena, klynge_merge, documents);
    uint32_t *nodes = KL_NEW(job->arena, uint32_t, 2 * (size_t)rows->count);
    uint32_t *sizes = KL_NEW(job->arena, uint32_t, 2 * (size_t)rows->count);
    uint32_t count = 0;
    for (uint32_t node = 0; !job->arena->failed && node + 1 < 2 * rows->count; node++) {
        if (node < rows->count) {
            kl_vector copies = kl_row(&by_row, node);
            nodes[node] = copies.cells[0].index;
            for (sizes[node] = 1; sizes[node] < copies.size; nodes[node] = documents + count++) {
                uint32_t copy = copies.cells[sizes[node]++].index;
                merges[count] = (klynge_merge){KL_MIN(copy, nodes[node]), KL_MAX(copy, nodes[node]),
                                               0, sizes[node]};
            }
            continue;
        }
        kl_join join = joins[node - rows->count];
        uint32_t a = nodes[join.left];
        uint32_t b = nodes[join.right];
        sizes[node] = sizes[join.left] + sizes[join.right];
        merges[count] =
            (klynge_merge){KL_MIN(a, b), KL_MAX(a, b), fmax(1.0 - join.similarity, 0), sizes[node]};
        nodes[node] = documents + count++;
    }
    return merges;
}

bool kl_agglomerative(kl_job *job, const kl_level *top) {
    uint32_t rows = job->corpus->rows.count;
    if (rows > MOST_ROWS)
        return kl_fail(job->error, KLYNGE_TOO_LARGE,
                       "agglomerative compares all pairs and takes at most %d distinct documents, "
                       "not %u; use the algorithm bisecting or auto instead",
                       MOST_ROWS, rows);
    kl_recipe recipe = {KL_LOG_TF_ROOT_IDF, .supporting = 0.2F, .hint = 0.5F, .needs_topic = true,
                        .most_terms = 100};
    tree whole = {.matrix = kl_term_matrix(job->arena, job->corpus, recipe, job->threads)};
    whole.turned = kl_transpose(job->arena, &whole.matrix);
    if (!kl_job_step(job, "linking", 0))
        return false;
    whole.joins = kl_link(job->arena, rows, (kl_linkage)job->settings->agglomerative.linkage,
                          fill_cosines, &whole);
    if (!whole.joins)
        return false;
    if (job->settings->agglomerative.dendrogram)
        job->merges = dendrogram_of_documents(job, whole.joins);
    return kl_job_ok(job) && read_level(job, top, &whole);
}
