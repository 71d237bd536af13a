#include "input/names.h"

#include <ctype.h>
#include <strings.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/utf8.h"
#include "input/scan.h"

enum {
    BYTES_JUDGED = 96,
    MOST_SPACES_IN_NAME = 3, /* more make it a question, such as "What happened the last time" */
    WORDS_IN_DATE = 3,
    LETTERS_IN_CHINESE_DATE = 3,
    UNSPACED_LETTERS_IN_WORD = 2
};

static const char title_names[] = "title|headline|heading|subject|name";
static const char text_names[] = "title|snippet|text|body|content|description|abstract|summary|"
                                 "headline|message|comment|review|question|answer";
static const char url_names[] = "url|link|href|uri|permalink";
static const char id_names[] = "id|_id|_id.$oid|docid|doc_id|document_id|uid|uuid";

/* These also count as the last word of a name: "product_category", "Created At". */
static const char carried_names[] =
    "topic|topics|subtopic|subtopics|category|categories|tag|tags|label|labels|class|cluster|group|"
    "newsgroup|section|type|status|sentiment|lang|language|author|authors|user|username|email|"
    "date|time|timestamp|at|id|ids|worksheet|address|agent|assignee|reporter|milestone";

/* Before "name", these make it a person's. */
static const char person_words[] = "full|first|last|given|family|screen|display|customer|contact";

static const char totals_labels[] =
    "total|totals|grand total|sum|sum total|totalt|totaal|totale|total general|total général|summe|"
    "gesamt|gesamtergebnis|ergebnis|summa|suma|razem|celkem|i alt|yhteensä|összesen|toplam|Итого|"
    "Итог|Всего|合计|总计|合計|總計|集計|합계";

static klynge_text after_last(klynge_text name, const char *separators) {
    size_t start = name.length;
    while (start && !strchr(separators, name.bytes[start - 1]))
        start--;
    return kl_text_after(name, start);
}

/* "Comment" of "Comment (4)", which a table calls its second column of that name. */
static klynge_text without_column_number(klynge_text name) {
    if (!name.length || name.bytes[name.length - 1] != ')')
        return name;
    size_t end = name.length - 1;
    while (end && kl_is_ascii_digit(name.bytes[end - 1]))
        end--;
    bool numbered = end > 2 && end + 1 < name.length && !memcmp(name.bytes + end - 2, " (", 2);
    return (klynge_text){name.bytes, numbered ? end - 2 : name.length};
}

/* "title" of "title_t" and "title_txt_en", as Solr's dynamic fields are called. */
static klynge_text without_type(klynge_text name) {
    const char *language = memmem(name.bytes, name.length, "_txt_", strlen("_txt_"));
    if (language)
        return (klynge_text){name.bytes, (size_t)(language - name.bytes)};
    klynge_text type = after_last(name, "_");
    if (type.length + 1 < name.length && kl_name_among(type, "t|s|ss|txt"))
        name.length -= type.length + 1;
    return name;
}

/* Takes "Category" off "product Category", "product_Category" or "productCategory". */
static klynge_text take_last_word(klynge_text *name) {
    klynge_text word = after_last(*name, "_- ");
    size_t start = word.length ? word.length - 1 : 0;
    while (start &&
           !(isupper((uint8_t)word.bytes[start]) && islower((uint8_t)word.bytes[start - 1])))
        start--;
    word = kl_text_after(word, start);
    name->length -= KL_MIN(word.length + !start, name->length);
    return word;
}

static bool ends_as_carried(klynge_text name) {
    size_t spaces = 0;
    for (size_t i = 0; i < name.length; i++)
        spaces += name.bytes[i] == ' ';
    klynge_text word = take_last_word(&name);
    if (kl_name_among(word, "name")) {
        word = take_last_word(&name);
        if (kl_name_among(word, person_words))
            return true;
    }
    return spaces <= MOST_SPACES_IN_NAME && kl_name_among(word, carried_names);
}

