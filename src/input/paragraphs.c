#include "input/paragraphs.h"

static bool ends_sentence(klynge_text line) {
    static const char *const signs[] = {".", "!", "?", ".\"", ".”", "。", "！", "？", "؟", "।"};
    for (size_t i = 0; i < KL_COUNT(signs); i++)
        if (line.length >= strlen(signs[i]) &&
            kl_starts_with(kl_text_after(line, line.length - strlen(signs[i])), signs[i]))
            return true;
    return false;
}

/* pdftotext seldom leaves an empty line. So a paragraph also ends with a sentence, unless its line
 * is as full as those above it, and the next word had no room. */
static klynge_text first_paragraph(klynge_text text) {
    size_t width = 0;
    for (klynge_text rest = text; rest.length;) {
        klynge_text line = kl_trim(kl_take_until(&rest, '\n'));
        klynge_text ahead = rest;
        klynge_text next = kl_trim(kl_take_until(&ahead, '\n'));
        size_t word = kl_take_until(&next, ' ').length;
        if (!word || (ends_sentence(line) && (!width || line.length + word < width - width / 10)))
            return (klynge_text){text.bytes, text.length - rest.length};
        width = KL_MAX(width, line.length);
    }
    return text;
}

/* `rest` is trimmed. */
static bool add_each(kl_source *source, klynge_text rest, kl_place place) {
    while (rest.length) {
        klynge_text paragraph = first_paragraph(rest);
        rest = kl_trim(kl_text_after(rest, paragraph.length));
        place.line++;
        if (!kl_set_add_text(source->set, kl_trim(paragraph), place, source->error) ||
            !kl_hand_on_if_full(source))
            return false;
    }
    return true;
}

bool kl_add_paragraphs(kl_source *source, const kl_buffer *text, const char *if_blank) {
    kl_place file = {source->stream.place.source, 0};
    if (text->failed)
        return kl_fail_memory(source->error);
    klynge_text whole = kl_trim((klynge_text){text->items, text->count});
    if (!whole.length)
        return kl_fail_at(source->error, KLYNGE_BAD_INPUT, file, "%s", if_blank);
    if (source->reader->split == KL_SPLIT_LINES)
        return add_each(source, whole, file);
    return kl_set_add_text(source->set, whole, file, source->error);
}

void kl_split_lone_document(kl_reader *reader, const char *name) {
    if (reader->split != KL_SPLIT_USUAL || !kl_name_among(kl_extension_of(name), "docx|pdf"))
        return;
    reader->split = KL_SPLIT_LINES;
    kl_note(reader, "%s: as the only source, it is read as one document a paragraph", name);
}
