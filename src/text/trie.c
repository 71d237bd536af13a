#include "text/trie.h"

#include <stdlib.h>
#include <unicode/udata.h>

/* A state is a place in the trie, above the count of units that are left of a chain there. */
enum { CHAIN_BITS = 4, CHAIN_MASK = (1 << CHAIN_BITS) - 1 };
enum { LONGEST_LIST = 5, WIDE_KIND_BITS = 6, FIRST_NARROW_VALUE = 0x20 };

static UBool has_known_layout(void *context, const char *type, const char *name,
                              const UDataInfo *info) {
    (void)context, (void)type, (void)name;
    return !memcmp(info->dataFormat, "Dict", sizeof info->dataFormat) &&
           info->formatVersion[0] == 1;
}

kl_trie *kl_trie_open(const char *name) {
    enum { START, TYPE = 4, TRANSFORM }; /* the numbers of the header */
    kl_trie *trie = calloc(1, sizeof *trie);
    if (!trie)
        return NULL;
    UErrorCode status = U_ZERO_ERROR;
    trie->file = udata_openChoice("ICUDATA-brkitr", "dict", name, has_known_layout, NULL, &status);
    if (U_FAILURE(status)) {
        free(trie);
        return NULL;
    }
    const uint32_t *header = udata_getMemory(trie->file);
    trie->units = (const char *)header + header[START];
    trie->wide = header[TYPE] & 1;
    trie->first_letter = (uint16_t)header[TRANSFORM];
    return trie;
}

void kl_trie_close(kl_trie *trie) {
    if (trie)
        udata_close(trie->file);
    free(trie);
}

typedef struct {
    const void *units;
    bool wide;
    uint32_t at;
} reader;

KL_INLINE uint32_t peek(reader in) {
    return in.wide ? ((const uint16_t *)in.units)[in.at] : ((const uint8_t *)in.units)[in.at];
}

KL_INLINE uint32_t take(reader *in) {
    uint32_t unit = peek(*in);
    in->at++;
    return unit;
}

/* `firsts` ascends to a number that no lead reaches: a lead from firsts[n] on has n more units. */
KL_INLINE uint32_t take_number(reader *in, uint32_t lead, const uint32_t *firsts) {
    int more = 0;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no lead is KL_NONE */
    while (lead >= firsts[more + 1])
        more++;
    uint32_t number = lead - firsts[more];
    for (; more; more--)
        number = number << (in->wide ? 16 : 8) | take(in);
    return number;
}

KL_INLINE uint32_t take_jump(reader *in) {
    static const uint32_t wide[] = {0, 0xFC00, 0xFFFF, KL_NONE};
    static const uint32_t narrow[] = {0, 0xC0, 0xF0, 0xFE, 0xFF, KL_NONE};
    return take_number(in, take(in), in->wide ? wide : narrow);
}

/* That of a leaf, or the jump in a branch's list. */
KL_INLINE uint32_t take_value(reader *in) {
    static const uint32_t wide[] = {0, 0x4000, 0x7FFF, KL_NONE};
    static const uint32_t narrow[] = {0x10, 0x51, 0x6C, 0x7E, 0x7F, KL_NONE};
    return in->wide ? take_number(in, take(in) & 0x7FFF, wide)
                    : take_number(in, take(in) >> 1, narrow);
}

KL_INLINE bool is_leaf(reader in) {
    return in.wide ? peek(in) & 0x8000 : peek(in) >= FIRST_NARROW_VALUE && peek(in) & 1;
}

typedef struct {
    uint32_t value; /* or KL_NONE */
    uint32_t kind;  /* tells a branch from a chain, and how long it is */
} node_head;

KL_INLINE node_head take_head(reader *in) {
    static const uint32_t wide[] = {1, 0x101, 0x1FF, KL_NONE};
    if (!in->wide) {
        uint32_t value = peek(*in) >= FIRST_NARROW_VALUE ? take_value(in) : KL_NONE;
        return (node_head){value, take(in)};
    }
    uint32_t unit = take(in);
    uint32_t lead = unit >> WIDE_KIND_BITS;
    return (node_head){lead ? take_number(in, lead, wide) : KL_NONE, unit % (1U << WIDE_KIND_BITS)};
}

KL_INLINE kl_step arrive(reader in) {
    uint32_t to = is_leaf(in) ? KL_NONE : in.at << CHAIN_BITS;
    uint32_t value = to == KL_NONE ? take_value(&in) : take_head(&in).value;
    return (kl_step){.to = to, .cost = (uint16_t)KL_MIN(value, KL_NO_WORD)};
}

KL_INLINE kl_step follow_chain(reader in, uint32_t left, uint32_t unit) {
    if (take(&in) != unit)
        return (kl_step){.to = KL_NONE, .cost = KL_NO_WORD};
    return --left ? (kl_step){.to = in.at << CHAIN_BITS | left, .cost = KL_NO_WORD} : arrive(in);
}

/* A binary search down to a short list, whose last entry has its node right behind it. */
KL_INLINE kl_step follow_branch(reader in, uint32_t count, uint32_t unit) {
    while (count > LONGEST_LIST) {
        bool below = unit < take(&in);
        uint32_t jump = take_jump(&in);
        in.at += below ? jump : 0;
        count = (count + !below) / 2;
    }
    for (; count > 1; count--) {
        bool found = take(&in) == unit;
        if (found && is_leaf(in))
            return arrive(in);
        uint32_t jump = take_value(&in);
        if (found)
            return arrive((reader){in.units, in.wide, in.at + jump});
    }
    return follow_chain(in, 1, unit);
}

KL_INLINE kl_step follow(const void *units, bool wide, uint32_t from, uint32_t unit) {
    reader in = {units, wide, from >> CHAIN_BITS};
    if (from & CHAIN_MASK)
        return follow_chain(in, from & CHAIN_MASK, unit);
    uint32_t first_chain = wide ? 0x30 : 0x10;
    uint32_t kind = take_head(&in).kind;
    if (kind >= first_chain)
        return follow_chain(in, kind - first_chain + 1, unit);
    uint32_t count = (kind ? kind : take(&in)) + 1;
    return follow_branch(in, count, unit);
}

kl_step kl_read_step(const kl_trie *trie, uint32_t from, uint16_t letter) {
    uint32_t unit = (uint32_t)letter - trie->first_letter;
    kl_step step =
        trie->wide ? follow(trie->units, true, from, unit) : follow(trie->units, false, from, unit);
    return (kl_step){from, step.to, letter, step.cost};
}
