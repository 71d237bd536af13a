#include "text/markup.h"

#include <unicode/utf8.h>

#include "text/entities.h"
#include "text/tags.h"

enum { MOST_CLOSED_NAMES = 64, LONGEST_ENTITY = 33 };

static const char within_words[] = " a abbr b big cite code del em font hl i ins kbd mark s small "
                                   "span strike strong sub sup tt u wbr ";
static const char blocks[] = " address article aside blockquote body caption center dd div dl dt "
                             "figcaption figure footer h1 h2 h3 h4 h5 h6 head header hr html li "
                             "main nav ol p pre section table td th title tr ul ";
/* Often left open, or cut from their end by a snippet, and no words themselves. */
static const char never_text[] = " b br em hr i li ol p td th tr u ul wbr ";
static const char hidden[] = " script style ";

/* Writes behind what it reads. */
typedef struct {
    char *start, *out;
    const char *at, *end;
    uint64_t closed[MOST_CLOSED_NAMES]; /* the keys of the names of the closing tags */
    size_t closed_count;
    bool knows_closed;
    bool lacks_comment_end, lacks_hidden_end; /* a search that has failed is not repeated */
    bool found_tags, found_entities;
} stripper;

/* ---- Telling tags from text ---- */

static bool is_listed_as_closed(const stripper *self, uint64_t key) {
    for (size_t i = 0; i < self->closed_count; i++)
        if (self->closed[i] == key)
            return true;
    return false;
}

static bool is_closed(stripper *self, klynge_text name) {
    kl_tag found;
    for (const char *at = self->at;
         !self->knows_closed && kl_next_closing_tag(&at, self->end, &found);)
        if (self->closed_count < MOST_CLOSED_NAMES &&
            !is_listed_as_closed(self, kl_tag_key(found.name)))
            self->closed[self->closed_count++] = kl_tag_key(found.name);
    self->knows_closed = true;
    return is_listed_as_closed(self, kl_tag_key(name));
}

static bool is_markup(stripper *self, const kl_tag *found) {
    bool is_bare = found->end == found->name.bytes + found->name.length + 1;
    return found->is_sure || (is_bare && kl_tag_is_among(found->name, never_text)) ||
           is_closed(self, found->name);
}

/* ---- Stripping ---- */

static void put(stripper *self, const char *bytes, size_t length) {
    if (self->out != bytes)
        memmove(self->out, bytes, length);
    self->out += length;
}

static bool take_prefix(stripper *self, const char *prefix) {
    size_t length = strlen(prefix);
    bool found = (size_t)(self->end - self->at) >= length && !memcmp(self->at, prefix, length);
    self->at += found ? length : 0;
    return found;
}

static void skip_hidden(stripper *self, klynge_text name) {
    kl_tag found;
    for (const char *at = self->at; !self->lacks_hidden_end;) {
        self->lacks_hidden_end = !kl_next_closing_tag(&at, self->end, &found);
        if (!self->lacks_hidden_end && kl_tag_key(found.name) == kl_tag_key(name)) {
            self->at = found.end;
            return;
        }
    }
}

static bool take_tag(stripper *self) {
    kl_tag found;
    if (!kl_read_tag(self->at, self->end, &found) || !is_markup(self, &found))
        return false;
    self->at = found.end;
    if (kl_tag_is_among(found.name, within_words))
        return true;
    if (!found.closes && found.end[-2] != '/' && kl_tag_is_among(found.name, hidden))
        skip_hidden(self, found.name);
    const char *gap = kl_tag_is_among(found.name, " br ") ? "\n" : " ";
    gap = kl_tag_is_among(found.name, blocks) ? "\n\n" : gap;
    if (self->out > self->start)
        put(self, gap, strlen(gap));
    return true;
}

