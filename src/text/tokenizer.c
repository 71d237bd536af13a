/* A word is a run of letters, digits and marks, joined across the punctuation of "don't", "3.5",
 * "amazon.com", "AT&T" and "C++"; an address is one word. ICU's dictionaries cut the scripts that
 * are written without spaces.
 */
#include "text/tokenizer.h"

#include <stdlib.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "text/fold.h"

typedef enum { PUNCTUATION, SPACE, HYPHEN, APOSTROPHE, INVISIBLE, LETTER, UNSPACED } char_class;

typedef struct {
    char_class kind;
    int length;
} character;

typedef const unsigned char *cursor;

const char *kl_gap_text(kl_gap gap) {
    static const char *const texts[] = {" ", "", "-", "/", " & ", ". ", "", ""};
    return texts[gap];
}

static bool is_digit(unsigned byte) {
    return byte - '0' < 10;
}

static bool is_upper(unsigned byte) {
    return byte - 'A' < 26;
}

static bool is_lower(unsigned byte) {
    return byte - 'a' < 26;
}

static bool is_alphanumeric(unsigned byte) {
    return is_lower(byte | 0x20) || is_digit(byte);
}

static bool is_unspaced(UChar32 code) {
    enum { THAI = 0xE00, KANA = 0x3041, KANA_END = 0x30FF, NARROW = 0xFF66, NARROW_END = 0xFF9F };
    return code >= THAI &&
           ((code >= KANA && code <= KANA_END) || (code >= NARROW && code <= NARROW_END) ||
            u_hasBinaryProperty(code, UCHAR_IDEOGRAPHIC) ||
            u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT);
}

static character read_unicode(cursor at) {
    enum { ZERO_WIDTH_SPACE = 0x200B, TRUE_HYPHEN = 0x2010, FIXED_HYPHEN = 0x2011, CURLY = 0x2019 };
    int length = 0;
    UChar32 code = 0;
    U8_NEXT(at, length, U8_MAX_LENGTH, code);
    uint32_t category = code < 0 ? 0 : U_GET_GC_MASK(code);
    if (category & (U_GC_L_MASK | U_GC_MN_MASK | U_GC_MC_MASK | U_GC_ND_MASK | U_GC_NL_MASK)) {
        if (category & U_GC_MN_MASK && u_hasBinaryProperty(code, UCHAR_VARIATION_SELECTOR))
            return (character){INVISIBLE, length};
        return (character){is_unspaced(code) ? UNSPACED : LETTER, length};
    }
    if (category & U_GC_ZS_MASK || code == ZERO_WIDTH_SPACE)
        return (character){SPACE, length};
    if (category & U_GC_CF_MASK)
        return (character){INVISIBLE, length};
    if (code == TRUE_HYPHEN || code == FIXED_HYPHEN)
        return (character){HYPHEN, length};
    return (character){code == CURLY ? APOSTROPHE : PUNCTUATION, length};
}

KL_INLINE character read_character(cursor at) {
    static const uint8_t ascii[0x80] = {
        [' '] = SPACE,          ['\t'] = SPACE,         ['\n'] = SPACE,
        ['\r'] = SPACE,         ['-'] = HYPHEN,         ['\''] = APOSTROPHE,
        ['0' ... '9'] = LETTER, ['A' ... 'Z'] = LETTER, ['a' ... 'z'] = LETTER,
    };
    return *at < 0x80 ? (character){(char_class)ascii[*at], 1} : read_unicode(at);
}

#ifdef __SSE2__
/* Adding an offset moves a range of bytes to the bottom of the signed ones. */
KL_INLINE unsigned alphanumeric_bits(__m128i bytes) {
    __m128i lower = _mm_or_si128(bytes, _mm_set1_epi8(0x20));
    __m128i letters =
        _mm_cmplt_epi8(_mm_add_epi8(lower, _mm_set1_epi8(128 - 'a')), _mm_set1_epi8(-128 + 26));
    __m128i digits =
        _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(128 - '0')), _mm_set1_epi8(-128 + 10));
    return (unsigned)_mm_movemask_epi8(_mm_or_si128(letters, digits));
}
#endif

