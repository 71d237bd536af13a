/* The tags and entities that search engines, feeds and editors leave in a field.
 *
 * A field is not known to be HTML, so an HTML parser would eat the words of "vector<int>" or
 * "<name@host>". Here only that goes which plain text does not look like: a closing tag, a tag that
 * is closed somewhere in the value or has an attribute with a value, and a few such as <br>.
 */
#ifndef KL_MARKUP_H
#define KL_MARKUP_H

#include "base/buffer.h"
#include "base/common.h"

static inline bool kl_may_hold_markup(klynge_text text) {
    return text.length &&
           (memchr(text.bytes, '<', text.length) || memchr(text.bytes, '&', text.length));
}

/* Works in place and in linear time, and returns the new length. A block such as a paragraph leaves
 * an empty line, which no phrase crosses. */
size_t kl_strip_markup(char *bytes, size_t length);

/* `text` itself if it has no markup; else a copy without, which replaces what `room` held. */
klynge_text kl_without_markup(klynge_text text, kl_buffer *room);

#endif
