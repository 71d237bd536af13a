/* Words as an index takes them: by their places, and cut at all punctuation but apostrophes. */
#include "text/characters.h"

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
    kl_cuts cuts;
    kl_cut_unspaced(&tokenizer->segmenter, &end, &cuts);
    tokenizer->failed |= !cuts.count;
    for (uint32_t i = 0, from = 0; i < cuts.count; from = cuts.ends[i++])
        add_span(tokenizer, text, start + from, start + cuts.ends[i]);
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
