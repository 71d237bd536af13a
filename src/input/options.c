#include "input/options.h"

#include <strings.h>

#include "input/encoding.h"

const kl_option kl_reader_options[] = {
    {"text", "main|paragraphs|full", "which text of a web page is read (default main)"},
    {"fields", "A,B", "the text fields; by default they are found from the data"},
    {"split", "lines|files", "whether a line or a whole text file is one document"},
    {"separator", "CHARACTER", "what separates the columns of a table, or the word tab"},
    {"header", "yes|no", "whether the first row of a table names its columns"},
    {"encoding", "NAME", "the character set of the input, such as windows-1252"},
    {0},
};

bool kl_check_choice(const kl_option *option, const char *value, kl_error *error) {
    return !option->value || !strchr(option->value, '|') ||
           kl_name_among(kl_text_of(value), option->value) ||
           kl_fail(error, KLYNGE_BAD_PARAMETER, "--%s takes %s, not \"%s\"", option->name,
                   option->value, value);
}

bool kl_set_up_reader(const kl_setting_list *options, kl_reader *reader, kl_error *error) {
    for (const kl_option *option = kl_reader_options; option->name; option++) {
        const char *value = kl_setting_value(options, option->name);
        if (value && !kl_check_choice(option, value, error))
            return false;
    }
    const char *split = kl_setting_value(options, "split");
    const char *header = kl_setting_value(options, "header");
    const char *separator = kl_setting_value(options, "separator");
    const char *text = kl_setting_value(options, "text");
    reader->charset = kl_setting_value(options, "encoding");
    if (split)
        reader->split = strcasecmp(split, "lines") ? KL_SPLIT_FILES : KL_SPLIT_LINES;
    if (text && strcasecmp(text, "main"))
        reader->text = strcasecmp(text, "full") ? KLYNGE_PAGE_PARAGRAPHS : KLYNGE_PAGE_FULL;
    if (header)
        reader->header = strcasecmp(header, "yes") ? KL_HEADER_ABSENT : KL_HEADER_PRESENT;
    if (separator && kl_name_among(kl_text_of(separator), "tab|\\t"))
        separator = "\t";
    if (separator && (strlen(separator) != 1 || strchr("\"\r\n", *separator)))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--separator takes one character, or tab");
    if (separator)
        reader->separator = *separator;
    if (reader->charset && !kl_is_charset(reader->charset))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "unknown encoding \"%s\"", reader->charset);
    return true;
}
