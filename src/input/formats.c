/* Which reader a file goes to: by its signature, else its name, else how its text starts. */
#include "input/encoding.h"
#include "input/office/office.h"
#include "input/page/records.h"

static bool read_whole_text(kl_source *source) {
    klynge_text text;
    return kl_stream_peek(&source->stream, KL_WHOLE_STREAM, &text) &&
           kl_set_add_text(source->set, text, (kl_place){source->stream.place.source, 0},
                           source->error);
}

static bool read_csv(kl_source *source) {
    return kl_read_csv(source, ',');
}

static bool read_tsv(kl_source *source) {
    return kl_read_csv(source, '\t');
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

static bool starts_as_carrot2_xml(klynge_text sample) {
    static const char root[] = "<searchresult";
    return kl_starts_with(kl_trim(kl_without_signature(sample)), "<") &&
           memmem(sample.bytes, KL_MIN(sample.length, KL_SAMPLE_SIZE), root, strlen(root));
}

static kl_format *refuse(const kl_source *source, const char *cause) {
    kl_fail_at(source->error, KLYNGE_BAD_INPUT, (kl_place){source->stream.place.source, 0}, "%s",
               cause);
    return NULL;
}

static kl_format *format_by_content(kl_source *source) {
    klynge_text sample;
    if (!kl_stream_peek_until(&source->stream, KL_SAMPLE_SIZE, ' ', &sample))
        return NULL;
    if (starts_as_json(sample))
        return kl_format_of_json(source);
    if (!source->reader->charset && starts_as_carrot2_xml(sample)) /* it was in UTF-16 */
        return kl_read_carrot2_xml;
    if (!kl_stream_peek(&source->stream, KL_SAMPLE_SIZE, &sample))
        return NULL;
    const kl_reader *reader = source->reader;
    if (reader->separator || reader->header != KL_HEADER_FOUND ||
        kl_has_columns(sample, source->error))
        return read_csv;
    return source->error->status ? NULL : kl_read_text_lines;
}

/* Where pages are expected, a fragment of one is enough. */
static bool starts_as_page(const kl_source *source, klynge_text start) {
    return kl_starts_as_html(start) || (source->reader->purpose == KL_FOR_EXTRACTING &&
                                        kl_starts_with(kl_trim(kl_without_signature(start)), "<"));
}

static kl_format *format_by_start(kl_source *source, klynge_text extension) {
    klynge_text start;
    if (!kl_stream_peek_bytes(&source->stream, 1, &start))
        return NULL;
    if (kl_starts_with(start, "WARC/"))
        return kl_read_warc;
    if (!kl_stream_peek_bytes(&source->stream, KL_SAMPLE_SIZE, &start))
        return NULL;
    if (!kl_starts_as_html(start) && starts_as_carrot2_xml(start))
        return kl_read_carrot2_xml;
    if (kl_name_among(extension, "xls")) /* what is exported so is mostly text, or else markup */
        return kl_starts_with(kl_trim(kl_without_signature(start)), "<")
                   ? refuse(source, "this is HTML or XML under a workbook's name; open it, and "
                                    "save it as XLSX or CSV")
                   : read_tsv;
    if (starts_as_page(source, start))
        return kl_read_html;
    if (kl_name_among(extension, "xml"))
        return kl_read_carrot2_xml;
    if (kl_name_among(extension, "pdf") && memmem(start.bytes, start.length, "%PDF-", 5))
        return kl_read_pdf;
    if (kl_name_among(extension, "pdf|docx|xlsx"))
        return refuse(source, "the file is damaged, or is not in the format that its name says");
    if (kl_name_among(extension, "rtf|doc|odt|ods"))
        return refuse(source, "this format is not read; save it as XLSX, DOCX, CSV or text");
    return source->in_folder ? read_whole_text : format_by_content(source);
}

static kl_format *format_by_name(kl_source *source, const char *path) {
    klynge_text extension = kl_extension_of(path);
    kl_split split = source->reader->split;
    if (kl_is_page_name(path))
        return kl_read_html;
    if (kl_name_among(extension, "json|jsonl|ndjson"))
        return kl_format_of_json(source);
    if (kl_name_among(extension, "csv"))
        return read_csv;
    if (kl_name_among(extension, "tsv|tab"))
        return read_tsv;
    if (split == KL_SPLIT_LINES)
        return kl_read_text_lines;
    return split == KL_SPLIT_FILES ? read_whole_text : format_by_start(source, extension);
}

/* Exports are often named for another format than they are in. A crawl is not peeked at, since its
 * reader alone gets past a damaged first record. */
static kl_format *format_by_signature(kl_source *source, const char *path) {
    klynge_text start;
    if (kl_name_among(kl_extension_of(path), "warc|wet"))
        return kl_read_warc;
    if (!kl_stream_peek_bytes(&source->stream, strlen("%PDF-"), &start))
        return NULL;
    if (kl_starts_with(start, "PK\3\4"))
        return kl_read_office;
    if (kl_starts_with(start, "%PDF-"))
        return kl_read_pdf;
    if (kl_starts_with(start, "\xD0\xCF\x11\xE0"))
        return refuse(source,
                      "this office file has a password or an old format; save it as XLSX or "
                      "DOCX, without one");
    return format_by_name(source, path);
}

kl_format *kl_open_file(kl_source *source, const char *path) {
    kl_stream *stream = &source->stream;
    const char *charset = source->reader->charset;
    bool opened = source->bytes
                      ? kl_stream_open_bytes(stream, path, *source->bytes, charset, source->error)
                      : kl_stream_open(stream, path, charset, source->error);
    return opened ? format_by_signature(source, path) : NULL;
}

bool kl_read_file(kl_source *source, const char *path) {
    kl_stream *stream = &source->stream;
    kl_format *format = kl_open_file(source, path);
    bool read = format && format(source);
    if (read && stream->detected)
        kl_note(source->reader, "%s: not valid UTF-8, read as %s; --encoding names another",
                stream->place.source, stream->detected);
    kl_stream_close(stream);
    return read;
}
