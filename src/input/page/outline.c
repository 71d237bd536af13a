#include "input/page/outline.h"

#include <stdlib.h>

#include "input/encoding.h"
#include "input/scan.h"

/* UTF-8 writes U+0080 to U+00BF as LATIN_LEAD and then their number. */
enum { DELETE = 0x7F, LATIN_LEAD = 0xC2, NO_BREAK_SPACE = 0xA0, SOFT_HYPHEN = 0xAD };

void kl_outline_free(kl_outline *outline) {
    kl_buffer_free(&outline->text);
    kl_buffer_free(&outline->title);
    free(outline->runs.items);
    free(outline->elements.items);
    free(outline->blocks.items);
}

kl_marked_text kl_outline_finish(kl_outline *outline) {
    kl_run *runs = outline->runs.items;
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < outline->blocks.count; i++) {
        const kl_text_block *block = &outline->blocks.items[i];
        for (; next < block->end_run; next++) {
            kl_run run = runs[next];
            run.marks |= block->is_main ? KL_MARK_MAIN : 0;
            run.marks |= block->traits & KL_IS_HEADING ? KL_MARK_HEADING : 0;
            kept -= kept && runs[kept - 1].marks == run.marks;
            runs[kept++] = run;
        }
    }
    return (kl_marked_text){{outline->text.items, outline->text.count}, runs, kept};
}

/* ---- Elements ---- */

static kl_open_element innermost(const kl_outliner *self) {
    return self->open.items[self->open.count - 1];
}

bool kl_outliner_begin(kl_outliner *self, kl_outline *outline) {
    *self = (kl_outliner){.outline = outline};
    self->failed = !KL_PUSH(&outline->elements, (kl_element){0}) ||
                   !KL_PUSH(&self->open, (kl_open_element){0});
    return !self->failed;
}

bool kl_outliner_end(kl_outliner *self) {
    free(self->open.items);
    kl_put(&self->outline->text, "", 0);
    kl_put(&self->outline->title, "", 0);
    return !self->failed && !self->outline->text.failed && !self->outline->title.failed;
}

static void end_block(kl_outliner *self) {
    self->in_block = false;
    self->spacing = KL_EMPTY_LINE;
}

void kl_outline_open(kl_outliner *self, uint32_t traits) {
    kl_open_element outer = innermost(self);
    /* An image may have a title too. */
    if (traits & KL_IS_TITLE && (outer.traits & KL_IS_HIDDEN || self->title_count++))
        traits &= ~KL_IS_TITLE;
    kl_open_element inner = {(uint32_t)self->outline->elements.count, outer.traits | traits};
    self->failed |= !KL_PUSH(&self->outline->elements, (kl_element){outer.element, traits}) ||
                    !KL_PUSH(&self->open, inner);
    if (inner.traits & KL_IS_HIDDEN)
        return;
    /* Two line breaks make a paragraph. */
    if (traits & KL_IS_BLOCK || (traits & KL_IS_LINE_BREAK && self->spacing == KL_EMPTY_LINE))
        end_block(self);
    else if (traits & KL_IS_LINE_BREAK)
        self->spacing = KL_EMPTY_LINE;
}

void kl_outline_close(kl_outliner *self) {
    if (self->open.count == 1)
        return;
    kl_open_element closed = self->open.items[--self->open.count];
    self->least_depth = KL_MIN(self->least_depth, self->open.count);
    if (self->outline->elements.items[closed.element].traits & KL_IS_BLOCK &&
        !(closed.traits & KL_IS_HIDDEN))
        end_block(self);
}

/* ---- Text ---- */

KL_INLINE klynge_text skip_blanks(klynge_text text, bool keeps_lines, kl_spacing *spacing) {
    while (text.length) {
        uint8_t byte = (uint8_t)*text.bytes;
        uint8_t latin = byte == LATIN_LEAD ? (uint8_t)text.bytes[1] : 0;
        if (keeps_lines && byte == '\n')
            *spacing = *spacing >= KL_NEW_LINE ? KL_EMPTY_LINE : KL_NEW_LINE;
        else if (byte <= ' ' || byte == DELETE || latin == NO_BREAK_SPACE)
            *spacing = KL_MAX(*spacing, KL_SPACE);
        else if (latin != SOFT_HYPHEN)
            break;
        text = kl_text_after(text, latin ? 2 : 1);
    }
    return text;
}

static bool is_plain(uint8_t byte) {
    return byte > ' ' && byte != DELETE && byte != LATIN_LEAD;
}

