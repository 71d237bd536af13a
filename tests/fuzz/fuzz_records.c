/* A file's name and the reader's options on one line, and the file: JSON, XML, a table or text.
 *
 * Under the name "parts" come the parts of an XLSX or DOCX file, each as its name, a line feed, its
 * XML and NUL. They are zipped here, since a change to an archive would only fail its checksums.
 */
#include "harness.h"

#include <stdlib.h>
#include <zip.h>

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

void fuzz(klynge_text input) {
    kl_setting_list arguments = {0};
    kl_buffer archive = {0};
    const char *name = take_address(&input, &arguments);
    if (!strcmp(name, "parts"))
        put_archive(&archive, input);
    read_and_write(name, &arguments,
                   archive.count ? (klynge_text){archive.items, archive.count} : input);
    kl_buffer_free(&archive);
    kl_setting_list_free(&arguments);
}
