#include "output/escape.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "input/scan.h"

static const char replacement[] = "\uFFFD";

/* Takes one character off `text`; negative for bytes that are not UTF-8. */
static UChar32 take_character(klynge_text *text, klynge_text *bytes) {
    klynge_text before = *text;
    UChar32 character = kl_take_character(text);
    *bytes = character < 0 ? kl_text_of(replacement)
                           : (klynge_text){before.bytes, before.length - text->length};
    return character;
}

/* C0, C1, line separators, and the marks that reorder what a terminal shows. */
static bool is_control(UChar32 c) {
    return (c >= 0 && c < ' ') || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

static bool is_ordinary(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* The same of each of eight bytes. */
static bool are_ordinary(const char *at) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    uint64_t odd = bytes | (bytes + ones) | (bytes - ' ' * ones) | ((bytes ^ '"' * ones) - ones) |
                   ((bytes ^ '\\' * ones) - ones);
    return !(odd & 0x80 * ones);
}

/* Moves what needs no escape in any format from the start of `text` to `out`. */
static void move_ordinary(kl_buffer *out, klynge_text *text) {
    size_t length = 0;
    for (size_t next = 0; next < text->length; length = next) {
        while (next + 8 <= text->length && are_ordinary(text->bytes + next))
            next += 8;
        if (next + 8 > text->length && text->length >= 8 &&
            are_ordinary(text->bytes + text->length - 8))
            next = text->length;
        while (next < text->length && is_ordinary(text->bytes[next]))
            next++;
        length = next;
        UChar32 c = next < text->length ? kl_next_character(*text, &next) : -1;
        if (c < 0 || c == '"' || c == '\\' || is_control(c))
            break;
    }
    kl_put(out, text->bytes, length);
    *text = kl_text_after(*text, length);
}

void kl_put_json_string(kl_buffer *out, klynge_text text) {
    kl_put(out, "\"", 1);
    for (move_ordinary(out, &text); text.length; move_ordinary(out, &text)) {
        klynge_text bytes;
        UChar32 character = take_character(&text, &bytes);
        if (character == '"' || character == '\\')
            kl_put(out, "\\", 1);
        if (character == '\n')
            kl_put(out, "\\n", 2);
        else if (is_control(character))
            kl_put_format(out, "\\u%04x", (unsigned)character);
        else
            kl_put(out, bytes.bytes, bytes.length);
    }
    kl_put(out, "\"", 1);
}

static bool is_number(klynge_text text) {
    char copy[40] = {0};
    double value = 0;
    return text.length < sizeof copy &&
           kl_parse_real(memcpy(copy, text.bytes, text.length), &value);
}

/* Spreadsheets in East Asia take the full-width forms too. */
static bool starts_formula(UChar32 c) {
    enum { FULL_WIDTH = 0xFEE0 };
    c -= c > FULL_WIDTH ? FULL_WIDTH : 0;
    return c == '=' || c == '+' || c == '-' || c == '@';
}

/* Blanks before the sign do not stop a spreadsheet, and control characters become blanks. */
static bool is_formula(klynge_text text) {
    for (klynge_text rest = text, bytes; rest.length;) {
        UChar32 c = take_character(&rest, &bytes);
        if (c != ' ' && !is_control(c))
            return starts_formula(c) && !is_number(text);
    }
    return false;
}

static bool holds_any(klynge_text text, const char *signs) {
    for (const char *sign = signs; *sign; sign++)
        if (memchr(text.bytes, *sign, text.length))
            return true;
    return false;
}

/* Takes text up to and with the next semicolon or line feed. */
static klynge_text take_piece(klynge_text *text) {
    size_t length = 0;
    while (length < text->length && text->bytes[length] != ';' && text->bytes[length] != '\n')
        length++;
    klynge_text piece = {text->bytes, KL_MIN(length + 1, text->length)};
    *text = kl_text_after(*text, piece.length);
    return piece;
}

/* A spreadsheet that splits at semicolons alone does not see our quotation marks, so there each
 * piece of a cell is a cell. "- an item" can call nothing, and is left as it was written. */
static bool is_inner_formula(klynge_text piece) {
    while (kl_starts_with(piece, "\""))
        piece = kl_text_after(piece, 1);
    return is_formula(piece) && (kl_starts_with(kl_trim(piece), "=") || holds_any(piece, "(|"));
}

static void put_csv_text(kl_buffer *out, klynge_text text) {
    for (move_ordinary(out, &text); text.length; move_ordinary(out, &text)) {
        klynge_text bytes;
        UChar32 character = take_character(&text, &bytes);
        if (character == '\r' && text.length && text.bytes[0] == '\n')
            continue;
        if (is_control(character) && character != '\n' && character != '\t')
            bytes = kl_text_of(" ");
        kl_put(out, "\"", character == '"');
        kl_put(out, bytes.bytes, bytes.length);
    }
}

void kl_put_csv_cell(kl_buffer *out, klynge_text text) {
    if (!text.length)
        return;
    bool has_pieces = holds_any(text, ";\n");
    bool quoted = has_pieces || holds_any(text, ",\"\t");
    kl_put(out, "\"", quoted);
    kl_put(out, "'", is_formula(text));
    put_csv_text(out, has_pieces ? take_piece(&text) : text);
    while (has_pieces && text.length) {
        klynge_text piece = take_piece(&text);
        kl_put(out, "'", is_inner_formula(piece));
        put_csv_text(out, piece);
    }
    kl_put(out, "\"", quoted);
}

static bool is_visible_ascii(char byte) {
    return byte > ' ' && byte <= '~';
}

/* Of the start of `text` that is visible ASCII with single spaces inside. */
static size_t plain_ascii_length(klynge_text text, size_t most) {
    size_t end = KL_MIN(text.length, most);
    size_t length = 0;
    for (size_t at = 0; at < end; at++) {
        if (is_visible_ascii(text.bytes[at]))
            length = at + 1;
        else if (text.bytes[at] != ' ' || at != length || !at)
            break;
    }
    return length;
}

void kl_put_plain(kl_buffer *out, klynge_text text, size_t most_characters) {
    size_t count = 0;
    bool gap = false;
    while (text.length) {
        size_t run = gap ? 0 : plain_ascii_length(text, most_characters - count);
        kl_put(out, text.bytes, run);
        count += run;
        text = kl_text_after(text, run);
        if (!text.length)
            return;
        klynge_text bytes;
        UChar32 character = take_character(&text, &bytes);
        if (character == ' ' || is_control(character)) {
            gap = count > 0;
            continue;
        }
        count += 1 + gap;
        if (count > most_characters) {
            kl_put_string(out, "…");
            return;
        }
        kl_put(out, " ", gap);
        kl_put(out, bytes.bytes, bytes.length);
        gap = false;
    }
}

void kl_put_count(kl_buffer *out, size_t count) {
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + count % 10);
    while (count /= 10);
    kl_put(out, digits + start, sizeof digits - start);
}

