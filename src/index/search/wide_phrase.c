#include "index/search/wide_phrase.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,popcnt")))

enum { LANES = 8, DOCUMENT_SHIFT = 26, SLACK = 2 * KL_OCCURRENCE_PADDING };
_Static_assert(KL_PHRASE_BATCH <= 1 << (32 - DOCUMENT_SHIFT),
               "a document's number and an offset in it share a lane");

/* ---- Lanes ---- */

typedef uint32_t lanes __attribute__((vector_size(32), aligned(1), may_alias));

/* For each mask of eight bits, the numbers of those that are set, a byte each. */
#define BIT(m, n) ((uint64_t)((m) >> (n)&1) * (n) << 8 * __builtin_popcount((m) % (1 << (n))))
#define BITS(m) (BIT(m, 1) | BIT(m, 2) | BIT(m, 3) | BIT(m, 4) | BIT(m, 5) | BIT(m, 6) | BIT(m, 7))
#define FOUR(m) BITS(m), BITS((m) + 1), BITS((m) + 2), BITS((m) + 3)
#define SIXTEEN(m) FOUR(m), FOUR((m) + 4), FOUR((m) + 8), FOUR((m) + 12)
#define QUARTER(m) SIXTEEN(m), SIXTEEN((m) + 16), SIXTEEN((m) + 32), SIXTEEN((m) + 48)
static const uint64_t set_bits[] = {QUARTER(0), QUARTER(64), QUARTER(128), QUARTER(192)};

WIDE KL_INLINE uint32_t mask_of(lanes truths) {
    return (uint32_t)_mm256_movemask_ps((__m256)truths);
}

WIDE KL_INLINE lanes pick(lanes values, lanes places) {
    return (lanes)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)places);
}

WIDE KL_INLINE lanes pick_bytes(__m256i halves, lanes places) {
    return (lanes)_mm256_shuffle_epi8(halves, (__m256i)places);
}

WIDE KL_INLINE lanes compress(lanes values, uint32_t mask) {
    return pick(values, (lanes)_mm256_cvtepu8_epi32(_mm_loadu_si64(&set_bits[mask])));
}

WIDE KL_INLINE lanes running_sums(lanes values) {
    values += (lanes)_mm256_slli_si256((__m256i)values, 4);
    values += (lanes)_mm256_slli_si256((__m256i)values, 8);
    return values + (pick(values, (lanes){0} + 3) & (lanes){0, 0, 0, 0, ~0U, ~0U, ~0U, ~0U});
}

/* ---- Decoding ---- */

/* Each array has room for as many items as any word's lists have bytes, and SLACK more. */
typedef struct {
    uint8_t *joined;
    uint32_t *heads;          /* the first four bytes of each varint */
    uint32_t *starts, *nexts; /* of the word at hand, adding up through all the documents */
    size_t count;
    uint32_t *placed;  /* its starts with their documents */
    uint32_t *awaited; /* where the phrase's next word must start */
    size_t awaited_count;
    bool too_far; /* an offset needs the document's bits */
} counter;

WIDE KL_INLINE size_t join_lists(const kl_bytes *lists, uint32_t count, uint8_t *joined) {
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *list = lists[i].at;
        size_t length = (size_t)(lists[i].end - list);
        for (size_t at = 0; at < length; at += KL_OCCURRENCE_PADDING) {
            *(lanes *)(joined + size + at) = *(const lanes *)(list + at);
            *(lanes *)(joined + size + at + 32) = *(const lanes *)(list + at + 32);
        }
        size += length;
    }
    memset(joined + size, 0, KL_OCCURRENCE_PADDING);
    return size;
}

/* Returns the number of varints. Zeros follow them. */
WIDE KL_INLINE size_t find_heads(const uint8_t *bytes, size_t size, uint32_t *heads) {
    const lanes spread = (lanes){0, 1, 2, 3, 4, 5, 6, 7} * 0x01010101;
    size_t count = 0;
    size_t at = 0;
    for (uint64_t firsts = 1; at < size;) {
        firsts |=
            (uint64_t) ~(uint32_t)_mm256_movemask_epi8((__m256i) * (const lanes *)(bytes + at))
            << 1;
#pragma GCC unroll 4
        for (int part = 0; part < 4; part++, at += LANES, firsts >>= LANES) {
            uint8_t mask = (uint8_t)firsts;
            lanes places = pick_bytes(_mm256_set1_epi64x((int64_t)set_bits[mask]), spread);
            __m256i text = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(bytes + at)));
            *(lanes *)(heads + count) = pick_bytes(text, places + 0x03020100);
            count += (size_t)__builtin_popcount(mask);
        }
    }
    count -= KL_MIN(count, at - size);
    *(lanes *)(heads + count) = (lanes){0};
    return count;
}

/* A varint of more than four bytes gets a value that is too far. */
WIDE KL_INLINE lanes values_of(lanes heads) {
    lanes ends = ~heads & 0x80808080;
    lanes sevens = (heads | (lanes)(ends == 0)) & (ends ^ (ends - 1)) & 0x7F7F7F7F;
    __m256i pairs = _mm256_maddubs_epi16(_mm256_set1_epi16((int16_t)0x8001), (__m256i)sevens);
    return (lanes)_mm256_madd_epi16(pairs, _mm256_set1_epi32(0x40000001));
}

