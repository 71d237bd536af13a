/* Snippets, and the tidy text and the words that they are made from. */
#include <unicode/utf8.h>

#include "index/write/record.h"
#include "support/indexing.h"

#define FILLER "Some other words fill this line and say little. "

/* In `text`, link text stands in braces. */
static klynge_index *index_of(const scratch *place, const char *title, const char *text) {
    kl_buffer plain = {0};
    klynge_span links[16];
    size_t count = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '{')
            links[count].start = (uint32_t)plain.count;
        else if (*at == '}')
            links[count++].end = (uint32_t)plain.count;
        else
            kl_put(&plain, at, 1);
    }
    klynge_writer *writer = open_writer(place);
    klynge_document document = {.id = kl_text_of("only"),
                                .title = kl_text_of(title),
                                .text = {plain.items, plain.count},
                                .links = links,
                                .link_count = count};
    assert_int_equal(klynge_put(writer, &document, NULL), KLYNGE_OK);
    commit_and_free(writer);
    kl_buffer_free(&plain);
    return open_index(place);
}

/* With its highlights in square brackets. Checks that it is valid and short enough. */
static kl_buffer snippet_of(const scratch *place, klynge_index *index, const char *query,
                            uint32_t length) {
    klynge_hits *hits =
        search_ok(place, index, query, (klynge_search_options){.top = 1, .snippet_length = length});
    assert_int_equal(hits->count, 1);
    const klynge_hit *hit = hits->hits;
    const klynge_span *next = hit->highlights;
    const klynge_span *end = next + hit->highlight_count;
    kl_buffer marked = {0};
    kl_put_string(&marked, "");
    for (size_t at = 0, characters = 0; at < hit->snippet.length;) {
        size_t start = at;
        UChar32 code = 0;
        U8_NEXT((const uint8_t *)hit->snippet.bytes, at, hit->snippet.length, code);
        kl_put(&marked, "[", next < end && next->start == characters);
        kl_put(&marked, hit->snippet.bytes + start, at - start);
        assert_true(code >= ' ' && ++characters <= length);
        if (next < end && next->end == characters) {
            kl_put_string(&marked, "]");
            next++;
        }
    }
    assert_ptr_equal(next, end);
    klynge_hits_free(hits);
    return marked;
}

static void expect(void **state, const char *title, const char *text, const char *query,
                   uint32_t length, const char *expected) {
    klynge_index *index = index_of(*state, title, text);
    kl_buffer marked = snippet_of(*state, index, query, length);
    assert_string_equal(marked.items, expected);
    kl_buffer_free(&marked);
    klynge_index_free(index);
}

static void a_snippet_starts_on_a_sentence(void **state) {
    expect(state, "", FILLER "Then Dr. Lee, e.g. at noon, fed the otter twice. " FILLER, "otter",
           60, "Then Dr. Lee, e.g. at noon, fed the [otter] twice. Some other");
    expect(state, "",
           "one two three four five six seven otter and more. " FILLER "An otter swims. " FILLER,
           "otter", 24, "An [otter] swims. Some");
    expect(state, "", "今天下雨了很久很久很久。我们去看电池工厂。明天休息一整天", "电池", 10,
           "我们去看[电池]工厂。明");
}

static void a_short_document_is_shown_whole(void **state) {
    expect(state, "Title", "One.\n\n  Two\tOtters! ", "otter", 320, "One. Two [Otters]!");
    expect(state, "An otter", "", "otter", 320, "An [otter]");
    expect(state, "An otter", FILLER, "otter", 20, "Some other words");
}

static void most_query_words_win(void **state) {
    expect(state, "", "Otter, otter, otter. " FILLER "A river holds an otter. " FILLER,
           "otter river", 30, "A [river] holds an [otter]. Some");
}

static void link_text_is_avoided(void **state) {
    expect(state, "", "{Otter news} {Home}\n\n" FILLER "The otter sleeps.\n\n{About us} {Contact}",
           "otter", 40, "The [otter] sleeps.");
    expect(state, "", FILLER "\n\n{Otter news}", "otter", 12, "[Otter] news");
}

static void far_words_make_two_parts(void **state) {
    expect(state, "", "The river is cold. " FILLER FILLER "An otter likes it. " FILLER,
           "otter river", 40, "The [river] is cold. … An [otter] likes it.");
    expect(state, "", "Otter pups all love the river. " FILLER FILLER "No fish", "otter river fish",
           45, "[Otter] pups all love the [river]. … No [fish]");
}

static void only_what_was_asked_for_is_highlighted(void **state) {
    expect(state, "", "A sea otter, a sea lion; no otter", "\"sea otter\" -\"no lion\"", 320,
           "A [sea otter], a sea lion; no otter");
    expect(state, "", "big sea otter pup", "\"big sea\" \"sea otter\" sea", 320,
           "[big sea otter] pup");
    expect(state, "", "ﬁsh STRASSE Straße", "fish straße", 320, "[ﬁsh] [STRASSE] [Straße]");
}

static int count_words(const char *text) {
    return !!strstr(text, "[ash]") + !!strstr(text, "[élm]") + !!strstr(text, "[yew]");
}

