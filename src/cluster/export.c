/* The corpus for other programs: by documents rather than rows, and with words rather than terms.
 */
#include <stdlib.h>

#include "cluster/context.h"

typedef struct {
    klynge_matrix shown;
    kl_arena arena;
} owned_matrix;

typedef struct {
    klynge_text form; /* the shortest that is written in the documents */
    uint32_t term, documents, last_row_after;
    int language;
    bool is_stop_word;
} word;

typedef struct {
    const kl_job *job;
    owned_matrix *out;
    word *words;            /* by term, until they are sorted */
    uint32_t *word_of;      /* by term */
    const uint32_t *row_of; /* by document */
    uint32_t document_count;
} exporter;

/* Not a break, a word of a URL, or the rest of a synonym. */
static bool is_word(const kl_corpus *corpus, uint32_t item) {
    return item < corpus->term_count && item != corpus->continuation;
}

static void note_form(const kl_corpus *corpus, uint32_t row, uint32_t place, word *own) {
    kl_token token = *kl_corpus_tokens(corpus, row, place);
    klynge_text form = kl_strings_get(&corpus->lexicon->forms, kl_token_number(token));
    if (own->documents && own->form.length <= form.length)
        return;
    own->form = form;
    own->language = corpus->rows.languages[row];
}

/* Copies of a document count here, as they would in any other program. */
static void count_words(const exporter *self) {
    const kl_corpus *corpus = self->job->corpus;
    for (uint32_t row = 0; row < corpus->rows.count; row++) {
        for (uint32_t place = corpus->starts[row]; place < corpus->starts[row + 1]; place++) {
            if (!is_word(corpus, corpus->items[place]))
                continue;
            word *own = &self->words[corpus->items[place]];
            note_form(corpus, row, place, own);
            own->documents += own->last_row_after == row + 1 ? 0 : corpus->rows.copies[row];
            own->last_row_after = row + 1;
        }
    }
}

static kl_recipe recipe_of(kl_weighting weighting) {
    return (kl_recipe){weighting, .supporting = 1, .query = 1};
}

static kl_columns weigh_terms(const exporter *self, kl_weighting weighting) {
    kl_corpus counted = *self->job->corpus;
    counted.rows.total = self->document_count;
    counted.frequencies = KL_NEW(self->job->arena, uint32_t, counted.term_count);
    for (uint32_t term = 0; counted.frequencies && term < counted.term_count; term++)
        counted.frequencies[term] = KL_MAX(self->words[term].documents, 1);
    return kl_columns_for_all_terms(self->job->arena, &counted, recipe_of(weighting));
}

static int in_export_order(const void *first, const void *second) {
    const word *a = first;
    const word *b = second;
    if (a->is_stop_word != b->is_stop_word)
        return a->is_stop_word ? 1 : -1;
    int order = strcmp(a->form.bytes, b->form.bytes);
    if (order)
        return order;
    return a->term < b->term ? -1 : 1;
}

/* Folds the words that occur, and moves them to the front. Returns how many there are. */
static uint32_t gather_words(const exporter *self, const float *idf) {
    uint32_t count = 0;
    for (uint32_t term = 0; term < self->job->corpus->term_count; term++) {
        word own = self->words[term];
        if (!own.documents)
            continue;
        kl_word folded;
        kl_fold(own.form, own.language, &folded);
        own.form.bytes = kl_arena_string(&self->out->arena, folded.bytes, folded.length);
        own.term = term;
        own.is_stop_word = idf[term] == 0;
        self->words[count++] = own;
    }
    return count;
}

static bool list_words(const exporter *self, const float *idf) {
    klynge_matrix *shown = &self->out->shown;
    uint32_t count = gather_words(self, idf);
    klynge_word *words = KL_NEW(&self->out->arena, klynge_word, count);
    if (self->out->arena.failed)
        return false;
    qsort(self->words, count, sizeof *self->words, in_export_order);
    for (uint32_t i = 0; i < count; i++) {
        const word *own = &self->words[i];
        words[i] = (klynge_word){own->form.bytes, own->documents, idf[own->term]};
        self->word_of[own->term] = i;
        shown->row_count += !own->is_stop_word;
    }
    shown->words = words;
    shown->word_count = count;
    return true;
}