/* By the control characters from U+0080 on, pages mean those of Windows. */
static void put_latin(kl_buffer *out, const char *character) {
    kl_error ignored = {0};
    const char *detected = NULL;
    if ((uint8_t)character[1] < NO_BREAK_SPACE)
        kl_to_utf8((klynge_text){character + 1, 1}, "windows-1252", out, &detected,
                   (kl_place){"", 0}, &ignored);
    else
        kl_put(out, character, 2);
}

/* Copies words that single spaces set apart, and returns what follows them. */
static klynge_text put_words(kl_buffer *out, klynge_text text) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    if (*bytes == LATIN_LEAD) {
        put_latin(out, text.bytes);
        return kl_text_after(text, 2);
    }
    size_t end = 1;
    while (end + 1 < text.length && is_plain(bytes[end + (bytes[end] == ' ')]))
        end++;
    kl_put(out, text.bytes, end);
    return kl_text_after(text, end);
}

static void add_to_title(kl_outliner *self, klynge_text text) {
    kl_buffer *title = &self->outline->title;
    kl_spacing spacing = KL_NO_SPACE;
    while (text.length) {
        text = skip_blanks(text, false, &spacing);
        if (spacing && title->count && title->items[title->count - 1] != ' ')
            kl_put(title, " ", 1);
        spacing = KL_NO_SPACE;
        if (text.length)
            text = put_words(title, text);
    }
}

/* Spacing goes to the run before it, except that a space after a link is no link. */
static void put_spacing(kl_outliner *self) {
    kl_outline *outline = self->outline;
    if (outline->runs.count && self->spacing) {
        kl_put(&outline->text, self->spacing == KL_SPACE ? " " : "\n\n",
               self->spacing == KL_EMPTY_LINE ? 2 : 1);
        kl_run *last = &outline->runs.items[outline->runs.count - 1];
        if (!last->marks || !self->in_block)
            last->end = (uint32_t)outline->text.count;
    }
    self->spacing = KL_NO_SPACE;
}

/* Makes the last block and the last run those that the next character belongs to. */
static bool continue_block(kl_outliner *self, uint32_t marks) {
    kl_outline *outline = self->outline;
    if (!KL_RESERVE(&outline->blocks, 1) || !KL_RESERVE(&outline->runs, 1))
        return false;
    if (!self->in_block || outline->runs.items[outline->runs.count - 1].marks != marks)
        outline->runs.items[outline->runs.count++] = (kl_run){0, marks};
    if (!self->in_block)
        outline->blocks.items[outline->blocks.count++] = (kl_text_block){0};
    self->block_depth =
        self->in_block ? KL_MIN(self->block_depth, self->least_depth) : self->open.count;
    self->least_depth = self->open.count;
    self->in_block = true;
    return true;
}

/* A character of three bytes is mostly a syllable or a word, and counts as two letters. */
static uint32_t letters_in(const char *bytes, size_t length) {
    uint32_t letters = 0;
    for (size_t i = 0; i < length; i++)
        letters += (((uint8_t)bytes[i] & 0xC0) != 0x80) + ((uint8_t)bytes[i] >= 0xE0);
    return letters;
}

static void count_text(kl_outliner *self, size_t start, uint32_t marks) {
    kl_outline *outline = self->outline;
    kl_text_block *block = &outline->blocks.items[outline->blocks.count - 1];
    uint32_t letters = letters_in(outline->text.items + start, outline->text.count - start);
    outline->runs.items[outline->runs.count - 1].end = (uint32_t)outline->text.count;
    block->element = self->open.items[self->block_depth - 1].element;
    block->traits = self->open.items[self->block_depth - 1].traits;
    block->end_run = (uint32_t)outline->runs.count;
    block->size += letters;
    block->link_size += marks ? letters : 0;
}

void kl_outline_add_text(kl_outliner *self, klynge_text text) {
    uint32_t traits = innermost(self).traits;
    if (traits & KL_IS_TITLE)
        add_to_title(self, text);
    if (traits & KL_IS_HIDDEN || self->failed)
        return;
    uint32_t marks = traits & KL_IS_LINK ? KL_MARK_LINK : 0;
    while ((text = skip_blanks(text, traits & KL_IS_PREFORMATTED, &self->spacing)).length) {
        size_t start = self->outline->text.count;
        put_spacing(self);
        text = put_words(&self->outline->text, text);
        self->failed = self->outline->text.failed || !continue_block(self, marks);
        if (self->failed)
            return;
        count_text(self, start, marks);
    }
}
