#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

bool kl_parse_real(const char *text, double *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return false;
    char *end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && !*end && isfinite(*value);
}
