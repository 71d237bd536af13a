#include "text/language.h"

#include <stdlib.h>
#include <strings.h>

#include "text/fold.h"

const kl_language kl_languages[] = {
    [KL_ENGLISH] = {"en", "English", "english"},
    [KL_CHINESE] = {"zh", "Chinese", "english"}, /* for the Latin words in its text */
    [KL_TURKISH] = {"tr", "Turkish", "turkish"},
    [KL_FRENCH] = {"fr", "French", "french"},
    {"de", "German", "german"},
    {"es", "Spanish", "spanish"},
    {"ar", "Arabic", "arabic"},
    {"hy", "Armenian", "armenian"},
    {"eu", "Basque", "basque"},
    {"ca", "Catalan", "catalan"},
    {"da", "Danish", "danish"},
    {"nl", "Dutch", "dutch"},
    {"fi", "Finnish", "finnish"},
    {"el", "Greek", "greek"},
    {"hi", "Hindi", "hindi"},
    {"hu", "Hungarian", "hungarian"},
    {"id", "Indonesian", "indonesian"},
    {"ga", "Irish", "irish"},
    {"it", "Italian", "italian"},
    {"lt", "Lithuanian", "lithuanian"},
    {"ne", "Nepali", "nepali"},
    {"no", "Norwegian", "norwegian"},
    {"pt", "Portuguese", "portuguese"},
    {"ro", "Romanian", "romanian"},
    {"ru", "Russian", "russian"},
    {"sr", "Serbian", "serbian"},
    {"sv", "Swedish", "swedish"},
    {"ta", "Tamil", "tamil"},
    {"yi", "Yiddish", "yiddish"},
    {"hr", "Croatian", "serbian"},
    {"gl", "Galician", "portuguese"},
    {"ja", "Japanese", "english"},
    {"ko", "Korean", "english"},
    {"th", "Thai", "english"},
    {"bg", "Bulgarian", NULL},
    {"cs", "Czech", NULL},
    {"et", "Estonian", NULL},
    {"lv", "Latvian", NULL},
    {"pl", "Polish", NULL},
};

_Static_assert(KL_COUNT(kl_languages) <= KL_MOST_LANGUAGES, "a language is one bit of a set");

int kl_language_named(const char *name) {
    for (size_t i = 0; i < KL_COUNT(kl_languages); i++)
        if (!strcasecmp(name, kl_languages[i].code) || !strcasecmp(name, kl_languages[i].name))
            return (int)i;
    return -1;
}

static bool load_list(kl_word_table *table, const kl_word_list *list) {
    int language = kl_language_named((char[]){list->name[0], list->name[1], '\0'});
    bool stop = strstr(list->name, ".stop");
    for (const char *at = list->words; language >= 0 && *at; at += *at == ' ') {
        klynge_text word = {at, strcspn(at, " ")};
        at += word.length;
        kl_word folded;
        kl_fold(word, language, &folded);
        if (!KL_RESERVE(&table->listings, 1))
            return false;
        uint32_t id = kl_strings_add(&table->words, kl_word_text(&folded));
        if (id == KL_NONE)
            return false;
        if (id == table->listings.count)
            table->listings.items[table->listings.count++] = (kl_listing){0};
        kl_listing *listing = &table->listings.items[id];
        *(stop ? &listing->stop_in : &listing->weak_in) |= kl_only(language);
    }
    return true;
}

bool kl_word_table_load(kl_word_table *table) {
    for (const kl_word_list *list = kl_word_lists; list->name; list++)
        if (!load_list(table, list))
            return false;
    return true;
}

kl_listing kl_word_table_find(const kl_word_table *table, klynge_text folded) {
    uint32_t id = kl_strings_find(&table->words, folded);
    return id == KL_NONE ? (kl_listing){0} : table->listings.items[id];
}

void kl_word_table_free(kl_word_table *table) {
    kl_strings_free(&table->words);
    free(table->listings.items);
}
