#include "progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

enum { QUIET_MS = 500, REDRAW_MS = 100, LOG_MS = 5000, LEAST_MS_FOR_A_GUESS = 200 };

/* There is one terminal, so there is one progress line. */
static struct {
    char stage[64];
    double start_ms, start_done, done; /* of the stage */
    double next_ms;
    bool is_shown, is_logged;
} line;

void kl_erase_progress(void) {
    if (line.is_shown)
        fputs("\r\033[K", stderr);
    line.is_shown = false;
    line.next_ms = 0;
}

void kl_log_progress(void) {
    line.is_logged = !isatty(STDERR_FILENO);
}

static void print_stage(double now, const char *before, const char *after) {
    enum { MINUTE = 60 };
    char left[32] = "";
    char share[16] = "";
    double spent = now - line.start_ms;
    if (line.done > 0)
        snprintf(share, sizeof share, " %.0f%%", 100 * line.done);
    if (line.done > line.start_done && spent >= LEAST_MS_FOR_A_GUESS) {
        double seconds = ceil(spent / 1000 * (1 - line.done) / (line.done - line.start_done));
        bool is_long = seconds >= 2 * MINUTE;
        snprintf(left, sizeof left, ", about %.0f %s left", is_long ? seconds / MINUTE : seconds,
                 is_long ? "min" : "s");
    }
    fprintf(stderr, "%s%s%s%s%s", before, line.stage, share, left, after);
}

bool kl_show_progress(void *user, const char *stage, double done) {
    (void)user;
    double now = kl_now_ms();
    bool is_new = strncmp(stage, line.stage, sizeof line.stage - 1) != 0;
    if (is_new || done < line.done) {
        snprintf(line.stage, sizeof line.stage, "%s", stage);
        line.start_ms = now;
        line.start_done = done;
    }
    line.done = done;
    if (line.next_ms == 0)
        line.next_ms = now + QUIET_MS;
    if (line.is_logged && (is_new || now >= line.next_ms)) {
        line.next_ms = now + (is_new ? QUIET_MS : LOG_MS);
        print_stage(now, "klynge: ", "\n");
    } else if (now >= line.next_ms) {
        line.next_ms = now + REDRAW_MS;
        line.is_shown = isatty(STDERR_FILENO);
        if (line.is_shown)
            print_stage(now, "\r", "\033[K");
    }
    return true;
}
