#include "text/unspaced.h"

#include <unicode/ubrk.h>

#include "text/characters.h"

static void cut_by_icu(kl_segmenter *segmenter, const UChar *run, uint32_t length, kl_cuts *cuts) {
    UErrorCode status = U_ZERO_ERROR;
    if (!segmenter->icu)
        segmenter->icu = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    if (U_SUCCESS(status))
        ubrk_setText(segmenter->icu, run, (int32_t)length, &status);
    uint16_t bytes = 0;
    for (int32_t at = 0, end = 0;
         U_SUCCESS(status) && (end = ubrk_next(segmenter->icu)) != UBRK_DONE;) {
        for (; at < KL_MIN(end, (int32_t)length); at++)
            bytes += U16_IS_SURROGATE(run[at]) ? U8_MAX_LENGTH / 2 : KL_LETTER_BYTES;
        cuts->ends[cuts->count++] = bytes;
    }
}

static bool is_open(kl_trie **trie, const char *name) {
    if (!*trie)
        *trie = kl_trie_open(name);
    return *trie;
}

void kl_cut_unspaced(kl_segmenter *segmenter, cursor *place, kl_cuts *cuts) {
    UChar run[2 * KL_MOST_RUN_LETTERS];
    uint32_t length = 0;
    uint32_t cjk = 0;
    uint32_t thai = 0;
    cursor at = *place;
    while (at - *place < KL_LONGEST_RUN) {
        int size = 0;
        UChar32 code = 0;
        U8_NEXT(at, size, U8_MAX_LENGTH, code);
        if (kl_is_plain_cjk((uint32_t)code))
            cjk++;
        else if (kl_is_thai((uint32_t)code))
            thai += length || !kl_is_thai_mark((uint32_t)code);
        else if (read_character(at).kind != UNSPACED)
            break;
        U16_APPEND_UNSAFE(run, length, code);
        at += size;
    }
    *place = at;
    cuts->count = 0;
    if (cjk != length && thai != length)
        cut_by_icu(segmenter, run, length, cuts);
    else if (cjk && is_open(&segmenter->cjk, "cjdict"))
        kl_cut_cjk(segmenter->cjk, run, length, cuts);
    else if (thai && is_open(&segmenter->thai, "thaidict"))
        kl_cut_thai(segmenter->thai, run, length, cuts);
}

void kl_segmenter_free(kl_segmenter *segmenter) {
    kl_trie_close(segmenter->cjk);
    kl_trie_close(segmenter->thai);
    if (segmenter->icu)
        ubrk_close(segmenter->icu);
}