KL_INLINE cursor skip_alphanumeric(cursor at) {
#ifdef __SSE2__
    for (;; at += 16) {
        int run = __builtin_ctz(~alphanumeric_bits(_mm_loadu_si128((const __m128i *)at)));
        if (run < 16)
            return at + run;
    }
#else
    while (is_alphanumeric(*at))
        at++;
    return at;
#endif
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

/* What makes a letter "C++" or "C#". */
KL_INLINE cursor skip_sharps(cursor start, cursor at) {
    if (at - start == 1 && !is_digit(*start) && (*at == '#' || (*at == '+' && at[1] == '+')))
        return at + (*at == '#' ? 1 : 2);
    return at;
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

/* Writes at `out`, where there is room, and returns the next place. */
KL_INLINE kl_token *put_word(kl_tokenizer *tokenizer, kl_token *out, kl_gap gap, cursor start,
                             cursor end) {
    klynge_text word = {(const char *)start, (size_t)(end - start)};
    if (word.length > KL_LONGEST_WORD) {
        *out = kl_token_of(KL_GAP_BREAK, 0);
        return out + 1;
    }
    uint32_t form = kl_strings_find_padded(tokenizer->forms, word);
    if (form == KL_NONE) {
        kl_new_word unknown = {word.bytes, (uint32_t)word.length,
                               (uint32_t)(out - tokenizer->tokens.items)};
        tokenizer->failed |= !KL_PUSH(&tokenizer->new_words, unknown);
        form = 0;
    }
    *out = kl_token_of(gap, form);
    return out + 1;
}

/* Moves `*place` over a run of unspaced text, whose words ubrk_next() then gives. */
static bool segment_unspaced(kl_tokenizer *tokenizer, cursor *place) {
    enum { LONGEST_RUN = 4096 }; /* keeps the dictionary's work linear */
    cursor start = *place;
    cursor end = start;
    for (character next;
         end - start < LONGEST_RUN && (next = read_character(end)).kind == UNSPACED;)
        end += next.length;
    *place = end;

    UErrorCode status = U_ZERO_ERROR;
    if (!tokenizer->segmenter)
        tokenizer->segmenter = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    UText run = UTEXT_INITIALIZER;
    utext_openUTF8(&run, (const char *)start, end - start, &status);
    if (U_SUCCESS(status))
        ubrk_setUText(tokenizer->segmenter, &run, &status); /* which makes its own copy of `run` */
    utext_close(&run);
    tokenizer->failed |= U_FAILURE(status);
    return U_SUCCESS(status);
}

static kl_token *put_unspaced(kl_tokenizer *tokenizer, kl_token *out, kl_gap gap, cursor *place) {
    cursor start = *place;
    if (!segment_unspaced(tokenizer, place))
        return out;
    for (int32_t from = 0, to = 0; (to = ubrk_next(tokenizer->segmenter)) != UBRK_DONE; from = to)
        out = put_word(tokenizer, out, from ? KL_GAP_NONE : gap, start + from, start + to);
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
        if (at == word && read_unicode(at).kind == UNSPACED) {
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
    cursor start = (cursor)text.bytes;
    out = (field & KL_URL_FIELD ? put_url : put_text)(tokenizer, out, start, start + text.length);
    tokenizer->tokens.count = (size_t)(out - tokenizer->tokens.items);
}

/* ---- Words for an index ---- */

static cursor finish_plain_word(cursor start, cursor at) {
    for (;;) {
        character next = read_character(at);
        bool joining = next.kind == APOSTROPHE || next.kind == INVISIBLE;
        if ((joining ? read_character(at + next.length) : next).kind != LETTER)
            return skip_sharps(start, at);
        at = skip_alphanumeric(at + next.length);
    }
}

KL_INLINE void add_span(kl_tokenizer *tokenizer, cursor text, cursor start, cursor end) {
    klynge_span span = {(uint32_t)(start - text), (uint32_t)(end - text)};
    tokenizer->failed |= !KL_PUSH(&tokenizer->words, span);
}

static cursor add_unspaced(kl_tokenizer *tokenizer, cursor text, cursor start) {
    cursor end = start;
    if (segment_unspaced(tokenizer, &end))
        for (int32_t from = 0, to = 0; (to = ubrk_next(tokenizer->segmenter)) != UBRK_DONE;
             from = to)
            add_span(tokenizer, text, start + from, start + to);
    return end;
}

/* Takes the word or other character at `at`, and returns the next place. */
static cursor add_any_word(kl_tokenizer *tokenizer, cursor text, cursor at) {
    character first = read_character(at);
    if (first.kind < LETTER)
        return at + first.length;
    if (first.kind == UNSPACED)
        return add_unspaced(tokenizer, text, at);
    cursor end = finish_plain_word(at, skip_alphanumeric(at));
    add_span(tokenizer, text, at, end);
    return end;
}

enum { STRIDE = 64 };

/* A bit for each of STRIDE bytes: for letters and digits, and for what else can be in a word. */
KL_INLINE void classify(cursor at, uint64_t *plain, uint64_t *unusual) {
    *plain = *unusual = 0;
#ifdef __SSE2__
    for (int i = 0; i < STRIDE; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(at + i));
        __m128i signs =
            _mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8('+' ^ '#')), _mm_set1_epi8('+'));
        signs = _mm_or_si128(signs, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\'')));
        *plain |= (uint64_t)alphanumeric_bits(bytes) << i;
        *unusual |= (uint64_t)(unsigned)_mm_movemask_epi8(_mm_or_si128(signs, bytes)) << i;
    }
