#include "text/stem.h"

#include <libstemmer.h>
#include <strings.h>
#include <unicode/uchar.h>

size_t kl_elision_length(klynge_text word) {
    static const char *const pronouns[] = {"l", "d", "j",  "m",     "n",      "s",
                                           "t", "c", "qu", "jusqu", "lorsqu", "puisqu"};
    size_t length = 0;
    while (length < word.length && word.bytes[length] != '\'' && word.bytes[length] != "’"[0])
        length++;
    size_t whole = length + (length < word.length && word.bytes[length] == '\'' ? 1 : strlen("’"));
    for (size_t i = 0; whole < word.length && i < KL_COUNT(pronouns); i++)
        if (strlen(pronouns[i]) == length && !strncasecmp(word.bytes, pronouns[i], length))
            return whole;
    return 0;
}

/* Takes off what an apostrophe attaches: "l'eau" in French, "Ankara'da" in Turkish. */
static void strip_attached(kl_word *word, int language) {
    if (language == KL_FRENCH) {
        size_t elided = kl_elision_length(kl_word_text(word));
        word->length -= elided;
        memmove(word->bytes, word->bytes + elided, word->length);
    }
    const char *suffix = language == KL_TURKISH ? memchr(word->bytes, '\'', word->length) : NULL;
    if (suffix)
        word->length = (size_t)(suffix - word->bytes);
}

static kl_kind kind_by_shape(klynge_text word) {
    if (memchr(word.bytes, '@', word.length) || memchr(word.bytes, ':', word.length) ||
        (word.length > 4 && !memcmp(word.bytes, "www.", 4)))
        return KL_ADDRESS;
    klynge_text ending = {word.bytes + word.length - KL_MIN(word.length, 4),
                          KL_MIN(word.length, 4)};
    if (kl_text_equal(ending, kl_text_of(".com")) || kl_text_equal(ending, kl_text_of(".org")))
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

static kl_kind kind_of(const kl_stem_rules *rules, klynge_text written, klynge_text folded) {
    /* No other language can mistake a Chinese word, and Latin words in Chinese are mostly English.
     */
    kl_language_set lists = kl_only(rules->language) | kl_only(KL_CHINESE) |
                            (rules->language == KL_CHINESE ? kl_only(KL_ENGLISH) : 0);
    kl_listing listing = kl_look_up(KL_WHOLE_WORD, folded);
    if (listing.stop_in & lists) {
        bool acronym = kl_text_equal(written, kl_text_of("US"));
        return acronym ? KL_WEAK : KL_STOP;
    }
    /* English titles and the web's furniture turn up in every language. */
    bool english = (listing.stop_in | listing.weak_in) & kl_only(KL_ENGLISH);
    return english || listing.weak_in & lists ? KL_WEAK : kind_by_shape(folded);
}

/* Turkish text often loses the difference between "ı" and "i", in capitals and in addresses. */
static void put_dotted(kl_buffer *out, klynge_text stem) {
    for (size_t i = 0; i < stem.length; i++) {
        bool dotless = i + 1 < stem.length && !memcmp(stem.bytes + i, "ı", 2);
        kl_put(out, dotless ? "i" : stem.bytes + i, 1);
        i += dotless;
    }
}

static void put_snowball(kl_buffer *out, kl_stem_rules *rules, const kl_word *word) {
    if (!rules->snowball)
        rules->snowball = sb_stemmer_new(kl_languages[rules->language].snowball, "UTF_8");
    const sb_symbol *stemmed =
        rules->snowball
            ? sb_stemmer_stem(rules->snowball, (const sb_symbol *)word->bytes, (int)word->length)
            : NULL;
    if (!stemmed) {
        out->failed = true;
        return;
    }
    klynge_text stem = {(const char *)stemmed, (size_t)sb_stemmer_length(rules->snowball)};
    if (rules->language == KL_TURKISH)
        put_dotted(out, stem);
    else
        kl_put(out, stem.bytes, stem.length);
}

static void put_stem(kl_buffer *out, kl_stem_rules *rules, const kl_word *word) {
    kl_stemming stemming = rules->stemming;
    if (rules->language == KL_ENGLISH &&
        (stemming.stemmer == KL_WORDNET || stemming.wordnet_synonyms)) {
        kl_word base = *word;
        kl_wordnet_morph(rules->wordnet, &base);
        uint32_t sense =
            stemming.wordnet_synonyms ? kl_wordnet_sense(rules->wordnet, kl_word_text(&base)) : 0;
        if (sense) {
            kl_put_format(out, "#%u", sense);
            return;
        }
        if (stemming.stemmer == KL_WORDNET) {
            kl_put(out, base.bytes, base.length);
            return;
        }
    }
    if (stemming.stemmer == KL_NO_STEMMER || !kl_languages[rules->language].snowball)
        kl_put(out, word->bytes, word->length);
    else
        put_snowball(out, rules, word);
}

void kl_put_lexeme(kl_buffer *out, kl_stem_rules *rules, klynge_text written) {
    kl_word word;
    kl_fold(written, rules->language, &word);
    strip_attached(&word, rules->language);
    char kind = (char)kind_of(rules, written, kl_word_text(&word));
    kl_put(out, &kind, 1);
    if (kind == KL_WORD || kind == KL_WEAK)
        put_stem(out, rules, &word);
    else
        kl_put(out, word.bytes, word.length);
}

void kl_put_stem(kl_buffer *out, kl_stem_rules *rules, kl_word *folded) {
    strip_attached(folded, rules->language);
    put_stem(out, rules, folded);
}

void kl_stem_rules_free(kl_stem_rules *rules) {
    sb_stemmer_delete(rules->snowball);
}
