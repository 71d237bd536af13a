#include "text/kind.h"

#include <unicode/uchar.h>

#include "text/endings.h"
#include "text/ends.h"
#include "text/listing.h"

static kl_kind kind_by_shape(klynge_text word) {
    if (memchr(word.bytes, '@', word.length) || memchr(word.bytes, ':', word.length) ||
        kl_word_begins(word, "www."))
        return KL_ADDRESS;
    if (kl_word_ends(word, ".com") || kl_word_ends(word, ".org"))
        return KL_WEAK;
    int32_t characters = 0;
    int32_t letters = 0;
    for (int32_t at = 0; at < (int32_t)word.length && letters < 2; characters++) {
        UChar32 code = 0;
        U8_NEXT(word.bytes, at, (int32_t)word.length, code);
        letters += code < 0x80 ? code >= 'a' && code <= 'z' : !u_isdigit(code);
    }
    if (!letters)
        return KL_NUMBER;
    enum { LONGEST_LETTER = 2 }; /* bytes in the alphabets; a wider character may be a whole word */
    return characters > 1 ? KL_WORD : word.length <= LONGEST_LETTER ? KL_WEAK : KL_CHARACTER;
}

static kl_kind kind_by_lists(klynge_text word, klynge_text written, kl_language_set lists) {
    kl_listing listing = kl_look_up(KL_WHOLE_WORD, word);
    if (listing.stop_in & lists) {
        bool acronym = kl_text_equal(written, kl_text_of("US"));
        return acronym ? KL_WEAK : KL_STOP;
    }
    /* English titles and the web's furniture turn up in every language. */
    bool english = (listing.stop_in | listing.weak_in) & kl_only(KL_ENGLISH);
    return english || listing.weak_in & lists ? KL_WEAK : kind_by_shape(word);
}

/* ICU's dictionary cuts inflections into short pieces of hiragana, and one kanji before hiragana is
 * a verb or an adjective, unless it has the ending of a noun: "祭り". */
static kl_kind japanese_kind(klynge_text word, kl_kind kind) {
    enum { LONGEST_PIECE = 2 };
    klynge_text root = {word.bytes, kl_japanese_root_length(word)};
    if (root.length < word.length) {
        bool noun = kl_word_ends(word, "り") || kl_word_ends(word, "み");
        return kl_count_characters(root) == 1 && !noun ? KL_WEAK : kind;
    }
    bool piece = kl_count_characters(word) <= LONGEST_PIECE;
    return piece && kl_is_hiragana(kl_drop_last_character(&root)) ? KL_STOP : kind;
}

/* A syllable is often a whole noun. A verb is known by its ending. */
static kl_kind korean_kind(klynge_text word) {
    for (int count = KL_MIN(3, kl_count_characters(word) - 1); count > 0; count--)
        if (kl_look_up(KL_ENDING, kl_after(word, kl_start_of_last(word, count))).weak_in &
            kl_only(KL_KOREAN))
            return KL_WEAK;
    return KL_WORD;
}

kl_kind kl_kind_of(klynge_text word, klynge_text written, int language) {
    kl_kind kind = kind_by_lists(word, written, kl_only(language));
    if (kind != KL_WORD && kind != KL_CHARACTER)
        return kind;
    if (language == KL_JAPANESE)
        return japanese_kind(word, kind);
    return language == KL_KOREAN ? korean_kind(word) : kind;
}

kl_kind kl_first_kind_of(klynge_text word, klynge_text written, int language) {
    kl_language_set lists = kl_only(language) | kl_only(KL_CHINESE) |
                            (language == KL_CHINESE ? kl_only(KL_ENGLISH) : 0);
    return kind_by_lists(word, written, lists & KL_FIRST_LANGUAGES);
}
