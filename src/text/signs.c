#include "text/signs.h"

#include "text/attached.h"
#include "text/ends.h"
#include "text/listing.h"
#include "text/script.h"

enum { SHORTEST_ENDING = 3, LONGEST_ENDING = 4, SHORTEST_ROOT = 3, LONGEST_ACRONYM = 3 };

static kl_language_set by_ending(klynge_text word) {
    int most = KL_MIN(LONGEST_ENDING, kl_count_characters(word) - SHORTEST_ROOT);
    kl_language_set signs = 0;
    for (int length = most; !signs && length >= SHORTEST_ENDING; length--)
        signs = kl_look_up(KL_ENDING, kl_after(word, kl_start_of_last(word, length))).sign_of;
    return signs;
}

/* The languages that have all of the word's telling letters; none if it has no such letter. */
static kl_language_set by_letters(klynge_text word) {
    kl_language_set signs = KL_ALL_LANGUAGES;
    for (size_t start = 0, end = 0; end < word.length; start = end) {
        if (kl_next_character(word, &end) < 0x80)
            continue;
        kl_language_set own =
            kl_look_up(KL_LETTER, (klynge_text){word.bytes + start, end - start}).sign_of;
        signs &= own ? own : KL_ALL_LANGUAGES;
    }
    return signs == KL_ALL_LANGUAGES ? 0 : signs;
}

static kl_language_set by_elision(klynge_text word) {
    return kl_look_up(KL_WHOLE_WORD, (klynge_text){word.bytes, kl_apostrophe_end(word)}).sign_of;
}

/* Any text can have "EU", "DOS" and "Los Angeles". */
static kl_language_set by_listing(klynge_text written, klynge_text word, kl_listing listing) {
    kl_case style = kl_case_of(written);
    if (style == KL_SMALL || listing.stop_in & kl_only(KL_ENGLISH))
        return listing.sign_of;
    if (style == KL_CAPITALS && word.length <= LONGEST_ACRONYM)
        return 0;
    return listing.sign_of | kl_look_up(KL_NAME, word).sign_of;
}

/* A capital may be that of a name, such as "Dvořák", or else of a German noun. */
static kl_language_set by_spelling(klynge_text written, klynge_text word) {
    if (kl_apostrophe_end(word))
        return by_elision(word);
    if (kl_case_of(written) == KL_CAPITALISED)
        return by_ending(word) == kl_only(KL_GERMAN) ? kl_only(KL_GERMAN) : 0;
    kl_language_set signs = by_ending(word);
    return signs ? signs : by_letters(word);
}

static kl_language_set latin_signs(klynge_text written, klynge_text word, kl_listing listing) {
    kl_language_set signs =
        listing.sign_of ? by_listing(written, word, listing) : by_spelling(written, word);
    if (!signs || listing.stop_in & kl_only(KL_ENGLISH) ||
        (listing.stop_in && word.length > 1 && kl_case_of(written) == KL_SMALL))
        return signs;
    return signs | KL_MAX(kl_listing_key(KL_WHOLE_WORD, word) >> KL_TAG_SHIFT, 1) << KL_TAG_SHIFT;
}

kl_language_set kl_signs(klynge_text written, kl_word *folded) {
    kl_drop_optional_marks(folded);
    klynge_text word = kl_word_text(folded);
    kl_script script = kl_script_of(word);
    kl_language_set family = kl_written_in(script);
    if (script != KL_LATIN && !(family & (family - 1)))
        return word.length > strlen("π") ? family : 0; /* a lone letter may be a formula's */
    kl_listing listing = kl_look_up(KL_WHOLE_WORD, word);
    if (script == KL_LATIN)
        return latin_signs(written, word, listing);
    kl_language_set signs = listing.sign_of ? listing.sign_of : by_ending(word);
    signs = signs ? signs : by_letters(word);
    return signs & family ? signs & family : family;
}

kl_language_set kl_first_signs(klynge_text folded) {
    return (kl_look_up(KL_WHOLE_WORD, folded).stop_in & KL_FIRST_LANGUAGES) |
           (kl_elided_length(folded, kl_only(KL_FRENCH)) ? kl_only(KL_FRENCH) : 0);
}