#else
    for (int i = 0; i < STRIDE; i++) {
        *plain |= (uint64_t)is_alphanumeric(at[i]) << i;
        *unusual |= (uint64_t)(at[i] >= 0x80 || at[i] == '+' || at[i] == '#' || at[i] == '\'') << i;
    }
#endif
}

/* Takes the ASCII words that end before anything unusual, and returns the place of the rest. */
KL_INLINE cursor add_plain_words(kl_tokenizer *tokenizer, cursor text, cursor at, cursor end) {
    for (uint32_t taken = 1;
         taken && end - at >= STRIDE && KL_RESERVE(&tokenizer->words, STRIDE / 2); at += taken) {
        uint64_t plain = 0;
        uint64_t unusual = 0;
        classify(at, &plain, &unusual);
        uint64_t gaps = ~plain & (unusual - 1) & ~unusual;
        taken = gaps ? STRIDE - (uint32_t)__builtin_clzll(gaps) : 0;
        uint64_t starts = plain & ~(plain << 1);
        uint32_t offset = (uint32_t)(at - text);
        klynge_span *out = tokenizer->words.items + tokenizer->words.count;
        for (uint64_t ends = gaps & plain << 1; ends; ends &= ends - 1, starts &= starts - 1)
            *out++ = (klynge_span){offset + (uint32_t)__builtin_ctzll(starts),
                                   offset + (uint32_t)__builtin_ctzll(ends)};
        tokenizer->words.count = (size_t)(out - tokenizer->words.items);
    }
    return at;
}

void kl_find_words(kl_tokenizer *tokenizer, const char *text, klynge_span part) {
    cursor base = (cursor)text;
    tokenizer->words.count = 0;
    for (cursor at = base + part.start, end = base + part.end; at < end;) {
        at = *at < 0x80 ? add_plain_words(tokenizer, base, at, end) : at;
        at = at < end ? add_any_word(tokenizer, base, at) : at;
    }
}

bool kl_is_abbreviation(klynge_text word) {
    return is_abbreviation((cursor)word.bytes, (cursor)word.bytes + word.length);
}

void kl_tokenizer_free(kl_tokenizer *tokenizer) {
    free(tokenizer->words.items);
    free(tokenizer->tokens.items);
    free(tokenizer->new_words.items);
    if (tokenizer->segmenter)
        ubrk_close(tokenizer->segmenter);
}