WIDE KL_INLINE void decode(counter *self, size_t varints, uint32_t term_length) {
    const uint32_t *heads = self->heads;
    uint32_t *starts = self->starts;
    uint32_t *nexts = self->nexts;
    size_t count = 0;
    size_t at = 0;
    for (lanes last = {0}; at < varints;) {
        lanes codes = values_of(*(const lanes *)(heads + at));
        lanes gaps = codes & KL_SPELLED_OUT;
        lanes sums = running_sums(codes >> KL_GAP_BITS);
        *(lanes *)(starts + count) = last + sums;
        *(lanes *)(nexts + count) = last + sums + term_length + gaps;
        uint32_t spelled_out = mask_of((lanes)(gaps == KL_SPELLED_OUT));
        if (__builtin_expect(!spelled_out, true)) {
            last += pick(sums, (lanes){0} + (LANES - 1));
            count += LANES;
            at += LANES;
            continue;
        }
        uint32_t lane = (uint32_t)__builtin_ctz(spelled_out);
        last += pick(sums, (lanes){0} + lane);
        nexts[count + lane] = last[0] + values_of((lanes){0} + heads[at + lane + 2])[0];
        count += lane + 1;
        at += lane + 3;
    }
    self->count = count - KL_MIN(count, at - varints);
}

/* Makes each of `offsets` count from its own document, whose number goes in the top bits. */
WIDE KL_INLINE void place(counter *self, const uint32_t *offsets, const uint32_t *counts,
                          uint32_t documents, uint32_t *out) {
    const uint32_t *starts = self->starts;
    const uint32_t *nexts = self->nexts;
    size_t total = self->count;
    size_t at = 0;
    uint32_t furthest = 0;
    for (uint32_t document = 0, before = 0; document < documents && at < total; document++) {
        size_t end = KL_MIN(at + KL_MAX(counts[document], 1), total);
        uint32_t shift = (document << DOCUMENT_SHIFT) - before;
        for (; at < end; at += 2 * (size_t)LANES) {
            *(lanes *)(out + at) = *(const lanes *)(offsets + at) + shift;
            *(lanes *)(out + at + LANES) = *(const lanes *)(offsets + at + LANES) + shift;
        }
        at = end;
        furthest |= nexts[end - 1] - before + 2;
        before = starts[end - 1];
    }
    self->count = at;
    self->too_far |= furthest >> DOCUMENT_SHIFT != 0;
}

/* ---- Following the phrase ---- */

/* Returns how many of the placed words were awaited, and leaves their `results` in `kept`. */
WIDE KL_INLINE size_t keep_awaited(const counter *self, const uint32_t *results, uint32_t *kept) {
    const uint32_t *awaited = self->awaited;
    const uint32_t *placed = self->placed;
    size_t awaited_count = self->awaited_count;
    size_t placed_count = self->count;
    size_t count = 0; /* passes `placed_count` only in a forged index, where offsets repeat */
    *(lanes *)(self->awaited + awaited_count) = ~(lanes){0};
    *(lanes *)(self->placed + placed_count) = ~(lanes){0} - 1;
    for (size_t a = 0, p = 0; a < awaited_count && p < placed_count && count < placed_count;) {
        lanes offered = *(const lanes *)(placed + p);
        lanes equal = {0};
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++)
            equal |= (lanes)(offered == awaited[a + i]);
        uint32_t found = mask_of(equal);
        bool is_behind = awaited[a + LANES - 1] < placed[p + LANES - 1];
        *(lanes *)(kept + count) = compress(*(const lanes *)(results + p), found);
        count += (size_t)__builtin_popcount(found);
        a += (size_t)is_behind * LANES;
        p += (size_t)!is_behind * LANES;
    }
    return KL_MIN(count, placed_count);
}

WIDE KL_INLINE void add_word(counter *self, const kl_phrase_batch *batch, size_t number) {
    const kl_batched_word *word = &batch->words[number];
    size_t size = join_lists(word->lists, batch->count, self->joined);
    decode(self, find_heads(self->joined, size, self->heads), word->term_length);
    if (!number) {
        place(self, self->nexts, word->counts, batch->count, self->awaited);
        self->awaited_count = self->count;
        return;
    }
    bool is_last = number + 1 == batch->word_count; /* and only its documents matter */
    place(self, self->starts, word->counts, batch->count, self->placed);
    if (!is_last)
        place(self, self->nexts, word->counts, batch->count, self->heads);
    uint32_t *kept = self->starts;
    self->awaited_count = keep_awaited(self, is_last ? self->placed : self->heads, kept);
    self->starts = self->awaited;
    self->awaited = kept;
}

WIDE bool kl_count_phrases_wide(kl_arena *arena, kl_phrase_batch *batch) {
    kl_mark mark = kl_arena_mark(arena);
    size_t room = batch->size + SLACK;
    counter self = {.joined = KL_NEW(arena, uint8_t, room),
                    .heads = KL_NEW(arena, uint32_t, room),
                    .starts = KL_NEW(arena, uint32_t, room),
                    .nexts = KL_NEW(arena, uint32_t, room),
                    .placed = KL_NEW(arena, uint32_t, room),
                    .awaited = KL_NEW(arena, uint32_t, room)};
    for (size_t i = 0; !arena->failed && i < batch->word_count && (!i || self.awaited_count); i++)
        add_word(&self, batch, i);
    memset(batch->phrases, 0, sizeof batch->phrases);
    for (size_t i = 0; i < self.awaited_count; i++)
        batch->phrases[self.awaited[i] >> DOCUMENT_SHIFT]++;
    kl_arena_release(arena, mark);
    return !self.too_far;
}
#endif
