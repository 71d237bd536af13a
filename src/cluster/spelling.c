#include "cluster/spelling.h"

#include "base/bitset.h"
#include "base/sort.h"
#include "text/edges.h"
#include "text/fold.h"

enum { MOST_SPELLINGS = 16 };

/* The gap before the first word is no part of a spelling. */
static bool same_spelling(kl_spelling a, kl_spelling b) {
    return kl_token_number(a.tokens[0]) == kl_token_number(b.tokens[0]) && a.length == b.length &&
           !memcmp(a.tokens + 1, b.tokens + 1, (a.length - 1) * sizeof(kl_token));
}

static kl_spelling spelling_at(const kl_corpus *corpus, uint64_t row_and_place, uint32_t length) {
    uint32_t place = (uint32_t)row_and_place;
    while (corpus->items[place + length] < corpus->term_count &&
           corpus->lexemes[corpus->items[place + length]] == corpus->continuation)
        length++;
    return (kl_spelling){kl_corpus_tokens(corpus, row_and_place >> 32, place), length, 0};
}

/* The first spellings in the text compete; one that appears after all of them is too rare to win.
 */
kl_spelling kl_usual_spelling(const kl_job *job, const kl_phrase *phrase, const uint64_t *rows) {
    const kl_corpus *corpus = job->corpus;
    kl_mark mark = kl_arena_mark(job->arena);
    uint64_t *places = KL_NEW(job->arena, uint64_t, phrase->occurrence_count);
    uint32_t end = kl_rows_below(&corpus->rows, kl_spelling_bound(corpus, phrase));
    uint32_t place_count = 0;
    for (uint32_t i = 0; places && i < phrase->occurrence_count; i++) {
        kl_suffix at = phrase->occurrences[i];
        if (rows ? kl_bitset_has(rows, at.row) : at.row < end)
            places[place_count++] = (uint64_t)at.row << 32 | at.place;
    }
    const uint32_t *order = kl_order(job->arena, places, place_count);
    kl_spelling seen[MOST_SPELLINGS + 1];
    seen[0] = (kl_spelling){0};
    uint32_t best = 0;
    for (uint32_t i = 0, count = 0; order && i < place_count; i++) {
        seen[count] = spelling_at(corpus, places[order[i]], phrase->length);
        uint32_t same = 0;
        while (same < count && !same_spelling(seen[same], seen[count]))
            same++;
        if (same == MOST_SPELLINGS)
            continue;
        count += same == count;
        best = ++seen[same].count > seen[best].count ? same : best;
    }
    kl_arena_release(job->arena, mark);
    return seen[best];
}

const char *kl_write_out(const kl_job *job, kl_spelling written) {
    enum { LONGEST_GAP = 3 };
    const kl_strings *forms = &job->corpus->lexicon->forms;
    char *text = KL_NEW(job->arena, char, written.length *(KL_LONGEST_WORD + LONGEST_GAP) + 1);
    char *end = text;
    for (uint32_t i = 0; text && i < written.length; i++) {
        klynge_text word = kl_strings_get(forms, kl_token_number(written.tokens[i]));
        end = stpcpy(end, i ? kl_gap_text(kl_token_gap(written.tokens[i])) : "");
        end = stpcpy(end, word.bytes);
    }
    if (text && end - text > 2 && end[-2] == '.' && end[-1] >= 'A' && end[-1] <= 'Z')
        stpcpy(end, "."); /* the last dot of "U.S." was read as a gap */
    if (text)
        kl_trim_label(text, job->corpus->rows.main_language);
    return text;
}

const char *kl_written_form(const kl_job *job, const kl_phrase *phrase) {
    kl_spelling written = kl_usual_spelling(job, phrase, NULL);
    return written.count ? kl_write_out(job, written) : NULL;
}
