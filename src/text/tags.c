#include "text/tags.h"

enum { LETTERS_IN_KEY = 12 };

static klynge_text name_at(const char *start, const char *end) {
    const char *at = start;
    while (at < end &&
           (kl_is_ascii_letter(*at) ||
            (at > start && (kl_is_ascii_digit(*at) || *at == '-' || *at == ':' || *at == '_'))))
        at++;
    return (klynge_text){start, (size_t)(at - start)};
}

bool kl_tag_is_among(klynge_text name, const char *list) {
    char key[LETTERS_IN_KEY + 3] = " ";
    if (name.length > LETTERS_IN_KEY)
        return false;
    for (size_t i = 0; i < name.length; i++)
        key[i + 1] = (char)(name.bytes[i] | 0x20);
    key[name.length + 1] = ' ';
    return strstr(list, key);
}

uint64_t kl_tag_key(klynge_text name) {
    uint64_t key = 0;
    for (size_t i = 0; i < name.length; i++)
        key = kl_mix(key + (uint8_t)(name.bytes[i] | 0x20));
    return key;
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && kl_is_blank(*at))
        at++;
    return at;
}

/* No value holds a "<", so that no byte is read as part of two tags. */
static const char *skip_value(const char *at, const char *end) {
    if (at == end || (*at != '"' && *at != '\'')) {
        while (at < end && !kl_is_blank(*at) && *at != '>' && *at != '<')
            at++;
        return at;
    }
    char quote = *at++;
    while (at < end && *at != quote && *at != '<')
        at++;
    return at + (at < end && *at == quote);
}

/* The first attribute must have a value: "a <b and c=d> e" is a comparison. */
static const char *skip_attributes(const char *at, const char *end, bool *is_sure, bool *quotes) {
    for (size_t count = 0; at < end && kl_is_blank(*at); count++) {
        klynge_text name = name_at(skip_spaces(at, end), end);
        at = name.bytes + name.length;
        if (!name.length)
            break;
        if (at == end || *at != '=')
            continue;
        bool quoted = ++at < end && (*at == '"' || *at == '\'');
        *is_sure = *is_sure || !count || quoted;
        *quotes = *quotes || quoted;
        at = skip_value(at, end);
    }
    return at;
}

bool kl_read_tag(const char *at, const char *end, kl_tag *found) {
    bool closes = ++at < end && *at == '/';
    bool quotes = false;
    *found = (kl_tag){name_at(at + closes, end), .closes = closes, .is_sure = closes};
    if (!found->name.length)
        return false;
    at = found->name.bytes + found->name.length;
    at = closes ? skip_spaces(at, end) : skip_attributes(at, end, &found->is_sure, &quotes);
    if (at < end && *at == '/') {
        found->is_sure = true;
        at++;
    }
    found->end = at + (at < end);
    return at < end ? *at == '>' : quotes;
}

bool kl_next_closing_tag(const char **at, const char *end, kl_tag *found) {
    while ((*at = memchr(*at, '<', (size_t)(end - *at))))
        if (++*at < end && **at == '/' && kl_read_tag(*at - 1, end, found))
            return true;
    return false;
}
