/* Words, boundaries, stems and languages. */
#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include "support/clustering.h"

/* The first document as its written forms, or as its lexemes. A full stop stands for a break. */
static const char *read_as(const char *settings, const char *texts, bool lexemes) {
    static char shown[1 << 12];
    klynge_context *context = context_with("stc", settings, texts);
    kl_job job;
    kl_corpus corpus;
    assert_true(kl_job_begin(&job, context, &corpus, &context->settings));
    uint32_t row = 0;
    while (corpus.rows.documents[row] != 0)
        row++;
    char *end = shown;
    for (uint32_t place = corpus.starts[row] + 1; place + 1 < corpus.starts[row + 1]; place++) {
        kl_token token = *kl_corpus_tokens(&corpus, row, place);
        end = stpcpy(end, end > shown ? " " : "");
        if (!kl_token_is_word(token))
            end = stpcpy(end, ".");
        else if (lexemes)
            end = stpcpy(
                end, kl_strings_get(&corpus.lexicon->lexemes, corpus.lexemes[corpus.items[place]])
                         .bytes);
        else
            end = stpcpy(end, kl_strings_get(&corpus.lexicon->forms, kl_token_number(token)).bytes);
    }
    *end = '\0';
    kl_job_end(&job, true);
    klynge_free(context);
    return shown;
}

static void expect_words(const char *text, const char *words) {
    assert_string_equal(read_as("", text, false), words);
}

/* Each lexeme begins with its kl_kind. */
static void expect_lexemes(const char *settings, const char *texts, const char *lexemes) {
    assert_string_equal(read_as(settings, texts, true), lexemes);
}

static void words_keep_their_inner_punctuation(void **state) {
    (void)state;
    expect_words("don't use ASP.NET or C++ at AT&T for 3.5 or 1,000",
                 "don't use ASP.NET or C++ at AT&T for 3.5 or 1,000");
    expect_words("half-blood and/or salt & pepper", "half blood and or salt pepper");
    expect_words("see http://example.org/a?b=1, or me@example.org.",
                 "see http://example.org/a?b=1 . or me@example.org .");
    expect_words("crème l’eau soft\u00ADware ёжик 🦔 ok",
                 "crème l’eau soft\u00ADware ёжик . ok");
    expect_words("bad\xFF\xC3 bytes\xE2\x82", "bad . bytes .");
}

static void sentences_and_clauses_end_phrases(void **state) {
    (void)state;
    expect_words("One ends. Two, three (four) - five", "One ends . Two . three . four . five");
    expect_words("it ends.Then more", "it ends . Then more");
    expect_words("wrapped\r\nline\n\nparagraph", "wrapped line . paragraph");
    expect_words("Dr. John F. Smith of the U.S. Navy", "Dr John F Smith of the U.S Navy");
}

/* Where our rules and Unicode's agree, the fast ASCII path must find the words that ICU does. */
static void plain_words_are_those_of_icu(void **state) {
    (void)state;
    static const char *const pieces[] = {"a", "Z", "z", "0", "9", "é", "ж", "abcdefghijklmno",
                                         " ", " ", "-", "/", "[", "`", "{", "!",
                                         "\t"};
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *words = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    for (uint64_t seed = 0, round = 0; round < 200; round++) {
        kl_buffer text = {0};
        kl_buffer expected = {0};
        for (int i = 0; i < 12; i++)
            kl_put_string(&text, pieces[kl_random(&seed, KL_COUNT(pieces))]);
        UText *source = utext_openUTF8(NULL, text.items, -1, &status);
        ubrk_setUText(words, source, &status);
        kl_put_string(&expected, "");
        for (int32_t from = 0, to = 0; (to = ubrk_next(words)) != UBRK_DONE; from = to)
            if (ubrk_getRuleStatus(words) != UBRK_WORD_NONE)
                kl_put_format(&expected, "%.*s ", to - from, text.items + from);
        char found[512] = "";
        char *end = found;
        for (const char *at = read_as("", text.items, false); *at; at += *at == ' ') {
            size_t length = strcspn(at, " ");
            end = *at == '.' ? end : stpcpy(mempcpy(end, at, length), " ");
            at += length;
        }
        assert_string_equal(found, expected.items);
        utext_close(source);
        kl_buffer_free(&text);
        kl_buffer_free(&expected);
    }
    ubrk_close(words);
}

/* Pieces of the sentences, which have real words, between letters from anywhere in the block. */
static kl_buffer random_run(uint64_t *seed, const char *sentences, UChar32 first, UChar32 last) {
    uint32_t letters = (uint32_t)strlen(sentences) / KL_LETTER_BYTES;
    kl_buffer text = {0};
    for (uint32_t pieces = 1 + kl_random(seed, kl_random(seed, 50) ? 8 : 150); pieces; pieces--) {
        size_t start = kl_random(seed, letters);
        size_t length = 1 + kl_random(seed, (uint32_t)KL_MIN(9, letters - start));
        char letter[U8_MAX_LENGTH + 1] = "";
        size_t size = 0;
        U8_APPEND_UNSAFE(letter, size,
                         first + (UChar32)kl_random(seed, (uint32_t)(last - first + 1)));
        if (kl_random(seed, 3))
            kl_put(&text, sentences + start * KL_LETTER_BYTES, length * KL_LETTER_BYTES);
        else
            kl_put_string(&text, letter);
    }
    return text;
}

