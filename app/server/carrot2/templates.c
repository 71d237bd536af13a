#include "server/carrot2/templates.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "input/stream.h"
#include "server/carrot2/carrot2.h"

static const char built_in[] =
    "{\"frontend-default\": {\"language\": \"English\", \"algorithm\": \"Lingo\"},"
    " \"lingo\": {\"language\": \"English\", \"algorithm\": \"Lingo\"},"
    " \"stc\": {\"language\": \"English\", \"algorithm\": \"STC\"},"
    " \"bkmeans\": {\"language\": \"English\", \"algorithm\": \"Bisecting K-Means\"}}";

static json_object *read_template(const char *path, kl_error *error) {
    kl_stream stream;
    klynge_text text;
    kl_buffer copy = {0};
    if (kl_stream_open(&stream, path, NULL, error) &&
        kl_stream_peek(&stream, KL_WHOLE_STREAM, &text))
        kl_put(&copy, text.bytes, text.length);
    kl_stream_close(&stream);
    kl_error cause = {.message = "out of memory"};
    json_object *template = copy.items ? kl_parse_carrot2_request(copy.items, &cause) : NULL;
    kl_buffer_free(&copy);
    if (template)
        json_object_object_del(template, "documents");
    else
        kl_fail(error, KLYNGE_BAD_INPUT, "%s: %s", path, cause.message);
    return template;
}

/* "07 news.json" is named "news". */
static const char *name_of(char *file) {
    *strrchr(file, '.') = '\0';
    size_t digits = strspn(file, "0123456789");
    return digits && file[digits] == ' ' ? file + digits + strspn(file + digits, " ") : file;
}

static bool add_file(json_object *templates, const char *folder, char *file, kl_error *error) {
    kl_buffer path = {0};
    kl_put_format(&path, "%s/%s", folder, file);
    json_object *template = path.failed ? NULL : read_template(path.items, error);
    kl_buffer_free(&path);
    if (template && !json_object_object_add(templates, name_of(file), template))
        return true;
    json_object_put(template);
    return kl_fail_memory(error);
}

static int is_template(const struct dirent *entry) {
    return !fnmatch("*.json", entry->d_name, FNM_PERIOD | FNM_CASEFOLD);
}

static bool add_folder(json_object *templates, const char *folder, kl_error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_template, alphasort);
    if (count < 0)
        return kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot read: %s", folder, strerror(errno));
    bool added = true;
    for (int i = 0; i < count; i++) {
        added = added && add_file(templates, folder, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return added;
}

json_object *kl_load_templates(const char *folder, kl_error *error) {
    json_object *templates = json_tokener_parse(built_in);
    if (templates && (!folder || add_folder(templates, folder, error)))
        return templates;
    json_object_put(templates);
    kl_fail_memory(error);
    return NULL;
}
