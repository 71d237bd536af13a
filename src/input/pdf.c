/* The text of a PDF, from poppler's pdftotext in a process of its own. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "input/limits.h"
#include "input/paragraphs.h"
#include "input/running_heads.h"

enum { READ_STEP = 64 << 10, POLL_MS = 100 };

typedef struct {
    kl_source *source;
    kl_place place;
    pid_t child;
    int output;
} conversion;

static bool fail_system(const conversion *self, int cause) {
    return kl_fail_at(self->source->error, KLYNGE_IO_ERROR, self->place, "%s%s",
                      cause == ENOENT ? "PDF needs the program pdftotext, which is not installed"
                                      : "cannot run pdftotext: ",
                      cause == ENOENT ? " (Debian: poppler-utils)" : strerror(cause));
}

/* No shell is run, and no name of the user's is passed. Returns an errno, or 0. */
static int spawn(pid_t *child, int input, int output) {
    static char *const words[] = {"pdftotext", "-q", "-enc", "UTF-8", "-", "-", NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t settings;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigmask(&settings, &none);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&files);
    bool ready =
        !posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO) &&
        !posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO) &&
        !posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0) &&
        !posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    int cause = ready ? posix_spawnp(child, *words, &files, &settings, words, environ) : ENOMEM;
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&settings);
    return cause;
}

/* The limit on its own time ends it even if this process is killed. */
static void confine(pid_t child) {
    rlim_t bytes = (rlim_t)KL_MOST_PDF_MEMORY_MIB << 20;
    prlimit(child, RLIMIT_AS, &(struct rlimit){bytes, bytes}, NULL);
    prlimit(child, RLIMIT_CPU, &(struct rlimit){KL_MOST_PDF_SECONDS + 1, KL_MOST_PDF_SECONDS + 1},
            NULL);
}

static bool start(conversion *self, klynge_text bytes) {
    int input = memfd_create("pdf", MFD_CLOEXEC);
    int ends[2] = {-1, -1};
    bool ready = input >= 0 && kl_write_all(input, bytes) && !lseek(input, 0, SEEK_SET) &&
                 !pipe2(ends, O_CLOEXEC);
    int cause = ready ? spawn(&self->child, input, ends[1]) : errno;
    close(input);
    close(ends[1]);
    self->output = ends[0];
    if (!ready || cause)
        return fail_system(self, cause);
    confine(self->child);
    return true;
}

static bool collect(const conversion *self, kl_buffer *text) {
    kl_error *error = self->source->error;
    for (double start_ms = kl_now_ms(); kl_go_on_reading(self->source, 0);) {
        if (kl_now_ms() - start_ms > 1e3 * KL_MOST_PDF_SECONDS)
            return kl_fail_at(error, KLYNGE_TOO_LARGE, self->place,
                              "pdftotext takes more than %d seconds", KL_MOST_PDF_SECONDS);
        if (text->count > KL_MOST_PAGE_BYTES)
            return kl_fail_at(error, KLYNGE_TOO_LARGE, self->place,
                              "the PDF has more than %d MiB of text", KL_MOST_PAGE_BYTES >> 20);
        if (!KL_RESERVE(text, READ_STEP))
            return kl_fail_memory(error);
        if (poll(&(struct pollfd){self->output, POLLIN, 0}, 1, POLL_MS) <= 0)
            continue;
        ssize_t count = read(self->output, text->items + text->count, READ_STEP);
        if (count == 0)
            return true;
        if (count < 0 && errno != EINTR)
            return fail_system(self, errno);
        text->count += (size_t)KL_MAX(count, 0);
    }
    return false;
}

static bool convert(conversion *self, klynge_text bytes, kl_buffer *text) {
    bool collected = collect(self, text);
    if (!collected)
        kill(self->child, SIGKILL);
    int status = 0; /* and so it stays in a program that ignores SIGCHLD */
    while (waitpid(self->child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!collected || !status)
        return collected;
    const char *cause = memmem(bytes.bytes, bytes.length, "/Encrypt", strlen("/Encrypt"))
                            ? "the PDF has a password"
                            : "the PDF is damaged";
    return kl_fail_at(self->source->error, KLYNGE_BAD_INPUT, self->place, "%s",
                      WIFEXITED(status) ? cause : "pdftotext crashed or ran out of memory");
}

bool kl_read_pdf(kl_source *source) {
    conversion self = {.source = source, .place.source = source->stream.place.source, .output = -1};
    klynge_text bytes;
    kl_buffer pages = {0};
    kl_buffer text = {0};
    bool read = kl_stream_peek_bytes(&source->stream, KL_WHOLE_STREAM, &bytes) &&
                start(&self, bytes) && convert(&self, bytes, &pages);
    close(self.output);
    if (read)
        kl_put_without_running_heads(&text, (klynge_text){pages.items, pages.count});
    kl_buffer_free(&pages);
    for (size_t i = 0; i < text.count; i++)
        if (text.items[i] == '\f') /* ends a page */
            text.items[i] = '\n';
    read = read && kl_add_paragraphs(source, &text,
                                     "the PDF has no text; if it is a scan, run OCR on it first");
    kl_buffer_free(&text);
    return read;
}
