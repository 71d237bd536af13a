/* How much input is read before it is refused. docs/limits.md lists the same figures. */
#ifndef KL_INPUT_LIMITS_H
#define KL_INPUT_LIMITS_H

#include "base/common.h"

enum {
    KL_MOST_RECORDS = 10000000,
    KL_MOST_FIELDS = 10000,
    KL_MOST_NAME_BYTES = 4096, /* of the dotted path to a value in JSON */
    KL_MOST_NESTING = 64,
    KL_MOST_JSON_VALUES = 20000000, /* of a document or a reply, which is parsed whole */
    KL_VALUES_IN_OBJECT = 8,
    KL_MOST_SOURCE_MIB = 16384,
    KL_MOST_HELD_MIB = 2000,    /* json-c and ICU take lengths as int */
    KL_FREE_INFLATED_MIB = 128, /* up to here, gzip may expand by any factor */
    KL_MOST_EXPANSION = 200,
    KL_MOST_PAGE_BYTES = 64 << 20,
    KL_FREE_UNPACKED_BYTES = 1 << 20, /* of an HTTP body, whatever its factor */
    KL_MOST_XML_NESTING = 256,
    KL_MOST_XML_ATTRIBUTES = 1000, /* of one element, with the namespaces in force */
    KL_MOST_PDF_SECONDS = 60,      /* its text is limited as a page is */
    KL_MOST_PDF_MEMORY_MIB = 2048,
};

static inline bool kl_expands_too_much(size_t packed, size_t unpacked) {
    return unpacked >> 20 >= KL_FREE_INFLATED_MIB && unpacked / KL_MOST_EXPANSION > packed;
}

#endif
