#include "text/attached.h"

#include <unicode/uchar.h>

#include "text/ends.h"
#include "text/korean.h"
#include "text/listing.h"

size_t kl_apostrophe_end(klynge_text word) {
    for (size_t at = 0; at + 1 < word.length; at++) {
        if (word.bytes[at] == '\'')
            return at + 1;
        if (kl_word_begins(kl_after(word, at), "’"))
            return at + strlen("’") < word.length ? at + strlen("’") : 0;
    }
    return 0;
}

size_t kl_elided_length(klynge_text word, kl_language_set languages) {
    size_t length = kl_apostrophe_end(word);
    return length && kl_is_stop_word((klynge_text){word.bytes, length}, languages) ? length : 0;
}

/* "wa" and "fa" join sentences; "bi", "ka" and "li" are prepositions. */
#define WA "\u0648"
#define FA "\u0641"
#define BI "\u0628"
#define KA "\u0643"
#define LI "\u0644"
#define AL "\u0627\u0644"

size_t kl_arabic_article_length(klynge_text word) {
    /* The longer the prefix, the more words begin so by chance: "walid", "balun". */
    static const struct {
        const char *text;
        int fewest_letters_after;
    } articles[] = {{AL, 2},    {LI LI, 2}, {WA AL, 3},    {BI AL, 3},
                    {FA AL, 3}, {KA AL, 3}, {WA BI AL, 2}, {WA LI LI, 2}};
    for (size_t i = 0; i < KL_COUNT(articles); i++) {
        size_t length = strlen(articles[i].text);
        if (kl_word_begins(word, articles[i].text) &&
            kl_count_characters(kl_after(word, length)) >= articles[i].fewest_letters_after)
            return length;
    }
    return 0;
}

static bool is_listed(klynge_text word, int language) {
    kl_listing listing = kl_look_up(KL_WHOLE_WORD, word);
    return (listing.stop_in | listing.weak_in) & kl_only(language);
}

/* Many words begin with the letter of "and", so it goes only before an article or a listed word. */
static klynge_text without_arabic_prefixes(klynge_text word) {
    if (is_listed(word, KL_ARABIC))
        return word;
    bool joined = kl_word_begins(word, WA) || kl_word_begins(word, FA);
    if (joined && is_listed(kl_after(word, strlen(WA)), KL_ARABIC))
        return kl_after(word, strlen(WA));
    return kl_after(word, kl_arabic_article_length(word));
}

static klynge_text without_korean_particles(klynge_text word) {
    for (size_t length = 1; length && !is_listed(word, KL_KOREAN); word.length -= length)
        length = kl_korean_particle_length(word, false);
    return word;
}

/* Before a capital, "t-", "n-" and "h" are written without a hyphen: "tUisce", "hÉireann". */
static bool has_irish_prefix(klynge_text written) {
    UChar32 first = kl_take_character(&written);
    return (first == 't' || first == 'n' || first == 'h') && written.length &&
           u_isupper(kl_take_character(&written));
}

klynge_text kl_without_attached(klynge_text word, klynge_text written, int language) {
    const char *apostrophe = memchr(word.bytes, '\'', word.length);
    if (apostrophe && language == KL_TURKISH)
        return (klynge_text){word.bytes, (size_t)(apostrophe - word.bytes)};
    if (apostrophe)
        return kl_after(word, kl_elided_length(word, kl_only(language)));
    if (language == KL_IRISH && has_irish_prefix(written))
        return kl_after(word, 1);
    if (language == KL_ARABIC)
        return without_arabic_prefixes(word);
    return language == KL_KOREAN ? without_korean_particles(word) : word;
}
