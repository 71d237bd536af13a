#include "input/office/numbers.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/number.h"
#include "input/names.h"
#include "input/scan.h"

enum {
    DAY = 86400,
    SHOWN_DIGITS = 15,
    DAYS_FROM_1900_TO_1904 = 1462,
    DAYS_FROM_1900_TO_1970 = 25569,
    DAYS_FROM_1900_TO_10000 = 2958466,
    FALSE_LEAP_DAY = 60, /* Excel has a 29 February 1900 */
};

/* Takes one sign off `code`, in lower case; 0 for what is shown as it stands or is a colour. */
static char take_sign(klynge_text *code, kl_number_format *format) {
    char sign = *code->bytes;
    *code = kl_text_after(*code, 1);
    if (sign == '"')
        kl_take_until(code, '"');
    else if (sign == '[')
        format->is_duration |= kl_name_among(kl_take_until(code, ']'), "h|hh|m|mm|s|ss");
    else if (sign == '\\' || sign == '_' || sign == '*')
        *code = kl_text_after(*code, code->length > 0);
    else
        return (char)(kl_is_ascii_letter(sign) ? sign | 0x20 : sign);
    return 0;
}

kl_number_format kl_parse_number_format(klynge_text code) {
    kl_number_format format = {0};
    bool has_m = false;
    size_t zeros = 0;
    size_t length = code.length;
    for (char sign = 0; code.length && (sign = take_sign(&code, &format)) != ';';) {
        format.has_date |= sign == 'y' || sign == 'd';
        format.has_time |= sign == 'h' || sign == 's';
        format.is_percentage |= sign == '%';
        has_m |= sign == 'm';
        zeros += sign == '0';
    }
    format.has_time |= format.is_duration;
    format.has_date |= has_m && !format.has_time; /* beside those, m is minutes */
    format.least_digits = zeros == length && zeros <= SHOWN_DIGITS ? (uint8_t)zeros : 0;
    return format;
}

kl_number_format kl_built_in_number_format(size_t id) {
    bool is_asian_time = id >= 32 && id <= 35;
    bool is_asian = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    return (kl_number_format){
        .has_date = (id >= 14 && id <= 17) || id == 22 || (is_asian && !is_asian_time),
        .has_time = (id >= 18 && id <= 22) || (id >= 45 && id <= 47) || is_asian_time,
        .is_duration = id == 46,
        .is_percentage = id == 9 || id == 10,
    };
}

static void put_digits(kl_buffer *out, const char *before, int64_t number, size_t least) {
    char digits[20];
    size_t start = sizeof digits;
    for (; number || sizeof digits - start < least; number /= 10)
        digits[--start] = (char)('0' + number % 10);
    kl_put_string(out, before);
    kl_put(out, digits + start, sizeof digits - start);
}

static void put_date(kl_buffer *out, int64_t day, bool from_1904) {
    day += from_1904 ? DAYS_FROM_1900_TO_1904 : day < FALSE_LEAP_DAY;
    time_t moment = (day - DAYS_FROM_1900_TO_1970) * DAY;
    struct tm date;
    gmtime_r(&moment, &date);
    put_digits(out, "", date.tm_year + 1900, 4);
    put_digits(out, "-", date.tm_mon + 1, 2);
    put_digits(out, "-", date.tm_mday, 2);
}

static void put_moment(kl_buffer *out, double days, kl_number_format format, bool from_1904) {
    int64_t seconds = llround(days * DAY);
    if (format.has_date)
        put_date(out, seconds / DAY, from_1904);
    if (!format.has_time)
        return;
    seconds = format.is_duration && !format.has_date ? seconds : seconds % DAY;
    put_digits(out, format.has_date ? " " : "", seconds / 3600, 2);
    put_digits(out, ":", seconds / 60 % 60, 2);
    put_digits(out, ":", seconds % 60, 2);
}

/* 0.1 is stored as 0.10000000000000001. The decimal sign is a point whatever the locale's is. */
static void put_real(kl_buffer *out, double value) {
    char text[40];
    snprintf(text, sizeof text, "%.*g", SHOWN_DIGITS, value);
    size_t whole = strspn(text, "-0123456789");
    size_t sign = text[whole] == 'e' ? 0 : strcspn(text + whole, "0123456789");
    kl_put(out, text, whole);
    kl_put(out, ".", sign > 0);
    kl_put_string(out, text + whole + sign);
}

void kl_put_cell_number(kl_buffer *out, klynge_text stored, kl_number_format format,
                        bool from_1904) {
    klynge_text whole = kl_without_zero_fraction(stored);
    bool is_whole = strspn(stored.bytes, "0123456789") == whole.length;
    bool is_moment = format.has_date || format.has_time;
    bool is_tidy = is_whole || (stored.length <= SHOWN_DIGITS && !strpbrk(stored.bytes, "Ee"));
    double value = 0;
    if ((is_tidy && !is_moment && !format.is_percentage) || !kl_parse_real(stored.bytes, &value)) {
        for (size_t i = whole.length; is_whole && i < format.least_digits; i++)
            kl_put(out, "0", 1);
        kl_put(out, whole.bytes, whole.length);
    } else if (is_moment && value >= 0 && value < DAYS_FROM_1900_TO_10000) {
        put_moment(out, value, format, from_1904);
    } else {
        put_real(out, format.is_percentage && isfinite(100 * value) ? 100 * value : value);
        kl_put(out, "%", format.is_percentage);
    }
}