/* Every word has three characters and a gap of one, so a scan can tell how many terms fit. */
static void no_window_holds_more_words(void **state) {
    enum { WORDS = 120 };
    static const char *const words[] = {"ash", "élm", "yew", "fog", "ёжи", "森林木"};
    for (uint64_t round = 0, seed = 0; round < 40; round++) {
        kl_buffer text = {0};
        uint32_t chosen[WORDS];
        for (int i = 0; i < WORDS; i++) {
            chosen[i] = !i || !kl_random(&seed, 8) ? kl_random(&seed, 3) : 3 + kl_random(&seed, 3);
            kl_put_format(&text, "%s%s", words[chosen[i]], kl_random(&seed, 9) ? " " : "\n\n");
        }
        klynge_index *index = index_of(*state, "", text.items);
        for (uint32_t length = 1; length < 100; length++) {
            int most = 0;
            for (uint32_t start = 0; start < WORDS; start++) {
                unsigned held = 0;
                for (uint32_t i = start; i < WORDS && 4 * (i - start) + 3 <= length; i++)
                    held |= 1U << chosen[i];
                most = KL_MAX(most, __builtin_popcount(held & 7));
            }
            kl_buffer marked = snippet_of(*state, index, "ash OR élm OR yew", length);
            assert_in_range(count_words(marked.items), most + !!strstr(marked.items, "…"), 3);
            kl_buffer_free(&marked);
        }
        klynge_index_free(index);
        kl_buffer_free(&text);
    }
}

static void tidying_agrees_with_a_plain_version(void **state) {
    (void)state;
    enum { VISIBLE = 6 };
    static const char *const pieces[] = {"a",         "word",     "~!",   "é",       "森",
                                         "some more", " ",        " ",    "\n",      "\t",
                                         "\x7F",      "\xC2\x85", "\xFF", "\xE6\xA3"};
    kl_new_record record = {0};
    for (uint64_t round = 0, seed = 0; round < 3000; round++) {
        kl_buffer text = {0};
        kl_buffer plain = {0};
        kl_put_string(&plain, "\n");
        for (uint32_t left = kl_random(&seed, 30), blanks = 0, lines = 0; left--;) {
            uint32_t piece = kl_random(&seed, KL_COUNT(pieces));
            kl_put_string(&text, pieces[piece]);
            if (piece < VISIBLE) {
                kl_put(&plain, lines > 1 ? "\n" : " ", blanks && plain.count > 1);
                kl_put_string(&plain, pieces[piece]);
            }
            blanks = piece >= VISIBLE;
            lines = blanks ? lines + (*pieces[piece] == '\n') : 0;
        }
        klynge_document document = {.id = kl_text_of("id"), .text = {text.items, text.count}};
        assert_true(kl_make_record(&record, &document, &(kl_error){0}));
        assert_true(kl_text_equal(record.text, kl_text_of(plain.items)));
        kl_buffer_free(&text);
        kl_buffer_free(&plain);
    }
    kl_buffer_free(&record.bytes);
}

/* A word at a time is too short for the vector path, so it is the plain version. */
static void words_are_the_same_in_any_surroundings(void **state) {
    (void)state;
    static const char *const pieces[] = {"a", "C", "word", "42", "+",  "++",
                                         "#", "'", "’",    "é",  ".",  "-",
                                         " ", " ", " ",    " ",  "\n", "and some more"};
    kl_tokenizer whole = {0};
    kl_tokenizer part = {0};
    for (uint64_t round = 0, seed = 0; round < 300; round++) {
        kl_buffer text = {0};
        while (text.count < 600)
            kl_put_string(&text, pieces[kl_random(&seed, KL_COUNT(pieces))]);
        uint32_t length = (uint32_t)text.count;
        kl_put(&text, (char[KL_STRING_PADDING]){0}, KL_STRING_PADDING);
        kl_find_words(&whole, text.items, (klynge_span){0, length});
        size_t count = 0;
        for (klynge_span span = {0}; span.start < length; span.start = span.end + 1) {
            span.end = span.start + (uint32_t)strcspn(text.items + span.start, " ");
            kl_find_words(&part, text.items, span);
            for (size_t i = 0; i < part.words.count; i++)
                assert_memory_equal(&part.words.items[i], &whole.words.items[count++], sizeof span);
        }
        assert_int_equal(count, whole.words.count);
        kl_buffer_free(&text);
    }
    kl_tokenizer_free(&whole);
    kl_tokenizer_free(&part);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_snippet_starts_on_a_sentence),
        SCRATCH_TEST(a_short_document_is_shown_whole),
        SCRATCH_TEST(most_query_words_win),
        SCRATCH_TEST(link_text_is_avoided),
        SCRATCH_TEST(far_words_make_two_parts),
        SCRATCH_TEST(only_what_was_asked_for_is_highlighted),
        SCRATCH_TEST(no_window_holds_more_words),
        cmocka_unit_test(words_are_the_same_in_any_surroundings),
        cmocka_unit_test(tidying_agrees_with_a_plain_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
