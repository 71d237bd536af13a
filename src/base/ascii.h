/* Classes of ASCII characters, which unlike those of <ctype.h> are the same in every locale. */
#ifndef KL_ASCII_H
#define KL_ASCII_H

#include <stdbool.h>

static inline bool kl_is_ascii_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool kl_is_ascii_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool kl_is_blank(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

#endif
