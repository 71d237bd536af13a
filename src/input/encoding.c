#include "input/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/utf8.h>

enum { RUN = 128, BYTES_FOR_EACH_NUL = 32, MOST_GROWTH = 3, MOST_BYTES_DETECTED = 1 << 20 };

KL_INLINE bool is_ascii_run(const uint8_t *bytes) {
    uint8_t seen = 0;
    for (size_t i = 0; i < RUN; i++)
        seen |= bytes[i] | (uint8_t)(bytes[i] - 1);
    return seen < 0x80;
}

KL_VECTORISED bool kl_is_utf8(klynge_text bytes) {
    const uint8_t *units = (const uint8_t *)bytes.bytes;
    size_t nul_count = 0;
    for (size_t at = 0; at < bytes.length;) {
        size_t end = KL_MIN(at + RUN, bytes.length);
        if (end - at == RUN && is_ascii_run(units + at))
            at = end;
        while (at < end) {
            UChar32 character = 0;
            U8_NEXT(units, at, bytes.length, character);
            if (character < 0)
                return false;
            nul_count += !character;
        }
    }
    return nul_count <= bytes.length / BYTES_FOR_EACH_NUL;
}

bool kl_is_charset(const char *name) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_close(ucnv_open(name, &status));
    return *name && U_SUCCESS(status);
}

/* The name is one of ICU's constants, and outlives the detector. */
static const char *detect(klynge_text bytes, UErrorCode *status) {
    UCharsetDetector *detector = ucsdet_open(status);
    ucsdet_setText(detector, bytes.bytes, (int32_t)KL_MIN(bytes.length, MOST_BYTES_DETECTED),
                   status);
    const UCharsetMatch *match = ucsdet_detect(detector, status);
    const char *name = match ? ucsdet_getName(match, status) : NULL;
    ucsdet_close(detector);
    return name;
}

bool kl_to_utf8(klynge_text bytes, const char *declared, kl_buffer *text, const char **detected,
                kl_place place, kl_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = (int32_t)bytes.length;
    const char *charset = ucnv_detectUnicodeSignature(bytes.bytes, length, NULL, &status);
    *detected = NULL;
    if (!charset)
        charset = declared;
    if (!charset)
        charset = *detected = detect(bytes, &status);

    size_t room = KL_MIN(MOST_GROWTH * bytes.length + 1, INT32_MAX);
    if (!KL_RESERVE(text, room))
        return kl_fail_memory(error);
    char *target = text->items + text->count;
    length = ucnv_convert("UTF-8", charset, target, (int32_t)room, bytes.bytes, length, &status);
    if (!charset || U_FAILURE(status) || memchr(target, '\0', (size_t)length))
        return kl_fail_at(error, KLYNGE_BAD_INPUT, place, "this is not text in a known encoding");
    text->count += (size_t)length;
    return true;
}
