#include "quality/plain_words.h"

#include <unicode/ucasemap.h>
#include <unicode/uchar.h>

#include "base/utf8.h"

enum { LABEL_WORDS = 5, COMPARED_LETTERS = 5 };

static const char FILLER[] = " a an and at by for from in is it of on or the to with ";

static bool is_letter(UChar32 character) {
    return character == '_' || U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_N_MASK);
}

static bool is_written_without_spaces(UChar32 character) {
    int kind = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
    return kind == U_LB_IDEOGRAPHIC || kind == U_LB_COMPLEX_CONTEXT;
}

static kl_buffer lower_case(klynge_text text) {
    kl_buffer lower = {0};
    size_t room = 2 * text.length + 1; /* at worst, two bytes become three */
    if (room > INT32_MAX || !kl_grow(&lower.items, &lower.capacity, room, 1))
        return (kl_buffer){.failed = true};
    UErrorCode status = U_ZERO_ERROR;
    UCaseMap *map = ucasemap_open("", 0, &status);
    int32_t length = ucasemap_utf8ToLower(map, lower.items, (int32_t)room, text.bytes,
                                          (int32_t)text.length, &status);
    ucasemap_close(map);
    lower.failed = U_FAILURE(status);
    lower.count = lower.failed ? 0 : (size_t)length;
    return lower;
}

/* Appends the words, each between single spaces and cut to `most_letters`. */
static void put_words(kl_buffer *words, klynge_text text, size_t most_letters, bool by_character) {
    kl_buffer lower = lower_case(text);
    size_t letters = 0;
    kl_put_string(words, " ");
    for (size_t at = 0; at < lower.count;) {
        size_t start = at;
        UChar32 character = kl_next_character((klynge_text){lower.items, lower.count}, &at);
        bool letter = is_letter(character);
        bool alone = letter && by_character && is_written_without_spaces(character);
        if (letters && (alone || !letter)) {
            kl_put_string(words, " ");
            letters = 0;
        }
        if (alone)
            kl_put_format(words, "%.*s ", (int)(at - start), lower.items + start);
        else if (letter && letters++ < most_letters)
            kl_put(words, lower.items + start, at - start);
    }
    if (letters)
        kl_put_string(words, " ");
    words->failed |= lower.failed;
    kl_buffer_free(&lower);
}

void kl_phrase_words(kl_buffer *words, klynge_text text) {
    put_words(words, text, SIZE_MAX, true);
}

static klynge_text first_words(const char *label) {
    size_t length = 0;
    for (int word = 0; word < LABEL_WORDS; word++) {
        length += strspn(label + length, " \t\n");
        length += strcspn(label + length, " \t\n");
    }
    return (klynge_text){label, length};
}

static bool holds(const char *words, klynge_text word) {
    return memmem(words, strlen(words), word.bytes, word.length);
}

static bool shares_telling_word(const char *label, const char *description, const char *query) {
    for (const char *space = label; space[1]; space = strchr(space + 1, ' ')) {
        klynge_text word = {space, strcspn(space + 1, " ") + 2};
        if (holds(description, word) && !holds(query, word) && !holds(FILLER, word))
            return true;
    }
    return false;
}

bool kl_label_names(const char *label, const char *description, const char *query, bool *failed) {
    klynge_text texts[] = {first_words(label), kl_text_of(description), kl_text_of(query)};
    kl_buffer starts[KL_COUNT(texts)] = {{0}};
    for (size_t i = 0; i < KL_COUNT(texts); i++) {
        put_words(&starts[i], texts[i], COMPARED_LETTERS, false);
        *failed |= starts[i].failed;
    }
    bool names = !*failed && shares_telling_word(starts[0].items, starts[1].items, starts[2].items);
    for (size_t i = 0; i < KL_COUNT(texts); i++)
        kl_buffer_free(&starts[i]);
    return names;
}
