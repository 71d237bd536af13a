#include "text/regex.h"

#include <stdlib.h>
#include <unicode/uregex.h>
#include <unicode/ustring.h>

/* ICU ticks after each 10,000 steps of one match, about a tenth of a millisecond. A usual match
 * ends before its first tick. */
enum { MOST_TICKS_A_MATCH = 50, MOST_TICKS = 5000 };

struct kl_regex {
    URegularExpression *compiled;
    int ticks;
};

static UBool may_go_on(const void *regex, int32_t ticks_of_match) {
    return ticks_of_match < MOST_TICKS_A_MATCH && ++((kl_regex *)regex)->ticks < MOST_TICKS;
}

kl_regex *kl_regex_open(const char *pattern, bool ignore_case, const char *name, kl_error *error) {
    kl_regex *regex = calloc(1, sizeof *regex);
    UErrorCode status = regex ? U_ZERO_ERROR : U_MEMORY_ALLOCATION_ERROR;
    UParseError place = {0};
    UText text = UTEXT_INITIALIZER;
    utext_openUTF8(&text, pattern, -1, &status);
    URegularExpression *compiled =
        uregex_openUText(&text, ignore_case ? UREGEX_CASE_INSENSITIVE : 0, &place, &status);
    utext_close(&text);
    uregex_setMatchCallback(compiled, may_go_on, regex, &status);
    if (regex && U_SUCCESS(status)) {
        regex->compiled = compiled;
        return regex;
    }
    if (status == U_MEMORY_ALLOCATION_ERROR)
        kl_fail_memory(error);
    else
        kl_fail(error, KLYNGE_BAD_PARAMETER,
                "%s: '%s' is not a regular expression, at character %d (%s)", name, pattern,
                place.offset, u_errorName(status));
    free(regex);
    return NULL;
}

void kl_regex_close(kl_regex *regex) {
    if (regex)
        uregex_close(regex->compiled);
    free(regex);
}

static void fail_as_slow(kl_regex *regex, const char *text, const char *name, kl_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    const UChar *wide = uregex_pattern(regex->compiled, &length, &status);
    char pattern[sizeof error->message / 2] = "";
    u_strToUTF8(pattern, sizeof pattern - 1, NULL, wide, length, &status);
    kl_fail(error, KLYNGE_BAD_PARAMETER, "%s: '%s' takes too long on '%s'", name, pattern, text);
}

bool kl_regex_finds(kl_regex *regex, const char *text, const char *name, kl_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    UText subject = UTEXT_INITIALIZER;
    utext_openUTF8(&subject, text, -1, &status);
    uregex_setUText(regex->compiled, &subject, &status);
    bool found = uregex_find(regex->compiled, 0, &status);
    utext_close(&subject);
    if (U_FAILURE(status))
        fail_as_slow(regex, text, name, error);
    return found;
}