kl_role kl_role_of_name(klynge_text name) {
    name = without_column_number(name);
    if (kl_name_among(name, id_names))
        return KL_ROLE_ID;
    klynge_text last = after_last(name, ".");
    /* "topics.title" is part of a topic, whatever it is called itself. */
    klynge_text parent = {name.bytes, name.length - KL_MIN(last.length + 1, name.length)};
    if (kl_name_among(after_last(parent, "."), carried_names))
        return KL_ROLE_CARRIED;
    last = without_type(last);
    if (kl_name_among(last, text_names))
        return KL_ROLE_TEXT;
    if (kl_name_among(last, url_names))
        return KL_ROLE_URL;
    return ends_as_carried(last) ? KL_ROLE_CARRIED : KL_ROLE_UNKNOWN;
}

bool kl_is_title_name(klynge_text name) {
    return kl_name_among(without_type(after_last(name, ".")), title_names);
}

bool kl_is_totals_label(klynge_text value) {
    enum { LONGEST_LABEL = 16 };
    if (!value.length || value.length > LONGEST_LABEL || kl_is_ascii_digit(*value.bytes))
        return false;
    value.length -= value.bytes[value.length - 1] == ':';
    return kl_name_among(value, totals_labels);
}

klynge_text kl_without_zero_fraction(klynge_text value) {
    size_t digits = 0;
    while (digits < value.length && kl_is_ascii_digit(value.bytes[digits]))
        digits++;
    size_t end = digits + 1;
    while (end < value.length && value.bytes[end] == '0')
        end++;
    bool whole = digits && end == value.length && end > digits + 1 && value.bytes[digits] == '.';
    return (klynge_text){value.bytes, whole ? digits : value.length};
}

bool kl_is_url(klynge_text value) {
    static const char *const starts[] = {"http://", "https://", "www."};
    for (size_t i = 0; i < KL_COUNT(starts); i++)
        if (value.length > strlen(starts[i]) &&
            !strncasecmp(value.bytes, starts[i], strlen(starts[i])))
            return !memchr(value.bytes, ' ', value.length);
    return false;
}

typedef enum { OTHER, BLANK, LETTER, UNSPACED_LETTER, CODE_SIGN } character_kind;

static character_kind kind_of(UChar32 c) {
    if (c < 0x80) {
        if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')
            return LETTER;
        if ((c >= '0' && c <= '9') || c == '@' || c == '/')
            return CODE_SIGN;
        return c >= 0 && c <= ' ' ? BLANK : OTHER;
    }
    if (!u_isalpha(c))
        return OTHER;
    int breaking = u_getIntPropertyValue(c, UCHAR_LINE_BREAK);
    return breaking == U_LB_IDEOGRAPHIC || breaking == U_LB_COMPLEX_CONTEXT ? UNSPACED_LETTER
                                                                            : LETTER;
}

/* Takes a run up to a blank off `text`, and counts it as words or as a code. */
static void count_run(klynge_text *text, size_t *word_count, size_t *code_count) {
    unsigned seen = 0;
    size_t unspaced = 0;
    size_t at = 0;
    while (at < text->length && !(seen & 1U << BLANK)) {
        character_kind kind = kind_of(kl_next_character(*text, &at));
        seen |= 1U << kind;
        unspaced += kind == UNSPACED_LETTER;
    }
    *text = kl_text_after(*text, at);
    bool code = seen & 1U << CODE_SIGN;
    if (unspaced > (code ? LETTERS_IN_CHINESE_DATE : 0))
        *word_count += KL_MAX(unspaced / UNSPACED_LETTERS_IN_WORD, 1);
    else if (code)
        ++*code_count;
    else if (seen & 1U << LETTER)
        ++*word_count;
}

kl_look kl_look_of(klynge_text value, size_t *word_count) {
    *word_count = 0;
    value = kl_trim(value);
    if (!value.length)
        return KL_LOOK_EMPTY;
    if (kl_is_url(value))
        return KL_LOOK_URL;
    size_t code_count = 0;
    for (klynge_text rest = {value.bytes, KL_MIN(value.length, BYTES_JUDGED)}; rest.length;)
        count_run(&rest, word_count, &code_count);
    return *word_count > KL_MIN(code_count, WORDS_IN_DATE) ? KL_LOOK_WORDS : KL_LOOK_CODE;
}
