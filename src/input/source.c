#include "input/source.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>

#include "input/encoding.h"
#include "input/page/records.h"

void kl_note(const kl_reader *reader, const char *format, ...) {
    if (!reader->note)
        return;
    kl_error note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    reader->note(reader->user, note.message);
}

bool kl_report_reading(const kl_reader *reader, double done) {
    return !reader->progress || reader->progress(reader->user, "reading", done);
}

bool kl_go_on_reading(const kl_source *source, double done) {
    return kl_report_reading(source->reader, done) ||
           kl_fail(source->error, KLYNGE_CANCELLED, "cancelled");
}

int kl_reader_threads(const kl_reader *reader) {
    return reader->threads ? reader->threads : omp_get_max_threads();
}

bool kl_skip(kl_source *source, const kl_error *fault) {
    if (fault->status == KLYNGE_NO_MEMORY)
        return kl_fail_memory(source->error);
    kl_note(source->reader, "skipped %s", fault->message);
    source->skipped++;
    return true;
}

bool kl_hand_on_if_full(kl_source *source) {
    kl_outlet *outlet = source->outlet;
    if (!outlet || source->set->size < KL_BATCH_SIZE)
        return true;
    outlet->failed = !outlet->handle(outlet->user, source->set, source->error);
    outlet->batch_count++;
    kl_set_empty(source->set);
    return !outlet->failed;
}

static bool read_whole_text(kl_source *source) {
    klynge_text text;
    return kl_stream_peek(&source->stream, KL_WHOLE_STREAM, &text) &&
           kl_set_add_text(source->set, text, (kl_place){source->stream.place.source, 0},
                           source->error);
}

klynge_text kl_extension_of(const char *path) {
    klynge_text name = kl_text_of(basename(path));
    for (const char *dot; (dot = memrchr(name.bytes, '.', name.length));) {
        klynge_text extension = kl_text_after(name, (size_t)(dot - name.bytes) + 1);
        if (!kl_name_among(extension, "gz"))
            return extension;
        name.length -= extension.length + 1;
    }
    return kl_text_of("");
}

bool kl_is_page_name(const char *path) {
    return kl_name_among(kl_extension_of(path), "html|htm|xhtml|shtml");
}

/* A line of text may start with a tag such as "[PATCH]" or "[1]"; more text then follows it. */
static bool starts_as_json(klynge_text sample) {
    klynge_text rest = kl_trim(sample);
    if (!rest.length || rest.bytes[0] != '[')
        return rest.length && rest.bytes[0] == '{';
    klynge_text line = kl_trim(kl_text_after(kl_take_line(&rest), 1));
    if (!line.length || strchr("{[\"", line.bytes[0]))
        return true;
    kl_take_until(&line, ']');
    return !line.length;
}

static bool read_by_content(kl_source *source) {
    klynge_text sample;
    if (!kl_stream_peek_until(&source->stream, KL_SAMPLE_SIZE, ' ', &sample))
        return false;
    if (starts_as_json(sample))
        return kl_read_json(source);
    if (!kl_stream_peek(&source->stream, KL_SAMPLE_SIZE, &sample))
        return false;
    const kl_reader *reader = source->reader;
    if (reader->separator || reader->header != KL_HEADER_FOUND || kl_has_columns(sample))
        return kl_read_csv(source, ',');
    return kl_read_text_lines(source);
}

/* Where pages are expected, a fragment of one is enough. */
static bool starts_as_page(const kl_source *source, klynge_text start) {
    return kl_starts_as_html(start) || (source->reader->purpose == KL_FOR_EXTRACTING &&
                                        kl_starts_with(kl_trim(kl_without_signature(start)), "<"));
}

static bool read_by_start(kl_source *source, klynge_text extension) {
    klynge_text start;
    if (!kl_stream_peek_bytes(&source->stream, 1, &start))
        return false;
    if (kl_starts_with(start, "WARC/"))
        return kl_read_warc(source);
    if (!kl_stream_peek_bytes(&source->stream, KL_SAMPLE_SIZE, &start))
        return false;
    if (starts_as_page(source, start))
        return kl_read_html(source);
    if (kl_name_among(extension, "xml|pdf|rtf|doc|docx|xls|xlsx|odt|ods"))
        return kl_fail_at(source->error, KLYNGE_BAD_INPUT,
                          (kl_place){source->stream.place.source, 0},
                          "this format is not read; save it as text, CSV, JSON or HTML");
    return source->in_folder ? read_whole_text(source) : read_by_content(source);
}

static bool read_by_name(kl_source *source, const char *path) {
    klynge_text extension = kl_extension_of(path);
    kl_split split = source->reader->split;
    if (kl_is_page_name(path))
        return kl_read_html(source);
    if (kl_name_among(extension, "warc|wet"))
        return kl_read_warc(source);
    if (kl_name_among(extension, "json|jsonl|ndjson"))
        return kl_read_json(source);
    if (kl_name_among(extension, "csv"))
        return kl_read_csv(source, ',');
    if (kl_name_among(extension, "tsv|tab"))
        return kl_read_csv(source, '\t');
    if (split == KL_SPLIT_LINES)
        return kl_read_text_lines(source);
    return split == KL_SPLIT_FILES ? read_whole_text(source) : read_by_start(source, extension);
}

bool kl_read_file(kl_source *source, const char *path) {
    kl_stream *stream = &source->stream;
    const char *charset = source->reader->charset;
    bool read =
        (source->bytes ? kl_stream_open_bytes(stream, path, *source->bytes, charset, source->error)
                       : kl_stream_open(stream, path, charset, source->error)) &&
        read_by_name(source, path);
    if (read && stream->detected)
        kl_note(source->reader, "%s: not valid UTF-8, read as %s; --encoding names another",
                stream->place.source, stream->detected);
    kl_stream_close(stream);
    return read;
}
