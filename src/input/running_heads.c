#include "input/running_heads.h"

#include <stdlib.h>

#include "base/strings.h"
#include "input/scan.h"

/* Left and right pages may have heads of their own, and some pages none. */
enum { EDGE_LINES = 3, LEAST_PAGES = 3, PAGES_FOR_EACH_USE = 3 };

typedef struct {
    size_t pages, last_page;
    bool was_kept;
} tally;

typedef struct {
    klynge_text text;
    uint32_t pattern;
} edge_line;

typedef struct {
    kl_strings patterns; /* lines without their digits */
    KL_VECTOR(tally) tallies;
    KL_VECTOR(edge_line) lines;
    size_t pages;
    kl_buffer room;
} survey;

static bool count_line(survey *self, klynge_text line) {
    klynge_text shown = kl_trim(line);
    self->room.count = 0;
    kl_put(&self->room, "", 0);
    for (size_t i = 0; i < shown.length; i++)
        kl_put(&self->room, shown.bytes + i, !kl_is_ascii_digit(shown.bytes[i]));
    if (self->room.failed)
        return false;
    uint32_t pattern =
        kl_strings_add(&self->patterns, (klynge_text){self->room.items, self->room.count});
    if (pattern == KL_NONE ||
        (pattern == self->tallies.count && !KL_PUSH(&self->tallies, (tally){0})))
        return false;
    tally *uses = &self->tallies.items[pattern];
    uses->pages += uses->last_page != self->pages;
    uses->last_page = self->pages;
    return KL_PUSH(&self->lines, (edge_line){line, pattern});
}

static bool count_page(survey *self, klynge_text page) {
    size_t filled = 0;
    for (klynge_text rest = page; rest.length;)
        filled += kl_trim(kl_take_line(&rest)).length > 0;
    self->pages++;
    for (size_t at = 0; page.length;) {
        klynge_text line = kl_take_line(&page);
        if (!kl_trim(line).length)
            continue;
        if ((at < EDGE_LINES || at + EDGE_LINES >= filled) && !count_line(self, line))
            return false;
        at++;
    }
    return true;
}

static void put_other_lines(kl_buffer *out, survey *self, klynge_text rest) {
    size_t least = KL_MAX(LEAST_PAGES, self->pages / PAGES_FOR_EACH_USE);
    for (size_t i = 0; i < self->lines.count; i++) {
        edge_line line = self->lines.items[i];
        tally *uses = &self->tallies.items[line.pattern];
        if (uses->pages >= least && uses->was_kept) {
            size_t before = (size_t)(line.text.bytes - rest.bytes);
            kl_put(out, rest.bytes, before);
            rest = kl_text_after(rest, before + line.text.length);
        }
        uses->was_kept = true;
    }
    kl_put(out, rest.bytes, rest.length);
}

void kl_put_without_running_heads(kl_buffer *out, klynge_text text) {
    survey self = {0};
    for (klynge_text rest = text; rest.length && !out->failed;)
        out->failed = !count_page(&self, kl_take_until(&rest, '\f'));
    put_other_lines(out, &self, text);
    kl_strings_free(&self.patterns);
    free(self.tallies.items);
    free(self.lines.items);
    kl_buffer_free(&self.room);
}
