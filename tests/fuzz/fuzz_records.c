/* A file's name and the reader's options on one line, and the file: JSON, XML, a table or text.
 *
 * Under the name "parts" come the parts of an XLSX or DOCX file, each as its name, a line feed, its
 * XML and NUL. They are zipped here, since a change to an archive would only fail its checksums.
 *
 * A name that begins with "streamed" is read from a file, as the command reads it. Its first NUL
 * stands for so many blanks that a block ends just behind them.
 */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

#include "input/intake/intake.h"
#include "input/options.h"
#include "input/source.h"

static void add_part(zip_t *archive, klynge_text part) {
    klynge_text line = kl_take_until(&part, '\n');
    char *name = strndup(line.bytes, line.length);
    zip_source_t *content = zip_source_buffer(archive, part.bytes, part.length, 0);
    zip_int64_t index = zip_file_add(archive, name, content, 0);
    if (index < 0)
        zip_source_free(content);
    else
        zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    free(name);
}

static void put_archive(kl_buffer *out, klynge_text parts) {
    zip_source_t *file = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(file, ZIP_TRUNCATE, NULL);
    zip_source_keep(file);
    while (parts.length)
        add_part(archive, kl_take_until(&parts, '\0'));
    REQUIRE(!zip_close(archive));
    if (!zip_source_open(file)) { /* an empty archive is no file */
        char piece[4096];
        for (zip_int64_t length; (length = zip_source_read(file, piece, sizeof piece)) > 0;)
            kl_put(out, piece, (size_t)length);
    }
    zip_source_free(file);
}

static char *write_widened(const char *name, klynge_text content) {
    enum { BYTES_BEFORE_THE_END = 16 };
    klynge_text head = kl_take_until(&content, '\0');
    kl_buffer file = {0};
    kl_put(&file, head.bytes, head.length);
    if (content.length && head.length < KL_BLOCK_SIZE / 2)
        kl_put_format(&file, "%*s", KL_BLOCK_SIZE - BYTES_BEFORE_THE_END - (int)head.length, "");
    kl_put(&file, content.bytes, content.length);
    char *path = strdup(write_scratch(name, (klynge_text){file.items, file.count}));
    kl_buffer_free(&file);
    return path;
}

static void take_in(const char *name, const kl_setting_list *arguments, klynge_text content) {
    kl_reader reader = {.threads = 1};
    kl_error error = {0};
    kl_intake intake = {&reader, blank_context(), kl_last_setting(arguments, "fields"),
                        .keep = content.length % (KL_KEEP_ALL + 1)};
    char *path = write_widened(name, content);
    bool taken =
        kl_set_up_reader(arguments, &reader, &error) && kl_take_in(&intake, &path, 1, &error);
    REQUIRE(taken == succeeded(error.status, error.message));
    kl_intake_free(&intake);
    remove(path);
    free(path);
}

void fuzz(klynge_text input) {
    kl_setting_list arguments = {0};
    kl_buffer archive = {0};
    const char *name = take_address(&input, &arguments);
    if (!strcmp(name, "parts"))
        put_archive(&archive, input);
    bool is_streamed = kl_starts_with(kl_text_of(name), "streamed") && !strchr(name, '/');
    (is_streamed ? take_in : read_and_write)(
        name, &arguments, archive.count ? (klynge_text){archive.items, archive.count} : input);
    kl_buffer_free(&archive);
    kl_setting_list_free(&arguments);
}
