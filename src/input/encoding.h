/* Bytes to UTF-8, by ICU. */
#ifndef KL_ENCODING_H
#define KL_ENCODING_H

#include "base/buffer.h"
#include "input/scan.h"

/* Valid, and with no more than a stray NUL: many mark UTF-16 or a binary file. */
bool kl_is_utf8(klynge_text bytes);

static inline klynge_text kl_without_signature(klynge_text text) {
    static const char mark[] = "\xEF\xBB\xBF";
    return kl_starts_with(text, mark) ? kl_text_after(text, strlen(mark)) : text;
}

bool kl_is_charset(const char *name);

/* Appends `bytes` to `text` as UTF-8. They are read by their signature, else as `declared`, which
 * may be NULL, else as ICU's detector says; `*detected` then names its choice, and is otherwise
 * NULL. A signature stays in the text as U+FEFF. Fails for bytes that are not text. */
bool kl_to_utf8(klynge_text bytes, const char *declared, kl_buffer *text, const char **detected,
                kl_place place, kl_error *error);

#endif
