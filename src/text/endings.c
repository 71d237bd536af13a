#include "text/endings.h"

#include "text/ends.h"
#include "text/listing.h"

enum { LONGEST_ENDING = 6, SHORTEST_STEM = 3 };

/* No replacement is longer than what it replaces. The first that fits is made. */
typedef struct {
    const char *from, *to;
} change;

/* A vowel that comes and goes ("domek", "domku"), and consonants that an ending softens. */
static const change CZECH[] = {{"ek", "k"},  {"ec", "k"},  {"el", "l"},  {"eň", "n"}, {"en", "n"},
                               {"čt", "ck"}, {"št", "sk"}, {"c", "k"},   {"č", "k"},  {"z", "h"},
                               {"ž", "h"},   {"ř", "r"},   {"ň", "n"},   {"ť", "t"},  {"ď", "d"},
                               {"ůl", "ol"}, {"ůr", "or"}, {"ům", "om"}, {NULL, NULL}};
static const change POLISH[] = {{"iec", "k"}, {"ec", "k"},  {"ień", "n"}, {"ek", "k"},
                                {"el", "l"},  {"ść", "st"}, {"śc", "st"}, {"ód", "od"},
                                {"ór", "or"}, {"ół", "ol"}, {"óg", "og"}, {"ób", "ob"},
                                {"óz", "oz"}, {"rz", "r"},  {"dz", "g"},  {"ń", "n"},
                                {"ł", "l"},   {"ć", "k"},   {"c", "k"},   {NULL, NULL}};
static const change BULGARIAN[] = {{"ен", "н"}, {"ък", "к"}, {"ър", "р"}, {"ъл", "л"}, {"ец", "к"},
                                   {"ц", "к"},  {"ъм", "м"}, {"й", ""},   {NULL, NULL}};
static const change LATVIAN[] = {{"šļ", "sl"}, {"ļ", "l"},  {"ņ", "n"},  {"č", "c"},
                                 {"š", "t"},   {"ž", "d"},  {"pj", "p"}, {"bj", "b"},
                                 {"mj", "m"},  {"vj", "v"}, {NULL, NULL}};
static const change ESTONIAN[] = {{"kk", "k"}, {"pp", "p"}, {"tt", "t"}, {"ne", "s"}, {NULL, NULL}};

static const change *changes_of(int language) {
    static const change *const changes[KL_MOST_LANGUAGES] = {[KL_CZECH] = CZECH,
                                                             [KL_POLISH] = POLISH,
                                                             [KL_BULGARIAN] = BULGARIAN,
                                                             [KL_LATVIAN] = LATVIAN,
                                                             [KL_ESTONIAN] = ESTONIAN};
    return changes[language];
}

size_t kl_length_without_ending(klynge_text word, int language) {
    int longest = KL_MIN(LONGEST_ENDING, kl_count_characters(word) - SHORTEST_STEM);
    for (int count = longest; count > 0; count--) {
        size_t start = kl_start_of_last(word, count);
        if (kl_look_up(KL_ENDING, kl_after(word, start)).stop_in & kl_only(language))
            return start;
    }
    return word.length;
}

void kl_strip_ending(kl_word *word, int language) {
    word->length = kl_length_without_ending(kl_word_text(word), language);
    const change *own = changes_of(language);
    while (own && own->from && !kl_word_ends(kl_word_text(word), own->from))
        own++;
    if (own && own->from) {
        word->length -= strlen(own->from);
        memcpy(word->bytes + word->length, own->to, strlen(own->to));
        word->length += strlen(own->to);
    }
}

size_t kl_japanese_root_length(klynge_text word) {
    enum { SHORTEST_WITH_A_FREE_BAR = 4 };
    /* "サーバー" is also written "サーバ". */
    if (kl_word_ends(word, "ー") && kl_count_characters(word) >= SHORTEST_WITH_A_FREE_BAR)
        return word.length - strlen("ー");
    for (klynge_text rest = word; rest.length;) {
        size_t length = rest.length;
        if (!kl_is_hiragana(kl_drop_last_character(&rest)))
            return length;
    }
    return word.length;
}
