/* Search against a plain scan: seeded random queries, on an index that random updates keep
 * changing.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "index/write/writer.h"
#include "support/indexing.h"

enum { DOCUMENTS = 700, MOST_WORDS = 40, STEMS = 12, FORMS = 2 * STEMS, BREAK = FORMS };
enum { MOST_NODES = 64, LONGEST_PHRASE = 3 };

/* Forms 2s and 2s + 1 have stem s. */
static const char *const forms[FORMS] = {
    "oak",  "oaks",   "run",   "running", "city",  "cities",  "entrée", "entrées",
    "walk", "walked", "river", "rivers",  "stone", "stones",  "lamp",   "lamps",
    "hope", "hoping", "cat",   "cat's",   "mill",  "milling", "garden", "gardens"};

typedef struct {
    int words[MOST_WORDS]; /* forms and breaks */
    int count;             /* 0 if it is not in the index */
} document;

static document documents[DOCUMENTS];
static uint64_t seed;

static int below(int bound) {
    return (int)kl_random(&seed, (uint32_t)bound);
}

static int random_form(void) {
    return below(1 + below(1 + below(FORMS)) + below(3)) % FORMS;
}

/* ---- Updating ---- */

static void put_random(klynge_writer *writer, const char *id, document *made) {
    static const char *const gaps[] = {" ", " ", " ", ", ", "\n", "-", " — ", " \t ", ". "};
    kl_buffer text = {0};
    made->count = 1 + below(MOST_WORDS);
    for (int i = 0; i < made->count; i++) {
        made->words[i] = below(12) ? random_form() : BREAK;
        size_t start = text.count;
        kl_put_string(&text, made->words[i] == BREAK ? "\n\n" : forms[made->words[i]]);
        if (made->words[i] != BREAK && !below(5))
            text.items[start] ^= 'a' ^ 'A';
        kl_put_string(&text, gaps[below(KL_COUNT(gaps))]);
    }
    put_text(writer, id, text.items);
    kl_buffer_free(&text);
}

static void update(const scratch *place, int one_in, bool merge_all) {
    klynge_writer *writer = open_writer(place);
    writer->most_memory = (size_t)20000 << below(4);
    for (int d = 0; d < DOCUMENTS; d++) {
        char id[16];
        snprintf(id, sizeof id, "%d", d);
        if (!below(one_in))
            put_random(writer, id, &documents[d]);
        if (below(one_in * 20))
            continue;
        size_t deleted = 0;
        assert_int_equal(klynge_delete(writer, kl_text_of(id), &deleted), KLYNGE_OK);
        assert_int_equal(deleted, documents[d].count > 0);
        documents[d].count = 0;
    }
    assert_int_equal(klynge_commit(writer, merge_all), KLYNGE_OK);
    klynge_writer_free(writer);
}

/* ---- Queries ---- */

typedef struct node {
    enum { WORD, PHRASE, AND, OR, NOT } kind;
    int words[LONGEST_PHRASE], count; /* a word has its first form */
    struct node *left, *right;
    bool scores;
} node;

typedef struct {
    node nodes[MOST_NODES];
    int count;
    kl_buffer text;
} query;

static void grow_term(query *made, node *term, bool negated) {
    term->count = term->kind == WORD ? 1 : 1 + below(LONGEST_PHRASE);
    kl_put(&made->text, "\"", term->kind == PHRASE);
    for (int i = 0; i < term->count; i++) {
        int form = below(2) ? random_form() : below(FORMS);
        kl_put_format(&made->text, "%s%s", i ? " " : "", forms[form]);
        term->words[i] = term->kind == WORD ? form / 2 * 2 : form;
    }
    kl_put(&made->text, "\"", term->kind == PHRASE);
    term->scores = !negated;
    for (const node *other = made->nodes; other < term; other++)
        if (other->scores && other->kind == term->kind && other->count == term->count &&
            !memcmp(other->words, term->words, sizeof term->words))
            term->scores = false;
}

static node *grow(query *made, int depth, bool negated, bool leftmost) {
    node *self = &made->nodes[made->count++];
    self->kind = below(depth ? NOT + !leftmost : AND);
    if (self->kind == NOT) {
        kl_put_string(&made->text, below(2) ? "NOT (" : "-(");
        self->left = grow(made, depth - 1, !negated, false);
    } else if (self->kind >= AND) {
        kl_put_string(&made->text, "(");
        self->left = grow(made, depth - 1, negated, leftmost);
        kl_put_string(&made->text, self->kind == OR ? " OR " : below(2) ? " AND " : " ");
        self->right = grow(made, depth - 1, negated, false);
    } else {
        grow_term(made, self, negated);
    }
    kl_put(&made->text, ")", self->kind >= AND);
    return self;
}

/* ---- The plain scan ---- */

static int count_in(const document *text, const node *term) {
    int count = 0;
    for (int at = 0; at + term->count <= text->count; at++)
        count += term->kind == WORD
                     ? text->words[at] / 2 == term->words[0] / 2
                     : !memcmp(text->words + at, term->words, sizeof(int) * (size_t)term->count);
    return count;
}

static bool matches(const document *text, const node *self) {
    switch (self->kind) {
    case AND:
        return matches(text, self->left) && matches(text, self->right);
    case OR:
        return matches(text, self->left) || matches(text, self->right);
    case NOT:
        return !matches(text, self->left);
    default:
        return count_in(text, self);
    }
}

