/* Thai words: from left to right, the longest that two more words can follow. */
#include "text/unspaced.h"

enum { LONGEST_WORD = 63, LONGEST_SINGLE_WORD = 4, SHORTEST_SURE_WORD = 3 };
enum { ABBREVIATION_SIGN = 0xE2F, REPETITION_SIGN = 0xE46 };

/* A bit for the length of each word that begins at a place. */
typedef uint64_t lengths;

/* No word is empty, so its bit tells that a place has been looked up. */
static const lengths KNOWN = 1;

typedef struct {
    kl_trie *words;
    const uint16_t *run;
    uint32_t length;
    lengths *found; /* by place, the end included */
} reader;

static lengths words_at(const reader *in, uint32_t start) {
    if (!in->found[start]) {
        lengths found = KNOWN;
        uint32_t last = KL_MIN(in->length, start + LONGEST_WORD);
        kl_step step = {.to = KL_TRIE_ROOT};
        for (uint32_t at = start; at < last && step.to != KL_NONE;) {
            step = kl_take_step(in->words, step.to, in->run[at++]);
            found |= (lengths)(step.cost != KL_NO_WORD) << (at - start);
        }
        in->found[start] = found;
    }
    return in->found[start] & ~KNOWN;
}

static uint32_t longest(lengths some) {
    return LONGEST_WORD - (uint32_t)__builtin_clzll(some | KNOWN);
}

/* Whether a word from `start` on ends the run, or has another behind it. */
static bool leads_on(const reader *in, uint32_t start) {
    for (lengths left = words_at(in, start); left; left &= left - 1) {
        uint32_t end = start + (uint32_t)__builtin_ctzll(left);
        if (end == in->length || words_at(in, end))
            return true;
    }
    return false;
}

/* Failing that, the shortest that one word follows, or else the longest. `start` if there is none.
 */
static uint32_t end_of_best_word(const reader *in, uint32_t start) {
    lengths left = words_at(in, start);
    uint32_t best = start + longest(left);
    if (!(left & (left - 1)) || best == in->length)
        return best;
    for (; left; left ^= (lengths)1 << longest(left)) {
        uint32_t end = start + longest(left);
        if (leads_on(in, end))
            return end;
        best = words_at(in, end) ? end : best;
    }
    return best;
}

static bool is_leading_vowel(uint16_t letter) {
    return letter >= u'เ' && letter <= u'ไ';
}

/* Whether a word can end before `at`, and one of the dictionary begins there. */
static bool is_fresh_start(const reader *in, uint32_t at) {
    enum { INNER_VOWEL = 0xE31, LAST_CONSONANT = u'ฮ' };
    return in->run[at - 1] != INNER_VOWEL && !is_leading_vowel(in->run[at - 1]) &&
           (in->run[at] <= LAST_CONSONANT || is_leading_vowel(in->run[at])) && words_at(in, at);
}

/* Whether some word goes on after the two letters at `at`, and the run does too. */
static bool looks_like_a_word(const reader *in, uint32_t at) {
    if (at + SHORTEST_SURE_WORD > in->length)
        return false;
    uint32_t state = kl_take_step(in->words, KL_TRIE_ROOT, in->run[at]).to;
    return state != KL_NONE && kl_take_step(in->words, state, in->run[at + 1]).to != KL_NONE;
}

/* What the dictionary lacks is one word, together with a short one before it. */
static uint32_t skip_unknown(const reader *in, uint32_t start, uint32_t end) {
    if (end == in->length || end - start >= SHORTEST_SURE_WORD || words_at(in, end) ||
        (end > start && looks_like_a_word(in, end)))
        return end;
    do
        end++;
    while (end < in->length && !is_fresh_start(in, end));
    return end;
}

static uint32_t skip_marks_and_signs(const reader *in, uint32_t end) {
    const uint16_t *run = in->run;
    while (end < in->length && kl_is_thai_mark(run[end]))
        end++;
    if (end == in->length || words_at(in, end) || run[end - 1] == REPETITION_SIGN)
        return end;
    end += run[end] == ABBREVIATION_SIGN && run[end - 1] != ABBREVIATION_SIGN;
    return end + (end < in->length && run[end] == REPETITION_SIGN);
}

void kl_cut_thai(kl_trie *words, const uint16_t *run, uint32_t length, kl_cuts *cuts) {
    lengths found[KL_MOST_RUN_LETTERS + 1];
    memset(found, 0, (length + 1) * sizeof *found);
    reader in = {words, run, length, found};
    for (uint32_t end = 0; end < length;) {
        end = length <= LONGEST_SINGLE_WORD
                  ? length
                  : skip_marks_and_signs(&in, skip_unknown(&in, end, end_of_best_word(&in, end)));
        cuts->ends[cuts->count++] = (uint16_t)(end * KL_LETTER_BYTES);
    }
}
