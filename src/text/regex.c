#include "text/regex.h"

#include <unicode/uregex.h>
#include <unicode/ustring.h>

enum { TIME_LIMIT = 50 }; /* ICU's unit is about a tenth of a millisecond */

kl_regex *kl_regex_open(const char *pattern, bool ignore_case, const char *name, kl_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    UParseError place = {0};
    UText text = UTEXT_INITIALIZER;
    utext_openUTF8(&text, pattern, -1, &status);
    kl_regex *regex =
        uregex_openUText(&text, ignore_case ? UREGEX_CASE_INSENSITIVE : 0, &place, &status);
    utext_close(&text);
    uregex_setTimeLimit(regex, TIME_LIMIT, &status);
    if (U_FAILURE(status))
        kl_fail(error, KLYNGE_BAD_PARAMETER,
                "%s: '%s' is not a regular expression, at character %d (%s)", name, pattern,
                place.offset, u_errorName(status));
    return regex;
}

void kl_regex_close(kl_regex *regex) {
    uregex_close(regex);
}

static void fail_as_slow(kl_regex *regex, const char *text, const char *name, kl_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    const UChar *wide = uregex_pattern(regex, &length, &status);
    char pattern[sizeof error->message / 2] = "";
    u_strToUTF8(pattern, sizeof pattern - 1, NULL, wide, length, &status);
    kl_fail(error, KLYNGE_BAD_PARAMETER, "%s: '%s' takes too long on '%s'", name, pattern, text);
}

bool kl_regex_finds(kl_regex *regex, const char *text, const char *name, kl_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    UText subject = UTEXT_INITIALIZER;
    utext_openUTF8(&subject, text, -1, &status);
    uregex_setUText(regex, &subject, &status);
    bool found = uregex_find(regex, 0, &status);
    utext_close(&subject);
    if (U_FAILURE(status))
        fail_as_slow(regex, text, name, error);
    return found;
}