/* A comment, CDATA around the rest, or a declaration. */
static bool take_aside(stripper *self) {
    const char *start = self->at;
    if (take_prefix(self, "<![CDATA[")) {
        self->end -= self->end - self->at >= 3 && !memcmp(self->end - 3, "]]>", 3) ? 3 : 0;
        return true;
    }
    bool is_comment = take_prefix(self, "<!--");
    const char *end = NULL;
    if (is_comment && !self->lacks_comment_end) {
        end = memmem(self->at, (size_t)(self->end - self->at), "-->", 3);
        self->lacks_comment_end = !end;
    } else if (take_prefix(self, "<!DOCTYPE ") || take_prefix(self, "<!doctype ") ||
               take_prefix(self, "<?xml ")) {
        for (end = self->at; end < self->end && *end != '>' && *end != '<';)
            end++;
        end = end < self->end && *end == '>' ? end : NULL;
    }
    self->at = end ? end + (is_comment ? 3 : 1) : start;
    return end;
}

/* Of "#233" or "#xE9"; 0 for anything else. */
static UChar32 character_numbered(klynge_text name) {
    bool hexadecimal = name.length > 1 && (name.bytes[1] | 0x20) == 'x';
    UChar32 code = 0;
    for (size_t i = hexadecimal ? 2 : 1; i < name.length && code <= 0x10FFFF; i++) {
        char c = name.bytes[i];
        if (!kl_is_ascii_digit(c) && !(hexadecimal && kl_is_ascii_letter(c) && (c | 0x20) <= 'f'))
            return 0;
        code = code * (hexadecimal ? 16 : 10) +
               (kl_is_ascii_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    /* Windows puts its apostrophe among the control characters. */
    return code == 0x92 ? 0x2019 : U_IS_UNICODE_CHAR(code) ? code : 0;
}

/* Only with its semicolon, for the sake of "?a=1&copy=2". */
static bool take_entity(stripper *self) {
    const char *start = self->at + 1;
    const char *end = memchr(start, ';', KL_MIN((size_t)(self->end - start), LONGEST_ENTITY));
    if (!end)
        return false;
    size_t length = (size_t)(end - start);
    char numbered[U8_MAX_LENGTH + 1] = {0};
    const char *text = numbered;
    if (*start == '#') {
        size_t count = 0;
        UChar32 code = character_numbered((klynge_text){start, length});
        U8_APPEND_UNSAFE(numbered, count, code);
    } else {
        text = kl_entity_text((klynge_text){start, length + 1});
    }
    if (!text || !*text || strlen(text) > length + 2)
        return false;
    self->at = end + 1;
    put(self, text, strlen(text));
    return true;
}

static const char *find(const stripper *self, char sign) {
    const char *found = memchr(self->at, sign, (size_t)(self->end - self->at));
    return found ? found : self->end;
}

static void strip(stripper *self) {
    const char *bracket = find(self, '<');
    const char *ampersand = find(self, '&');
    for (;;) {
        const char *sign = KL_MIN(bracket, ampersand);
        put(self, self->at, (size_t)(sign - self->at));
        self->at = sign;
        if (sign == self->end)
            return;
        if (sign == bracket && (take_tag(self) || take_aside(self)))
            self->found_tags = true;
        else if (sign == ampersand && take_entity(self))
            self->found_entities = true;
        else
            put(self, self->at++, 1);
        bracket = bracket < self->at ? find(self, '<') : bracket;
        ampersand = ampersand < self->at ? find(self, '&') : ampersand;
    }
}

/* Feeds escape their HTML once more, so entities without any tags are given a second pass. */
/* NOLINTNEXTLINE(readability-non-const-parameter): written through `out` */
size_t kl_strip_markup(char *bytes, size_t length) {
    for (int pass = 0; pass < 2 && kl_may_hold_markup((klynge_text){bytes, length}); pass++) {
        stripper self = {.start = bytes, .out = bytes, .at = bytes, .end = bytes + length};
        strip(&self);
        while (self.found_tags && self.out > bytes && kl_is_blank(self.out[-1]))
            self.out--;
        length = (size_t)(self.out - bytes);
        if (self.found_tags || !self.found_entities)
            break;
    }
    return length;
}

klynge_text kl_without_markup(klynge_text text, kl_buffer *room) {
    if (!kl_may_hold_markup(text))
        return text;
    room->count = 0;
    kl_put(room, text.bytes, text.length);
    if (room->failed)
        return text;
    room->count = kl_strip_markup(room->items, room->count);
    room->items[room->count] = '\0';
    klynge_text plain = {room->items, room->count};
    return kl_text_equal(plain, text) ? text : plain;
}
