/* A word is a run of letters, digits and marks, joined across the punctuation of "don't", "3.5",
 * "amazon.com", "AT&T" and "C++"; an address is one word. ICU's dictionaries cut the scripts that
 * are written without spaces.
 */
#include "text/tokenizer.h"

#include <stdlib.h>

#include "text/characters.h"
#include "text/fold.h"

const char *kl_gap_text(kl_gap gap) {
    static const char *const texts[] = {" ", "", "-", "/", " & ", ". ", "", ""};
    return texts[gap];
}

static cursor skip_address(cursor at) {
    cursor end = at;
    for (; *at > ' ' && *at < 0x7F && !strchr("\"'<>()[],;|", *at); at++)
        if (is_alphanumeric(*at))
            end = at + 1;
    return end;
}

/* Whether the punctuation at `at` is inside a word. "end.Next" is a sentence without its space. */
KL_INLINE bool joins(cursor at) {
    switch (*at) {
    case '.':
        return is_alphanumeric(at[1]) && !(is_lower(at[-1]) && is_upper(at[1]) && !is_upper(at[2]));
    case '_':
        return is_alphanumeric(at[1]);
    case ',':
        return is_digit(at[1]) && is_digit(at[-1]);
    case '&':
        return is_upper(at[1]) && is_upper(at[-1]);
    default:
        return false;
    }
}

/* The end of the word that begins at `start` and reaches at least to `at`. */
static cursor finish_word(cursor start, cursor at) {
    for (;;) {
        character next = read_character(at);
        bool inside = next.kind == LETTER || joins(at);
        if (next.kind == APOSTROPHE || next.kind == INVISIBLE)
            inside = read_character(at + next.length).kind == LETTER;
        if (!inside)
            break;
        at = skip_alphanumeric(at + next.length);
    }
    if ((*at == '@' && is_alphanumeric(at[1])) || (*at == ':' && at[1] == '/' && at[2] == '/'))
        return skip_address(at);
    return skip_sharps(start, at);
}

/* An initial, "U.S", or a title such as "Dr" or "St", which has no vowel. */
static bool is_abbreviation(cursor start, cursor end) {
    if (end - start <= 2)
        return is_upper(*start) &&
               (end - start == 1 || (is_lower(start[1]) && !strchr("aeiouy", start[1] | 0x20) &&
                                     !strchr("AEIOU", *start)));
    return end[-2] == '.' && is_upper(end[-1]);
}

/* Moves `*place` from the end of the word at `word` to the next word, and tells what lay between.
 */
static kl_gap read_gap(cursor word, cursor *place, cursor end) {
    cursor start = *place;
    cursor at = start;
    int counts[LETTER] = {0};
    int lines = 0;
    for (character next; at < end && (next = read_character(at)).kind < LETTER; at += next.length) {
        counts[next.kind]++;
        lines += *at == '\n';
    }
    *place = at;
    int marks = counts[PUNCTUATION] + counts[HYPHEN] + counts[APOSTROPHE];
    if (marks > 1 || lines > 1)
        return KL_GAP_BREAK;
    if (!marks)
        return counts[SPACE] ? KL_GAP_SPACE : KL_GAP_NONE;
    if (!counts[SPACE])
        return counts[HYPHEN] ? KL_GAP_HYPHEN : *start == '/' ? KL_GAP_SLASH : KL_GAP_BREAK;
    if (at - start == 3 && start[1] == '&')
        return KL_GAP_AMPERSAND;
    bool shortened = *start == '.' && counts[SPACE] == 1 && !lines && is_abbreviation(word, start);
    return shortened ? KL_GAP_ABBREVIATION : KL_GAP_BREAK;
}

/* By the mark that stands between the last two spaces of a gap. */
static uint32_t kind_of_break(cursor start, cursor end) {
    static const char *const dashes[] = {" - ", " – ", " — ", " :: "};
    static const char *const bars[] = {" | ", " · ", " » "};
    bool spaced_mark = end - start >= 3 && end[-1] == ' ' && end[-2] != '.';
    for (size_t i = 0; spaced_mark && i < KL_COUNT(dashes) + KL_COUNT(bars); i++) {
        const char *mark = i < KL_COUNT(dashes) ? dashes[i] : bars[i - KL_COUNT(dashes)];
        size_t length = strlen(mark);
        if ((size_t)(end - start) >= length && !memcmp(end - length, mark, length))
            return i < KL_COUNT(dashes) ? KL_DASH_BREAK : KL_BAR_BREAK;
    }
    return KL_PLAIN_BREAK;
}

/* A table too large for the cache is asked for a value's words first, and read after the value. */
KL_INLINE bool looks_up_later(const kl_tokenizer *tokenizer) {
    enum { MOST_CACHED_SLOTS = 1 << 20 };
    return tokenizer->forms->mask > MOST_CACHED_SLOTS;
}

static void look_up_from(kl_tokenizer *tokenizer, size_t first) {
    kl_new_word *words = tokenizer->new_words.items;
    size_t kept = first;
    for (size_t i = first; i < tokenizer->new_words.count; i++) {
        kl_new_word word = words[i];
        uint32_t form =
            kl_strings_find_padded(tokenizer->forms, (klynge_text){word.bytes, word.length});
        if (form == KL_NONE)
            words[kept++] = word;
        else
            tokenizer->tokens.items[word.token_index] |= form;
    }
    tokenizer->new_words.count = kept;
}

