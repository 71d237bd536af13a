#include "text/edges.h"

#include "text/attached.h"
#include "text/ends.h"
#include "text/fold.h"
#include "text/korean.h"
#include "text/listing.h"

enum { LONGEST_ELISION = 12, FIRST_JAMO = 0x1100, LAST_JAMO = 0x11FF };

/* Between two capitals it is part of a name: "L'Oréal". */
static size_t elision_length(klynge_text label) {
    klynge_text start = {label.bytes, KL_MIN(strcspn(label.bytes, " "), LONGEST_ELISION)};
    start.length = kl_apostrophe_end(start);
    if (!start.length ||
        (kl_case_of(label) != KL_SMALL && kl_case_of(kl_after(label, start.length)) != KL_SMALL))
        return 0;
    kl_word elided;
    kl_fold(start, KL_ENGLISH, &elided);
    return kl_is_stop_word(kl_word_text(&elided), KL_ALL_LANGUAGES) ? start.length : 0;
}

/* The article stays, for an adjective after the noun agrees with it; "lil" becomes "al". */
static size_t arabic_prefix_length(char *label) {
    enum { ARTICLE = 4, FEWEST_LETTERS_AFTER = 4 };
    klynge_text word = {label, strcspn(label, " ")};
    size_t length = kl_arabic_article_length(word);
    /* Names begin like "kal" and "fal": California, Valencia. */
    if (!length || kl_word_begins(word, "\u0643") || kl_word_begins(word, "\u0641") ||
        kl_count_characters(kl_after(word, length)) < FEWEST_LETTERS_AFTER)
        return 0;
    memcpy(label + length - ARTICLE, "\u0627\u0644", ARTICLE);
    return length - ARTICLE;
}

static klynge_text last_word(klynge_text label) {
    const char *space = memrchr(label.bytes, ' ', label.length);
    return space ? kl_after(label, (size_t)(space + 1 - label.bytes)) : label;
}

/* Hangul may be written in its letters, as macOS does, while the particles are known by syllable.
 */
static size_t decomposed_particle_length(klynge_text word) {
    klynge_text end = kl_after(word, kl_start_of_last(word, KL_LONGEST_WORD / U8_MAX_LENGTH));
    kl_word composed;
    kl_fold(end, KL_KOREAN, &composed);
    size_t noun = composed.length - kl_korean_particle_length(kl_word_text(&composed), true);
    klynge_text kept = end;
    for (; composed.length > noun; kl_fold(kept, KL_KOREAN, &composed))
        kl_drop_last_character(&kept);
    return end.length - kept.length;
}

static size_t suffix_length(klynge_text word, int main_language) {
    if (kl_word_ends(word, "'s") || kl_word_ends(word, "’s"))
        return word.length - kl_start_of_last(word, 2);
    size_t end = main_language == KL_TURKISH ? kl_apostrophe_end(word) : 0;
    if (end && word.bytes[end] >= 'a')
        return word.length - kl_start_of_last((klynge_text){word.bytes, end}, 1);
    if (!word.length || U8_IS_SINGLE(word.bytes[word.length - 1]))
        return 0;
    klynge_text rest = word;
    UChar32 last = kl_drop_last_character(&rest);
    return last >= FIRST_JAMO && last <= LAST_JAMO ? decomposed_particle_length(word)
                                                   : kl_korean_particle_length(word, true);
}

void kl_trim_label(char *label, int main_language) {
    klynge_text kept = kl_text_of(label);
    kept =
        kl_after(kept, U8_IS_SINGLE(*label) ? elision_length(kept) : arabic_prefix_length(label));
    kept.length -= suffix_length(last_word(kept), main_language);
    memmove(label, kept.bytes, kept.length);
    label[kept.length] = '\0';
}

bool kl_reads_as_stop_word(klynge_text written, int main_language, kl_language_set present,
                           bool alone) {
    kl_word word;
    kl_fold(written, KL_ENGLISH, &word);
    kl_drop_optional_marks(&word);
    kl_listing listing = kl_look_up(KL_WHOLE_WORD, kl_word_text(&word));
    if (listing.stop_in & kl_only(main_language))
        return true;
    if (listing.sign_of & kl_only(KL_ENGLISH))
        return false;
    /* Only of English do the lists know which words it shares with the others. */
    if (kl_case_of(written) == KL_SMALL)
        return listing.stop_in & (main_language == KL_ENGLISH ? KL_ALL_LANGUAGES : present);
    return alone && listing.stop_in & present && kl_case_of(written) == KL_CAPITALISED &&
           !kl_look_up(KL_NAME, kl_word_text(&word)).sign_of;
}