static void expect_words_of_icu(const char *sentences, UChar32 first, UChar32 last) {
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *words = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    kl_segmenter segmenter = {0};
    for (uint64_t seed = 0, round = 0; round < 3000; round++) {
        kl_buffer text = random_run(&seed, sentences, first, last);
        const unsigned char *end = (const unsigned char *)text.items;
        kl_cuts cuts;
        kl_cut_unspaced(&segmenter, &end, &cuts);
        assert_ptr_equal(end, text.items + text.count);
        UText *source = utext_openUTF8(NULL, text.items, -1, &status);
        ubrk_setUText(words, source, &status);
        for (uint32_t i = 0; i < cuts.count; i++)
            if (ubrk_next(words) != cuts.ends[i])
                fail_msg("word %u of %s", i, text.items);
        assert_int_equal(ubrk_next(words), UBRK_DONE);
        utext_close(source);
        kl_buffer_free(&text);
    }
    kl_segmenter_free(&segmenter);
    ubrk_close(words);
}

static void unspaced_words_are_those_of_icu(void **state) {
    (void)state;
    const char *chinese =
        "我们已经把这座城市所有的图书馆都参观了中华人民共和国研究生命的起源結婚的和尚未結婚的";
    const char *japanese =
        "私たちは東京都のコンピューターサイエンス図書館でチーズケーキとｺｰﾋｰを食べてしまいました";
    const char *thai = "พวกเราได้ขายจักรยานเก่าๆทั้งหมดให้เพื่อนบ้านที่กรุงเทพฯแล้วตากลมมารอกราบฯลฯๆประชาธิปไตย";
    expect_words_of_icu(chinese, 0x4E00, 0x9FFF);
    expect_words_of_icu(chinese, 0x20000, 0x200FF);
    expect_words_of_icu(japanese, u'ぁ', u'ゖ');
    expect_words_of_icu(japanese, u'ァ', u'ヺ');
    expect_words_of_icu(thai, 0xE01, 0xE3A);
    expect_words_of_icu(thai, 0xE40, 0xE4E);
}

static void forms_of_a_word_share_a_lexeme(void **state) {
    (void)state;
    expect_lexemes("", "The Running RUNS of 12 pages", "sthe wrun wrun sof n12 kpage");
    expect_lexemes("stemmer=none", "Café cafe\u0301 ＣＡＦÉ Straße", "wcafé wcafé wcafé wstrasse");
    expect_lexemes("language=Turkish", "IŞIK ışık İZMİR izmir'de", "wişik wişik wizmir wizmir");
    expect_lexemes("language=fr", "l'eau d’eau eau", "weau weau weau");
}

static void wordnet_knows_the_exceptions(void **state) {
    (void)state;
    expect_lexemes("stemmer=wordnet", "went indices angels crawling brainier ran news glass corner",
                   "kgo windex wangel wcrawl wbrainy wrun wnews wglass wcorner");
    const char *texts = "sofa cushions|couch stains|kettle descaling|kettle whistle";
    expect_outline("auto", "wordnet-synonyms=true", texts, "{0,1} {2,3}");
    expect_outline("auto", "", texts, "{2,3}");
}

static void each_document_gets_its_language(void **state) {
    (void)state;
    expect_lexemes("", "die Häuser und der Garten|" SET_A, "sdie whaus sund sder wgart");
    expect_lexemes("", "les chevaux sont dans une ferme|" SET_A,
                   "sles wcheval ssont sdans sune wferm");
    expect_lexemes("", "las canciones de una ciudad y el río|" SET_A,
                   "slas wcancion sde suna wciud sy sel wrio");
    expect_lexemes("", "kitaplar ve evler için|" SET_A, "wkitap sve wev siçin");
    expect_lexemes(
        "", "der Spiegel|der Hund und die Katze|the cat is on the mat|a dog and the bone|" SET_A,
        "sder wspiegel");
    expect_lexemes("", "der Spiegel|the cat is on the mat|a dog and the bone", "wder wspiegel");
    expect_lexemes("", "die hard|der Hund und die Katze|the cat is on the mat|" SET_A,
                   "wdie whard");
    expect_lexemes("", "Häuser|der Hund und die Katze|die Suppe und der Salat", "whaus");
}

static void numbers_are_kept_or_dropped(void **state) {
    (void)state;
    const char *texts = "1984 by Orwell|reading 1984|Apollo 11 crew|landing Apollo 11|oak shelf "
                        "pins|oak shelf ends";
    expect_outline("stc", "", texts, "apollo 11{2,3} oak shelf{4,5}");
    expect_outline("stc", "numbers=keep", texts, "1984{0,1} apollo 11{2,3} oak shelf{4,5}");
    expect_outline("stc", "numbers=drop", texts, "apollo{2,3} oak shelf{4,5}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_keep_their_inner_punctuation),
        cmocka_unit_test(sentences_and_clauses_end_phrases),
        cmocka_unit_test(plain_words_are_those_of_icu),
        cmocka_unit_test(unspaced_words_are_those_of_icu),
        cmocka_unit_test(forms_of_a_word_share_a_lexeme),
        cmocka_unit_test(wordnet_knows_the_exceptions),
        cmocka_unit_test(each_document_gets_its_language),
        cmocka_unit_test(numbers_are_kept_or_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
