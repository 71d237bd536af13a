#include "text/stem.h"

#include <libstemmer.h>

#include "text/attached.h"
#include "text/endings.h"
#include "text/ends.h"
#include "text/kind.h"
#include "text/script.h"

/* Turkish text often loses the difference between "ı" and "i", in capitals and in addresses. */
static void put_dotted(kl_buffer *out, klynge_text stem) {
    for (size_t i = 0; i < stem.length; i++) {
        bool dotless = i + 1 < stem.length && !memcmp(stem.bytes + i, "ı", 2);
        kl_put(out, dotless ? "i" : stem.bytes + i, 1);
        i += dotless;
    }
}

static void put_snowball(kl_buffer *out, kl_stem_rules *rules, int language, const kl_word *word) {
    struct sb_stemmer **stemmer = &rules->snowball[language];
    if (!*stemmer)
        *stemmer = sb_stemmer_new(kl_languages[language].snowball, "UTF_8");
    const sb_symbol *stemmed =
        *stemmer ? sb_stemmer_stem(*stemmer, (const sb_symbol *)word->bytes, (int)word->length)
                 : NULL;
    if (!stemmed) {
        out->failed = true;
        return;
    }
    klynge_text stem = {(const char *)stemmed, (size_t)sb_stemmer_length(*stemmer)};
    if (!rules->stemming.first_rules &&
        (language == KL_SWEDISH || language == KL_CROATIAN || language == KL_ROMANIAN))
        stem.length = kl_length_without_ending(stem, language);
    if (language == KL_TURKISH)
        put_dotted(out, stem);
    else
        kl_put(out, stem.bytes, stem.length);
}

/* False if WordNet leaves the word to the stemmer. */
static bool put_wordnet(kl_buffer *out, const kl_stem_rules *rules, const kl_word *word) {
    kl_stemming stemming = rules->stemming;
    if (stemming.stemmer != KL_WORDNET && !stemming.wordnet_synonyms)
        return false;
    kl_word base = *word;
    kl_wordnet_morph(rules->wordnet, &base);
    uint32_t sense =
        stemming.wordnet_synonyms ? kl_wordnet_sense(rules->wordnet, kl_word_text(&base)) : 0;
    if (sense)
        kl_put_format(out, "#%u", sense);
    else if (stemming.stemmer == KL_WORDNET)
        kl_put(out, base.bytes, base.length);
    return sense || stemming.stemmer == KL_WORDNET;
}

/* Does what Snowball leaves undone, and tells whether Snowball has any work after it. */
static bool stem_lightly(kl_word *word, int language) {
    if (language == KL_JAPANESE)
        word->length = kl_japanese_root_length(kl_word_text(word));
    else if (language == KL_GALICIAN && kl_word_ends(kl_word_text(word), "ns"))
        word->length--; /* a plural that Portuguese does not have: "cancións" */
    else if (!kl_languages[language].snowball || language == KL_ARABIC || language == KL_ARMENIAN)
        kl_strip_ending(word, language);
    bool borrows_english = kl_languages[language].scripts & (KL_HAN | KL_HANGUL | KL_THAI_SCRIPT);
    return !borrows_english || kl_script_of(kl_word_text(word)) == KL_LATIN;
}

/* Snowball takes long to find that there is nothing to do. */
static bool may_have_ending(const kl_word *word, int language) {
    return language != KL_ENGLISH || !word->length || word->bytes[0] == '\'' ||
           strchr("'cdegilmnrsty", word->bytes[word->length - 1]);
}

static void put_stem(kl_buffer *out, kl_stem_rules *rules, int language, kl_word *word) {
    if (language == KL_ENGLISH && put_wordnet(out, rules, word))
        return;
    if (rules->stemming.stemmer != KL_NO_STEMMER &&
        (rules->stemming.first_rules || stem_lightly(word, language)) &&
        kl_languages[language].snowball && may_have_ending(word, language))
        put_snowball(out, rules, language, word);
    else
        kl_put(out, word->bytes, word->length);
}

/* Leaves the word itself of a folded form, and returns the language that reads it. */
static int make_bare(const kl_stem_rules *rules, kl_word *word, klynge_text written) {
    int language = rules->language;
    if (!rules->stemming.first_rules) {
        kl_drop_optional_marks(word);
        language = kl_language_of_word(kl_word_text(word), language);
    } else if (!(kl_only(language) & KL_FIRST_LANGUAGES)) {
        return language;
    }
    klynge_text bare = kl_without_attached(kl_word_text(word), written, language);
    if (bare.bytes != word->bytes)
        memmove(word->bytes, bare.bytes, bare.length);
    word->length = bare.length;
    return language;
}

void kl_put_lexeme(kl_buffer *out, kl_stem_rules *rules, klynge_text written) {
    kl_word word;
    kl_fold(written, rules->language, &word);
    int language = make_bare(rules, &word, written);
    char kind = (char)(rules->stemming.first_rules ? kl_first_kind_of : kl_kind_of)(
        kl_word_text(&word), written, language);
    kl_put(out, &kind, 1);
    if (kind == KL_WORD || kind == KL_WEAK)
        put_stem(out, rules, language, &word);
    else
        kl_put(out, word.bytes, word.length);
}

void kl_put_stem(kl_buffer *out, kl_stem_rules *rules, kl_word *folded) {
    int language = make_bare(rules, folded, kl_word_text(folded));
    put_stem(out, rules, language, folded);
}

void kl_stem_rules_free(kl_stem_rules *rules) {
    for (int language = 0; language < KL_MOST_LANGUAGES; language++)
        if (rules->snowball[language])
            sb_stemmer_delete(rules->snowball[language]);
}
