/* Carrot2's dictionaries, as klynge's stop words and bans. */
#include "cluster/bans.h"
#include "server/carrot2/labels.h"
#include "server/work.h"

typedef struct {
    kl_labeller *labeller;
    kl_setting_list *settings;
    bool of_words; /* else of labels */
    kl_error *error;
} reader;

/* A glob in the syntax of the parameter ban. */
typedef struct {
    kl_buffer text;
    kl_buffer literal; /* the last, as it was written */
    size_t literal_count;
    bool needs_more_words; /* it has ? or + */
} glob;

static const char *take_quoted(const char *at, kl_buffer *word) {
    char quote = *at++;
    for (; *at && *at != quote; at++) {
        at += *at == '\\' && at[1];
        kl_put(word, at, 1);
    }
    return *at ? at + 1 : NULL;
}

/* Returns what follows the literal, or NULL if it is illegal. */
static const char *take_literal(const char *at, glob *into) {
    size_t length = strcspn(at, " \t");
    into->literal.count = 0;
    into->literal_count++;
    if (*at == '"' || *at == '\'') {
        at = take_quoted(at, &into->literal);
    } else {
        kl_put(&into->literal, at, length);
        at = strcspn(at, "*?") < length ? NULL : at + length;
    }
    for (size_t i = 0; i < into->literal.count; i++) {
        char c = into->literal.items[i];
        bool wild = c == '*' || c == '?' || (c == '+' && into->literal.count == 1);
        kl_put_format(&into->text, wild ? "\\%c" : "%c", c);
    }
    return at;
}

/* False for a pattern that Carrot2 skips as illegal. */
static bool translate_glob(const char *at, glob *into) {
    while (at && *(at += strspn(at, " \t"))) {
        klynge_text token = {at, strcspn(at, " \t")};
        kl_put(&into->text, " ", into->text.count > 0);
        if (kl_name_among(token, "*|*?|+|+?|?")) {
            kl_put(&into->text, at, 1);
            into->needs_more_words |= *at != '*';
            at += token.length;
        } else {
            at = take_literal(at, into);
        }
    }
    return at && into->literal.count;
}

/* An entry that is longer than any word or label can match nothing, and is no fault. */
static bool add_entry(const reader *self, const char *ban, const char *entry) {
    if (self->of_words)
        return strchr(entry, ' ') ||
               kl_add_parameter(self->settings, "stop-words", kl_text_of(entry), self->error);
    return !kl_check_glob(entry, &(kl_error){0}) ||
           kl_add_parameter(self->settings, ban, kl_text_of(entry), self->error);
}

static bool add_exact(const reader *self, const char *entry) {
    return add_entry(self, "ban-exact", entry);
}

static bool add_glob(const reader *self, const char *pattern) {
    glob ours = {0};
    bool legal = translate_glob(pattern, &ours);
    bool added = (!ours.text.failed && !ours.literal.failed) || kl_fail_memory(self->error);
    if (added && legal && !self->of_words)
        added = add_entry(self, "ban", ours.text.items);
    else if (added && legal && ours.literal_count == 1 && !ours.needs_more_words)
        added = add_exact(self, ours.literal.items);
    kl_buffer_free(&ours.text);
    kl_buffer_free(&ours.literal);
    return added;
}

static bool add_regex(const reader *self, const char *pattern) {
    static const char no_flags[] = "(?)"; /* in Carrot2's examples, and unknown to ICU */
    if (!strncmp(pattern, no_flags, strlen(no_flags)))
        pattern += strlen(no_flags);
    kl_labeller *labeller = self->labeller;
    kl_regexes *regexes = self->of_words ? &labeller->word_regexes : &labeller->label_regexes;
    if (!kl_check_regex_count(labeller->exchange, regexes->count + 1))
        return false;
    kl_regex *regex = kl_regex_open(*pattern ? pattern : "(?:)", false, "regexp", self->error);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (regex && KL_PUSH(regexes, regex))
        return true;
    kl_regex_close(regex);
    return kl_fail_memory(self->error);
}

static bool add_dictionaries(const reader *self, json_object *dictionaries) {
    static const struct {
        const char *key;
        bool (*add)(const reader *self, const char *entry);
    } lists[] = {{"exact", add_exact}, {"glob", add_glob}, {"regexp", add_regex}};
    for (size_t d = 0; d < kl_item_count(dictionaries); d++) {
        json_object *dictionary = json_object_array_get_idx(dictionaries, d);
        for (size_t l = 0; l < KL_COUNT(lists); l++) {
            json_object *entries = json_object_object_get(dictionary, lists[l].key);
            for (size_t i = 0; i < kl_item_count(entries); i++)
                if (!lists[l].add(self,
                                  json_object_get_string(json_object_array_get_idx(entries, i))))
                    return false;
        }
    }
    return true;
}

bool kl_read_dictionaries(kl_labeller *labeller, kl_setting_list *settings) {
    kl_error *error = &labeller->exchange->error;
    return add_dictionaries(&(reader){labeller, settings, true, error},
                            labeller->plan->word_filters) &&
           add_dictionaries(&(reader){labeller, settings, false, error},
                            labeller->plan->label_filters);
}