void kl_put_score(kl_buffer *out, double score) {
    enum { DIGITS = 6, LEAST = 100000 };
    /* A float times such a power of ten is exact in a double, and so rounds as in printf(). */
    if (!(score >= 0.001 && score < LEAST && (float)score == score)) {
        kl_put_format(out, "%.6g", score);
        return;
    }
    int decimals = 0;
    for (; score < LEAST; decimals++)
        score *= 10;
    char text[2 * DIGITS];
    char *start = text + sizeof text;
    long digits = lrint(score);
    for (; decimals && digits % 10 == 0; decimals--)
        digits /= 10;
    for (; digits || decimals >= 0; digits /= 10) {
        *--start = (char)('0' + digits % 10);
        if (--decimals == 0)
            *--start = '.';
    }
    kl_put(out, start, (size_t)(text + sizeof text - start));
}

void kl_put_share(kl_buffer *out, double share) {
    enum { ONE = 10000 };
    size_t parts = share > 0 ? (size_t)KL_MAX(KL_MIN(share, 1) * ONE + 0.5, 1) : 0;
    char digits[] = "0.0000";
    size_t length = 2;
    digits[0] = parts == ONE ? '1' : '0';
    parts %= ONE;
    do {
        digits[length++] = (char)('0' + parts * 10 / ONE);
        parts = parts * 10 % ONE;
    } while (parts);
    kl_put(out, digits, length);
}
