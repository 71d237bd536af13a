/* A step of the build: `word_table OUT.c LIST...` writes the table of text/listing.h.
 *
 * A list is named CODE.stop, CODE.weak or CODE.endings, or it is `signs`, where "CODE:" begins the
 * part of a language. Its entries are words, Names, -endings and [letters]; # begins a comment.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "text/fold.h"
#include "text/listing.h"

static uint64_t keys[KL_LISTING_SLOTS];
static kl_listing listings[KL_LISTING_SLOTS];
static bool is_word[KL_LISTING_SLOTS];
static size_t key_count;

static _Noreturn void fail(const char *subject, const char *fault) {
    fprintf(stderr, "word_table: %s: %s\n", subject, fault);
    exit(EXIT_FAILURE);
}

typedef enum { STOP_LIST, WEAK_LIST, SIGN_LIST } list_kind;

static void add(kl_entry_kind kind, klynge_text written, list_kind list, int language) {
    kl_word word;
    kl_fold(written, language, &word);
    kl_drop_optional_marks(&word);
    uint64_t key = kl_listing_key(kind, kl_word_text(&word));
    size_t at = kl_listing_slot(keys, key);
    if (!keys[at] && ++key_count > (size_t)KL_LISTING_SLOTS * 2 / 3)
        fail("the table is too full", "raise KL_LISTING_SLOTS");
    keys[at] = key & ~KL_LISTING_NUMBER;
    is_word[at] = kind == KL_WHOLE_WORD;
    kl_listing *listing = &listings[at];
    kl_language_set *sets[] = {&listing->stop_in, &listing->weak_in, &listing->sign_of};
    *sets[list] |= kl_only(language);
}

static void add_entry(klynge_text entry, list_kind list, int language) {
    if (entry.bytes[0] == '-') {
        add(KL_ENDING, (klynge_text){entry.bytes + 1, entry.length - 1}, list, language);
    } else if (entry.bytes[0] == '[') {
        for (size_t start = 1, end = 1; end + 1 < entry.length; start = end) {
            kl_next_character(entry, &end);
            add(KL_LETTER, (klynge_text){entry.bytes + start, end - start}, list, language);
        }
    } else {
        bool name = entry.bytes[0] >= 'A' && entry.bytes[0] <= 'Z';
        add(name ? KL_NAME : KL_WHOLE_WORD, entry, list, language);
    }
}

static int language_at(const char *code) {
    return kl_language_named((char[]){code[0], code[1], '\0'});
}

static void read_list(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        fail(path, "cannot be read");
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    list_kind list = strstr(name, ".weak") ? WEAK_LIST : strchr(name, '.') ? STOP_LIST : SIGN_LIST;
    int language = language_at(name);
    for (char line[1024]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "#")] = '\0';
        for (char *entry = strtok(line, " \r\n"); entry; entry = strtok(NULL, " \r\n")) {
            if (strchr(entry, ':'))
                language = language_at(entry);
            else if (language < 0 || strlen(entry) > KL_LONGEST_WORD)
                fail(entry, "too long, or of no known language");
            else
                add_entry(kl_text_of(entry), list, language);
        }
    }
    fclose(file);
}

/* Each listed word is a sign of its language, but for English filler, which turns up in them all.
 * English is named beside the others where it has the word too, so that they gain no lead by it. */
static kl_listing with_all_signs(kl_listing listing) {
    kl_language_set english = kl_only(KL_ENGLISH);
    kl_language_set known = listing.sign_of | (listing.weak_in & english);
    kl_language_set signs = listing.stop_in | (listing.sign_of & ~english) |
                            (listing.weak_in & english ? 0 : listing.weak_in);
    listing.sign_of = signs ? signs | known : 0;
    return listing;
}

/* Moves the distinct listings to `distinct`, and their numbers into the keys. */
static size_t number_listings(kl_listing *distinct) {
    size_t count = 1;
    for (size_t at = 0; at < KL_LISTING_SLOTS; at++) {
        distinct[count] = is_word[at] ? with_all_signs(listings[at]) : listings[at];
        size_t number = 0;
        while (memcmp(&distinct[number], &distinct[count], sizeof *distinct))
            number++;
        count += number == count;
        keys[at] |= number;
    }
    return count;
}

int main(int argc, char **argv) {
    static kl_listing distinct[KL_LISTING_SLOTS];
    if (argc < 3)
        fail("usage", "word_table OUT.c LIST...");
    for (int i = 2; i < argc; i++)
        read_list(argv[i]);
    size_t count = number_listings(distinct);

    FILE *out = fopen(argv[1], "w");
    if (!out)
        fail(argv[1], "cannot be written");
    fputs("#include \"text/listing.h\"\n\nconst uint64_t kl_listing_keys[] = {\n", out);
    for (size_t at = 0; at < KL_LISTING_SLOTS; at++)
        fprintf(out, "%#jx,\n", (uintmax_t)keys[at]);
    fputs("};\n\nconst kl_listing kl_listings[] = {\n", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "{%#jx, %#jx, %#jx},\n", (uintmax_t)distinct[i].stop_in,
                (uintmax_t)distinct[i].weak_in, (uintmax_t)distinct[i].sign_of);
    fputs("};\n", out);
    if (ferror(out) || fclose(out))
        fail(argv[1], "cannot be written");
    return EXIT_SUCCESS;
}
