#include "console.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "output/escape.h"

void kl_show_note(void *user, const char *message) {
    (void)user;
    kl_erase_progress();
    kl_buffer line = {0};
    kl_put_plain(&line, kl_text_of(message), SIZE_MAX);
    fprintf(stderr, "klynge: %s\n", line.count && !line.failed ? line.items : "out of memory");
    kl_buffer_free(&line);
}

/* The one file that is being written, where a signal's handler finds it. */
static kl_new_file draft;

static void remove_draft_and_die(int number) {
    if (draft.name[0])
        unlink(draft.name);
    raise(number);
}

static void guard_draft(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    struct sigaction action = {.sa_handler = remove_draft_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < KL_COUNT(signals); i++) {
        struct sigaction old;
        if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
    }
}

static bool write_out(const char *path, const kl_buffer *content, kl_error *error) {
    kl_erase_progress();
    if (content->failed)
        return kl_fail_memory(error);
    if (path && strcmp(path, "-") != 0) {
        if (!draft.path)
            guard_draft();
        return (draft.path || kl_new_file_open(&draft, path, error)) &&
               kl_new_file_write(&draft, (klynge_text){content->items, content->count}, error);
    }
    if (content->count && (!fwrite(content->items, content->count, 1, stdout) || fflush(stdout)))
        return kl_fail(error, KLYNGE_IO_ERROR, "cannot write the output: %s", strerror(errno));
    return true;
}

bool kl_deliver(const char *path, const kl_buffer *content, kl_error *error) {
    bool written = write_out(path, content, error);
    return draft.path ? kl_new_file_close(&draft, written, error) : written;
}

bool kl_deliver_early(const kl_call *call, kl_buffer *content, kl_error *error) {
    bool delivered = write_out(kl_option_value(call, "output"), content, error);
    content->count = 0;
    return delivered;
}

void kl_drop_undelivered(void) {
    if (draft.path)
        kl_new_file_close(&draft, false, NULL);
}

static bool is_same_file(const char *path, const struct stat *target) {
    struct stat status;
    return !(strcmp(path, "-") != 0 ? stat(path, &status) : fstat(STDIN_FILENO, &status)) &&
           status.st_dev == target->st_dev && status.st_ino == target->st_ino;
}

/* Does a folder on the way to `path` appear among the sources? Hidden files are never read. */
static bool lies_in_source(const kl_call *call, const char *path) {
    char real[PATH_MAX];
    if (!realpath(path, real))
        return false;
    for (char *slash; (slash = strrchr(real, '/')) && slash[1] != '.';) {
        *slash = '\0';
        struct stat folder;
        for (size_t i = 0; i < call->argument_count && !stat(real, &folder); i++)
            if (is_same_file(call->arguments[i], &folder))
                return true;
    }
    return false;
}

static bool is_read(const kl_call *call, const char *path, const struct stat *target) {
    for (size_t i = 0; i < call->argument_count; i++)
        if (is_same_file(call->arguments[i], target))
            return true;
    for (size_t i = 0; i < call->options.count; i++) {
        const kl_setting *option = &call->options.items[i];
        if (kl_name_among(kl_text_of(option->name), "parameters|stop-words") &&
            is_same_file(option->value, target))
            return true;
    }
    return lies_in_source(call, path);
}

bool kl_check_target(const kl_call *call, const char *option, kl_error *error) {
    return kl_check_target_path(call, option, kl_option_value(call, option), error);
}

bool kl_check_target_path(const kl_call *call, const char *option, const char *path,
                          kl_error *error) {
    struct stat target;
    if (path && !stat(path, &target) && S_ISREG(target.st_mode) && is_read(call, path, &target))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--%s would replace the input file %s", option,
                       path);
    return true;
}