static double length_of(const document *text) {
    return text->count - count_in(text, &(node){PHRASE, {BREAK}, .count = 1});
}

static int holders_of(const node *term) {
    int holders = 0;
    for (int d = 0; d < DOCUMENTS; d++)
        holders += count_in(&documents[d], term) > 0;
    return holders;
}

static double smart_tf(int count) {
    return count ? 1 + log(1 + log(count)) : 0;
}

static struct { double live, mean_length, norms[DOCUMENTS]; } whole;

static void measure_whole(void) {
    memset(&whole, 0, sizeof whole);
    for (int d = 0; d < DOCUMENTS; d++) {
        whole.live += documents[d].count > 0;
        whole.mean_length += length_of(&documents[d]);
    }
    whole.mean_length /= whole.live;
    for (int stem = 0; stem < STEMS; stem++) {
        node word = {WORD, {2 * stem}, .count = 1};
        double idf = log((1 + whole.live) / fmax(holders_of(&word), 1));
        for (int d = 0; d < DOCUMENTS; d++)
            whole.norms[d] = hypot(whole.norms[d], idf * smart_tf(count_in(&documents[d], &word)));
    }
}

static void score_all(const query *asked, klynge_ranking ranking, double *scores) {
    double query_norm = 0;
    for (const node *term = asked->nodes; term < asked->nodes + asked->count; term++) {
        double holders = term->scores ? holders_of(term) : 0;
        double idf = log((1 + whole.live) / holders);
        query_norm = hypot(query_norm, holders ? idf : 0);
        for (int d = 0; holders && d < DOCUMENTS; d++) {
            int count = count_in(&documents[d], term);
            double halfway = 1.2 * (0.25 + 0.75 * length_of(&documents[d]) / whole.mean_length);
            scores[d] += ranking == KLYNGE_COSINE
                             ? idf * idf * smart_tf(count)
                             : log(1 + (whole.live - holders + 0.5) / (holders + 0.5)) * 2.2 *
                                   count / (count + halfway);
        }
    }
    for (int d = 0; ranking == KLYNGE_COSINE && d < DOCUMENTS; d++)
        scores[d] = scores[d] ? fmin(1, scores[d] / (query_norm * whole.norms[d])) : 0;
}

/* ---- Comparing ---- */

/* Returns the number of hits. */
static size_t check_query(const scratch *place, klynge_index *index) {
    const double tolerance = 1e-4;
    query asked = {0};
    const node *root = grow(&asked, below(4), false, true);
    klynge_search_options options = {(uint32_t)(1 + below(1 + below(DOCUMENTS))),
                                     (uint32_t)below(60), below(2) ? KLYNGE_BM25 : KLYNGE_COSINE,
                                     false};
    double scores[DOCUMENTS] = {0};
    bool unlisted[DOCUMENTS];
    size_t total = 0;
    score_all(&asked, options.ranking, scores);
    for (int d = 0; d < DOCUMENTS; d++) {
        unlisted[d] = documents[d].count && matches(&documents[d], root);
        total += unlisted[d];
    }

    klynge_hits *hits = search_ok(place, index, asked.text.items, options);
    if (hits->total != total)
        fail_msg("%s: %zu hits, not %zu", asked.text.items, hits->total, total);
    assert_int_equal(hits->count, KL_MIN(total, options.top));
    double last = INFINITY;
    for (const klynge_hit *hit = hits->hits; hit < hits->hits + hits->count; hit++) {
        char id[16] = "";
        long d = strtol(memcpy(id, hit->id.bytes, hit->id.length), NULL, 10);
        assert_true(unlisted[d] && hit->score <= last);
        if (fabs(hit->score - scores[d]) > tolerance)
            fail_msg("%s: %ld scores %g, not %g", asked.text.items, d, hit->score, scores[d]);
        unlisted[d] = false;
        last = hit->score;
    }
    for (int d = 0; d < DOCUMENTS; d++)
        assert_true(!unlisted[d] || scores[d] <= last + tolerance);
    klynge_hits_free(hits);
    kl_buffer_free(&asked.text);
    return total;
}

static void check_terms(const scratch *place, klynge_index *index) {
    klynge_terms *terms = NULL;
    assert_int_equal(klynge_list_terms(place->context, index, 0, &terms), KLYNGE_OK);
    assert_int_equal(terms->document_count, whole.live);
    for (int form = 0; form < FORMS; form++) {
        uint32_t listed = 0;
        for (size_t i = 0; i < terms->count; i++)
            if (kl_text_equal(terms->terms[i].word, kl_text_of(forms[form])))
                listed += terms->terms[i].documents;
        assert_int_equal(listed, holders_of(&(node){PHRASE, {form}, .count = 1}));
    }
    klynge_terms_free(terms);
}

static void search_agrees_with_a_scan(void **state) {
    const scratch *place = *state;
    commit_and_free(open_writer(place));
    klynge_index *index = open_index(place); /* once, so it has to notice each commit */
    size_t hits = 0;
    for (int round = 0; round < 16; round++) {
        update(place, round % 8 ? 2 + below(30) : 1, round == 11);
        measure_whole();
        check_terms(place, index);
        for (int i = 0; i < 100; i++)
            hits += check_query(place, index);
        assert_int_equal(klynge_check_index(place->context, index), KLYNGE_OK);
    }
    assert_true(hits > 100000);
    klynge_index_free(index);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(search_agrees_with_a_scan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
