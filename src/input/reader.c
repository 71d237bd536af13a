#include "input/reader.h"

#include <sys/stat.h>
#include <unistd.h>

#include "input/json/json.h"
#include "input/source.h"

bool kl_is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode);
}

/* A page that is missing is skipped like any other, unless it is all that was asked for. */
static size_t count_leading_pages(char *const *paths, size_t left, size_t count) {
    size_t pages = 0;
    while (pages < left && kl_is_page_name(paths[pages]) && !kl_is_folder(paths[pages]))
        pages++;
    return count == 1 && access(paths[0], F_OK) ? 0 : pages;
}

static bool read_path(kl_source *source, const char *path, const kl_share *share) {
    if (kl_is_folder(path))
        return kl_read_folder(source, path, share);
    bool is_whole = !share || share->end - share->start == share->size;
    return (is_whole ? kl_read_file(source, path) : kl_read_part_of_file(source, path, share)) &&
           kl_hand_on_if_full(source);
}

static bool has_part_in(const kl_source *source, size_t path) {
    return !source->shares || source->shares[path].start < source->shares[path].end;
}

static bool read_paths(kl_source *source, char *const *paths, size_t count) {
    size_t end = count;
    while (end && !has_part_in(source, end - 1))
        end--;
    bool read = true;
    for (size_t i = 0, pages = 0; read && i < end; i += KL_MAX(pages, 1)) {
        if (!has_part_in(source, i))
            continue;
        pages = count_leading_pages(paths + i, end - i, count);
        read = pages ? kl_read_named_pages(source, paths + i, pages)
                     : read_path(source, paths[i], source->shares ? &source->shares[i] : NULL);
    }
    return read;
}

bool kl_read_sources(kl_source *source, char *const *paths, size_t count) {
    kl_dictionary *dictionary = NULL;
    if (source->reader->text == KLYNGE_PAGE_PARAGRAPHS &&
        !(dictionary = kl_dictionary_load(source->error)))
        return false;
    source->dictionary = dictionary;
    bool read = read_paths(source, paths, count);
    kl_dictionary_free(dictionary);
    return read;
}

bool kl_read_set(const kl_reader *reader, char *const *paths, size_t count, kl_set *set,
                 kl_error *error) {
    return kl_read_sources(&(kl_source){.reader = reader, .set = set, .error = error}, paths,
                           count);
}

bool kl_read_bytes(const kl_reader *reader, const char *name, klynge_text bytes, kl_set *set,
                   kl_error *error) {
    kl_source source = {.reader = reader, .set = set, .bytes = &bytes, .error = error};
    return kl_read_file(&source, name);
}

bool kl_read_sets(const kl_reader *reader, char *const *paths, size_t count, kl_sets *sets,
                  kl_error *error) {
    kl_set loose = {0};
    kl_source source = {.reader = reader, .set = &loose, .requests = sets, .error = error};
    bool read = kl_read_sources(&source, paths, count);
    if (read && loose.records.count) {
        if (KL_PUSH(sets, loose))
            return true;
        read = kl_fail_memory(error);
    }
    kl_set_free(&loose);
    return read;
}

static void serve_lines(kl_stream *stream, kl_json *json, kl_request_handler handle, void *user) {
    klynge_text line;
    for (bool going = true; going && kl_stream_peek(stream, 0, &line) && line.length;) {
        kl_set request = {0};
        kl_json_start(json, line, stream->place);
        going = !kl_json_more(json) ||
                (kl_json_read_request(json, &request) && handle(user, &request, stream->error));
        kl_set_free(&request);
        kl_stream_skip(stream, line);
    }
}

bool kl_read_batch(const kl_reader *reader, const char *path, kl_request_handler handle, void *user,
                   kl_error *error) {
    kl_stream stream;
    kl_json json = {0};
    if (kl_stream_open(&stream, path, reader->charset, error) && kl_json_open(&json, error)) {
        stream.interactive = true;
        serve_lines(&stream, &json, handle, user);
    }
    kl_json_close(&json);
    kl_stream_close(&stream);
    return error->status == KLYNGE_OK;
}

static bool open_whole(kl_stream *stream, const char *path, klynge_text *text, kl_error *error) {
    return kl_stream_open(stream, path, NULL, error) &&
           kl_stream_peek(stream, KL_WHOLE_STREAM, text);
}

bool kl_read_parameters(const char *path, kl_setting_list *settings, kl_error *error) {
    kl_stream stream;
    klynge_text text;
    kl_json json = {0};
    bool read = open_whole(&stream, path, &text, error) && kl_json_open(&json, error);
    if (read) {
        kl_json_start(&json, text, stream.place);
        read = kl_json_read_parameters(&json, settings);
    }
    kl_json_close(&json);
    kl_stream_close(&stream);
    return read;
}

bool kl_read_list(const char *path, const char *name, kl_setting_list *settings, kl_error *error) {
    kl_stream stream;
    klynge_text rest;
    bool read = open_whole(&stream, path, &rest, error);
    for (kl_place place = stream.place; read && rest.length; place.line++) {
        klynge_text entry = kl_trim(kl_take_line(&rest));
        if (entry.length && entry.bytes[0] != '#')
            read = kl_add_setting(settings, kl_text_of(name), entry, place, error);
    }
    kl_stream_close(&stream);
    return read;
}