/* Writes at `out`, where there is room, and returns the next place. */
KL_INLINE kl_token *put_word(kl_tokenizer *tokenizer, kl_token *out, kl_gap gap, cursor start,
                             cursor end) {
    klynge_text word = {(const char *)start, (size_t)(end - start)};
    if (word.length > KL_LONGEST_WORD) {
        *out = kl_token_of(KL_GAP_BREAK, 0);
        return out + 1;
    }
    uint32_t form = KL_NONE;
    if (looks_up_later(tokenizer))
        kl_strings_prefetch(tokenizer->forms, word);
    else
        form = kl_strings_find_padded(tokenizer->forms, word);
    if (form == KL_NONE) {
        kl_new_word unknown = {word.bytes, (uint32_t)word.length,
                               (uint32_t)(out - tokenizer->tokens.items)};
        tokenizer->failed |= !KL_PUSH(&tokenizer->new_words, unknown);
        form = 0;
    }
    *out = kl_token_of(gap, form);
    return out + 1;
}

static kl_token *put_unspaced(kl_tokenizer *tokenizer, kl_token *out, kl_gap gap, cursor *place) {
    cursor start = *place;
    kl_cuts cuts;
    kl_cut_unspaced(&tokenizer->segmenter, place, &cuts);
    tokenizer->failed |= !cuts.count;
    for (uint32_t i = 0, from = 0; i < cuts.count; from = cuts.ends[i++], gap = KL_GAP_NONE)
        out = put_word(tokenizer, out, gap, start + from, start + cuts.ends[i]);
    return out;
}

/* An ASCII word before a space, a comma or a full stop is most of English, and has a short cut. */
static kl_token *put_text(kl_tokenizer *tokenizer, kl_token *out, cursor at, cursor end) {
    cursor word = at;
    read_gap(word, &at, end);
    for (kl_gap gap = KL_GAP_SPACE; at < end;) {
        word = at;
        at = skip_alphanumeric(word);
        if (*at == ' ' && is_alphanumeric(at[1])) {
            out = put_word(tokenizer, out, gap, word, at++);
            gap = KL_GAP_SPACE;
            continue;
        }
        if ((*at == ',' || (*at == '.' && at - word > 2)) && at[1] == ' ' &&
            is_alphanumeric(at[2])) {
            out = put_word(tokenizer, out, gap, word, at);
            *out++ = kl_token_of(KL_GAP_BREAK, KL_PLAIN_BREAK);
            at += 2;
            gap = KL_GAP_SPACE;
            continue;
        }
        if (at == word && kl_read_unicode(at).kind == UNSPACED) {
            out = put_unspaced(tokenizer, out, gap, &at);
        } else {
            at = finish_word(word, at);
            out = put_word(tokenizer, out, gap, word, at);
        }
        cursor word_end = at;
        gap = read_gap(word, &at, end);
        if (gap == KL_GAP_BREAK) {
            *out++ = kl_token_of(KL_GAP_BREAK, kind_of_break(word_end, at));
            gap = KL_GAP_SPACE;
        }
    }
    return out;
}

/* The runs of letters and digits after the scheme, with a break after the host. "%3F" separates,
 * like what it stands for. */
static kl_token *put_url(kl_tokenizer *tokenizer, kl_token *out, cursor at, cursor end) {
    cursor scheme_end = skip_alphanumeric(at);
    if (*scheme_end == ':')
        at = scheme_end + 1 + strspn((const char *)scheme_end + 1, "/");
    for (bool in_host = true; at < end;) {
        cursor word = at;
        at = skip_alphanumeric(word);
        if (at - word > 1)
            out = put_word(tokenizer, out, KL_GAP_SPACE, word, at);
        if (in_host && *at == '/') {
            *out++ = kl_token_of(KL_GAP_BREAK, KL_PLAIN_BREAK);
            in_host = false;
        }
        at += *at == '%' ? 3 : 1;
    }
    return out;
}

void kl_tokenize(kl_tokenizer *tokenizer, klynge_text text, uint32_t field) {
    /* Every token but the first stands for a byte or more. */
    if (!KL_RESERVE(&tokenizer->tokens, text.length + 1)) {
        tokenizer->failed = true;
        return;
    }
    kl_token *out = tokenizer->tokens.items + tokenizer->tokens.count;
    *out++ = kl_token_of(KL_GAP_FIELD, field);
    size_t known = tokenizer->new_words.count;
    cursor start = (cursor)text.bytes;
    out = (field & KL_URL_FIELD ? put_url : put_text)(tokenizer, out, start, start + text.length);
    tokenizer->tokens.count = (size_t)(out - tokenizer->tokens.items);
    if (looks_up_later(tokenizer))
        look_up_from(tokenizer, known);
}

bool kl_is_abbreviation(klynge_text word) {
    return is_abbreviation((cursor)word.bytes, (cursor)word.bytes + word.length);
}

void kl_tokenizer_free(kl_tokenizer *tokenizer) {
    free(tokenizer->words.items);
    free(tokenizer->tokens.items);
    free(tokenizer->new_words.items);
    kl_segmenter_free(&tokenizer->segmenter);
}