/* Transposing twice sorts the cells. */
static bool list_columns(const exporter *self, kl_matrix by_row) {
    for (uint32_t i = 0; i < kl_cell_count(&by_row); i++)
        by_row.cells[i].index = self->word_of[by_row.cells[i].index];
    kl_matrix by_word = kl_transpose(self->job->arena, &by_row);
    by_row = kl_transpose(self->job->arena, &by_word);
    uint32_t *starts = KL_ZEROS(&self->out->arena, uint32_t, self->document_count + 1);
    if (!starts || self->job->arena->failed)
        return false;
    for (uint32_t d = 0; d < self->document_count; d++)
        starts[d + 1] = starts[d] + kl_row(&by_row, self->row_of[d]).size;
    uint32_t *rows = KL_NEW(&self->out->arena, uint32_t, starts[self->document_count]);
    float *values = KL_NEW(&self->out->arena, float, starts[self->document_count]);
    for (uint32_t d = 0; rows && values && d < self->document_count; d++) {
        kl_vector column = kl_row(&by_row, self->row_of[d]);
        for (uint32_t i = 0; i < column.size; i++) {
            rows[starts[d] + i] = column.cells[i].index;
            values[starts[d] + i] = column.cells[i].value;
        }
    }
    self->out->shown.column_starts = starts;
    self->out->shown.rows = rows;
    self->out->shown.values = values;
    return !self->out->arena.failed;
}

static bool list_sequences(const exporter *self) {
    const kl_corpus *corpus = self->job->corpus;
    size_t most = 0;
    for (uint32_t d = 0; d < self->document_count; d++)
        most += corpus->starts[self->row_of[d] + 1] - corpus->starts[self->row_of[d]];
    uint32_t *starts = KL_ZEROS(&self->out->arena, uint32_t, self->document_count + 1);
    uint32_t *sequence = KL_NEW(&self->out->arena, uint32_t, most);
    for (uint32_t d = 0, count = 0; starts && sequence && d < self->document_count; d++) {
        uint32_t row = self->row_of[d];
        for (uint32_t place = corpus->starts[row]; place < corpus->starts[row + 1]; place++)
            if (is_word(corpus, corpus->items[place]))
                sequence[count++] = self->word_of[corpus->items[place]];
        starts[d + 1] = count;
    }
    self->out->shown.sequence_starts = starts;
    self->out->shown.sequence = sequence;
    return !self->out->arena.failed;
}

static bool fill_matrix(const kl_job *job, owned_matrix *out) {
    const kl_corpus *corpus = job->corpus;
    exporter self = {job, out, .document_count = kl_documents_count(corpus->documents)};
    self.words = KL_ZEROS(job->arena, word, corpus->term_count);
    self.word_of = KL_NEW(job->arena, uint32_t, corpus->term_count);
    self.row_of = job->corpus->rows.number_of;
    if (!kl_job_ok(job))
        return false;
    out->shown.document_count = self.document_count;
    count_words(&self);
    kl_weighting weighting = (kl_weighting)job->settings->kmeans.weighting;
    const float *idf = weigh_terms(&self, KL_TF_IDF).weights;
    kl_columns columns = weigh_terms(&self, weighting);
    kl_matrix by_row = kl_weigh(job->arena, corpus, recipe_of(weighting), &columns, job->threads);
    return kl_job_ok(job) && list_words(&self, idf) && list_columns(&self, by_row) &&
           list_sequences(&self);
}

klynge_status klynge_export(klynge_context *context, klynge_matrix **matrix) {
    kl_job job;
    kl_corpus corpus;
    owned_matrix *out = calloc(1, sizeof *out);
    *matrix = (klynge_matrix *)out;
    /* Otherwise texts that differ in their numbers alone would pass for copies. */
    kl_settings reading = context->settings;
    if (reading.text.numbers == KL_NUMBERS_IN_PHRASES)
        reading.text.numbers = KL_NUMBERS_KEPT;
    if (!(kl_job_begin(&job, context, &corpus, &reading) && out && fill_matrix(&job, out))) {
        klynge_matrix_free(*matrix);
        *matrix = NULL;
    }
    return kl_job_end(&job, *matrix);
}

void klynge_matrix_free(klynge_matrix *matrix) {
    if (matrix)
        kl_arena_free(&((owned_matrix *)matrix)->arena);
    free(matrix);
}
