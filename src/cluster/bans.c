#include "cluster/bans.h"

#include <fnmatch.h>
#include <stdio.h>

#include "phrase/phrases.h"
#include "text/regex.h"

enum { MOST_WORDS = 31, WORK_OF_REGEX = 1000, WORK_A_PULSE = 100000 };

/* Folded, and split at spaces, hyphens and slashes. */
typedef struct {
    const char *items[MOST_WORDS];
    uint32_t count;
    uint32_t literal; /* a bit for each word that has no wildcards */
} word_list;

struct kl_bans {
    const kl_ban_lists *lists;
    word_list *patterns;
    size_t pattern_count;
    kl_regex **regexes;
    kl_label_filter filter;
    kl_pulse pulse;
    size_t work; /* since the last pulse, in globs tried */
    kl_error *error;
};

/* `store` holds MOST_WORDS words. False if there are more, or one is too long. */
static bool split_words(const char *text, word_list *words, kl_word *store) {
    static const char between[] = " \t-/";
    *words = (word_list){0};
    for (text += strspn(text, between); *text; text += strspn(text, between)) {
        klynge_text word = {text, strcspn(text, between)};
        text += word.length;
        if (words->count == MOST_WORDS || word.length > KL_LONGEST_WORD)
            return false;
        kl_word *folded = &store[words->count];
        kl_fold(word, KL_ENGLISH, folded);
        folded->bytes[KL_MIN(folded->length, sizeof folded->bytes - 1)] = '\0';
        words->literal |= (uint32_t)!strpbrk(folded->bytes, "*?") << words->count;
        words->items[words->count++] = folded->bytes;
    }
    return true;
}

bool kl_check_glob(const char *pattern, kl_error *error) {
    kl_word store[MOST_WORDS];
    word_list words;
    return split_words(pattern, &words, store) ||
           kl_fail(error, KLYNGE_BAD_PARAMETER, "ban: '%.200s' is longer than any label", pattern);
}

/* Bit i of `reached` says that the pattern so far can cover the first i words. */
static bool glob_matches(const word_list *pattern, const word_list *label) {
    uint64_t reached = 1;
    for (uint32_t p = 0; p < pattern->count && reached; p++) {
        const char *part = pattern->items[p];
        bool literal = pattern->literal >> p & 1;
        if (!literal && (!strcmp(part, "*") || !strcmp(part, "+"))) {
            reached = -(reached & -reached) << (*part == '+');
            continue;
        }
        uint64_t next = 0;
        for (uint32_t i = 0; i < label->count; i++)
            if (reached >> i & 1 &&
                (literal ? !strcmp(part, label->items[i])
                         : !strcmp(part, "?") || !fnmatch(part, label->items[i], 0)))
                next |= (uint64_t)2 << i;
        reached = next;
    }
    return reached >> label->count & 1;
}

static kl_regex *compile(const char *pattern, kl_error *error) {
    return kl_regex_open(pattern, true, "ban-regex", error);
}

bool kl_check_regex(const char *pattern, kl_error *error) {
    kl_regex *regex = compile(pattern, error);
    kl_regex_close(regex);
    return regex;
}

static void add_patterns(kl_bans *bans, const kl_entries *list, bool exact, kl_arena *arena) {
    for (size_t i = 0; i < list->count; i++) {
        kl_word store[MOST_WORDS];
        word_list *pattern = &bans->patterns[bans->pattern_count++];
        split_words(list->items[i], pattern, store);
        for (uint32_t w = 0; w < pattern->count; w++) {
            pattern->literal &= ~((uint32_t)!strcmp(pattern->items[w], "+") << w);
            pattern->items[w] =
                kl_arena_string(arena, pattern->items[w], strlen(pattern->items[w]));
        }
        pattern->literal |= exact ? UINT32_MAX : 0;
    }
}

bool kl_bans_open(kl_bans **bans, const kl_ban_lists *lists, kl_label_filter filter, kl_pulse pulse,
                  kl_arena *arena, kl_error *error) {
    *bans = NULL;
    if (!lists->globs.count && !lists->exact.count && !lists->regexes.count && !filter.allows)
        return true;
    kl_bans opened = {.lists = lists, .filter = filter, .pulse = pulse, .error = error};
    opened.patterns = KL_NEW(arena, word_list, lists->globs.count + lists->exact.count);
    opened.regexes = KL_ZEROS(arena, kl_regex *, lists->regexes.count);
    if (arena->failed)
        return kl_fail_memory(error);
    add_patterns(&opened, &lists->globs, false, arena);
    add_patterns(&opened, &lists->exact, true, arena);
    *bans = KL_COPY(arena, kl_bans, &opened, 1);
    if (arena->failed)
        return kl_fail_memory(error);
    for (size_t i = 0; i < lists->regexes.count; i++)
        opened.regexes[i] = compile(lists->regexes.items[i], error);
    return error->status == KLYNGE_OK;
}

void kl_bans_close(kl_bans *bans) {
    for (size_t i = 0; bans && i < bans->lists->regexes.count; i++)
        kl_regex_close(bans->regexes[i]);
}

/* Long lists can take longer than all the rest of a run. */
static bool may_spend(kl_bans *bans, size_t work) {
    bans->work += work;
    if (bans->work < WORK_A_PULSE)
        return bans->error->status == KLYNGE_OK;
    bans->work = 0;
    return kl_goes_on(bans->pulse, "checking labels", 0);
}

static bool is_listed(kl_bans *bans, const char *label) {
    if (!may_spend(bans, bans->pattern_count))
        return false;
    kl_word store[MOST_WORDS];
    word_list words;
    split_words(label, &words, store);
    for (size_t i = 0; i < bans->pattern_count; i++)
        if (glob_matches(&bans->patterns[i], &words))
            return true;
    for (size_t i = 0; i < bans->lists->regexes.count && may_spend(bans, WORK_OF_REGEX); i++)
        if (kl_regex_finds(bans->regexes[i], label, "ban-regex", bans->error))
            return true;
    return false;
}

bool kl_is_banned(kl_bans *bans, const char *label) {
    return bans && (is_listed(bans, label) ||
                    (bans->filter.allows && !bans->filter.allows(bans->filter.user, label)));
}

void kl_ignore_banned_words(kl_bans *bans, kl_corpus *corpus) {
    for (uint32_t term = 0; bans && term < corpus->shared_count; term++) {
        if (!kl_is_topical(corpus, term))
            continue;
        const char *word = kl_corpus_first_form(corpus, term).bytes;
        char surrounded[KL_LONGEST_WORD + sizeof "_  _"];
        snprintf(surrounded, sizeof surrounded, "_ %s _", word);
        if (is_listed(bans, word) && is_listed(bans, surrounded))
            corpus->kinds[term] = KL_IGNORED;
    }
}
