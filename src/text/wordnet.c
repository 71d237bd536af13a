#include "text/wordnet.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/strings.h"

typedef enum { NOUN, VERB, ADJECTIVE, ADVERB, PARTS_OF_SPEECH } part_of_speech;

typedef struct {
    uint32_t base;  /* of an irregular form, else KL_NONE */
    uint32_t sense; /* of a noun */
    unsigned parts; /* a bit for each part of speech of which this is a base form */
} entry;

struct kl_wordnet {
    kl_strings words;
    KL_VECTOR(entry) entries;
};

static const struct {
    part_of_speech part;
    const char *ending, *base_ending;
} rules[] = {
    {NOUN, "s", ""},       {NOUN, "ses", "s"},      {NOUN, "xes", "x"},     {NOUN, "zes", "z"},
    {NOUN, "ches", "ch"},  {NOUN, "shes", "sh"},    {NOUN, "men", "man"},   {NOUN, "ies", "y"},
    {VERB, "s", ""},       {VERB, "ies", "y"},      {VERB, "es", ""},       {VERB, "ed", "e"},
    {VERB, "ed", ""},      {VERB, "ing", "e"},      {VERB, "ing", ""},      {ADJECTIVE, "er", "e"},
    {ADJECTIVE, "er", ""}, {ADJECTIVE, "est", "e"}, {ADJECTIVE, "est", ""},
};

/* The entry for the first word of `line`; KL_NONE when out of memory. */
static uint32_t enter(kl_wordnet *wordnet, const char *line) {
    uint32_t id = kl_strings_add(&wordnet->words, (klynge_text){line, strcspn(line, " \n")});
    if (id == wordnet->entries.count && !KL_PUSH(&wordnet->entries, (entry){.base = KL_NONE}))
        return KL_NONE;
    return id;
}

/* "sofa n 1 2 @ ~ 1 1 04256520": the senses come last, eight digits each, most common first. */
static bool read_index_line(kl_wordnet *wordnet, const char *line, part_of_speech part) {
    uint32_t id = enter(wordnet, line);
    if (id == KL_NONE)
        return false;
    wordnet->entries.items[id].parts |= 1U << part;
    for (const char *at = line; part == NOUN && (at = strchr(at + 1, ' '));) {
        if (strspn(at + 1, "0123456789") == 8) {
            wordnet->entries.items[id].sense = (uint32_t)strtoul(at, NULL, 10);
            break;
        }
    }
    return true;
}

/* "went go". The first part of speech to list a form decides. */
static bool read_exception_line(kl_wordnet *wordnet, const char *line) {
    uint32_t form = enter(wordnet, line);
    uint32_t base = enter(wordnet, strchr(line, ' ') + 1);
    if (form == KL_NONE || base == KL_NONE)
        return false;
    if (wordnet->entries.items[form].base == KL_NONE)
        wordnet->entries.items[form].base = base;
    return true;
}

static bool read_file(kl_wordnet *wordnet, const char *folder, part_of_speech part, bool index,
                      kl_error *error) {
    static const char *const names[] = {"noun", "verb", "adj", "adv"};
    char path[PATH_MAX];
    snprintf(path, sizeof path, index ? "%s/index.%s" : "%s/%s.exc", folder, names[part]);
    FILE *file = fopen(path, "re");
    if (!file)
        return kl_fail(error, KLYNGE_IO_ERROR, "%s: %s; WordNet is in the package wordnet-base",
                       path, strerror(errno));
    bool read = true;
    for (char line[2048]; read && fgets(line, sizeof line, file);) {
        size_t length = strcspn(line, " _"); /* leaves out the licence and compound entries */
        if (length && length <= KL_LONGEST_WORD && line[length] == ' ')
            read =
                index ? read_index_line(wordnet, line, part) : read_exception_line(wordnet, line);
    }
    if (ferror(file))
        read = kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot be read", path);
    fclose(file);
    return read || kl_fail_memory(error);
}

kl_wordnet *kl_wordnet_load(const char *folder, kl_error *error) {
    kl_wordnet *wordnet = calloc(1, sizeof *wordnet);
    bool read = wordnet || kl_fail_memory(error);
    for (part_of_speech part = NOUN; read && part < PARTS_OF_SPEECH; part++)
        read = read_file(wordnet, folder, part, true, error) &&
               read_file(wordnet, folder, part, false, error);
    if (read)
        return wordnet;
    kl_wordnet_free(wordnet);
    return NULL;
}

void kl_wordnet_free(kl_wordnet *wordnet) {
    if (!wordnet)
        return;
    kl_strings_free(&wordnet->words);
    free(wordnet->entries.items);
    free(wordnet);
}

bool kl_wordnet_has(const kl_wordnet *wordnet, klynge_text folded) {
    return kl_strings_find(&wordnet->words, folded) != KL_NONE;
}

static entry look_up(const kl_wordnet *wordnet, klynge_text word) {
    uint32_t id = kl_strings_find(&wordnet->words, word);
    return id == KL_NONE ? (entry){.base = KL_NONE} : wordnet->entries.items[id];
}

static void replace_from(kl_word *word, size_t kept, klynge_text ending) {
    size_t length = KL_MIN(ending.length, sizeof word->bytes - kept);
    memcpy(word->bytes + kept, ending.bytes, length);
    word->length = kept + length;
}

static bool ends_with(const kl_word *word, const char *ending) {
    size_t length = strlen(ending);
    return word->length > length + 1 &&
           !memcmp(word->bytes + word->length - length, ending, length);
}

void kl_wordnet_morph(const kl_wordnet *wordnet, kl_word *word) {
    if (ends_with(word, "'s"))
        word->length -= 2;
    entry own = look_up(wordnet, kl_word_text(word));
    if (own.base != KL_NONE) {
        replace_from(word, 0, kl_strings_get(&wordnet->words, own.base));
        return;
    }
    for (size_t i = 0; i < KL_COUNT(rules) && !ends_with(word, "ss"); i++) {
        /* A word with an entry of its own is no comparative: a "number" is not more numb. */
        if (!ends_with(word, rules[i].ending) || (rules[i].part == ADJECTIVE && own.parts))
            continue;
        kl_word base = *word;
        replace_from(&base, word->length - strlen(rules[i].ending),
                     kl_text_of(rules[i].base_ending));
        if (look_up(wordnet, kl_word_text(&base)).parts & 1U << rules[i].part) {
            *word = base;
            return;
        }
    }
}

uint32_t kl_wordnet_sense(const kl_wordnet *wordnet, klynge_text base) {
    return look_up(wordnet, base).sense;
}
