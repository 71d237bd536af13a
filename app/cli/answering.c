#include "answering.h"

bool kl_write_answer(const kl_call *call, kl_buffer *out, const kl_answer *answer,
                     kl_error *error) {
    if (kl_option_is(call, "format", "html"))
        return kl_write_html(out, answer, error);
    if (kl_option_value(call, "batch") || kl_option_is(call, "format", "json")) {
        kl_write_json(out, answer);
    } else if (kl_option_is(call, "format", "csv")) {
        kl_write_csv(out, answer);
        if (answer->timed)
            kl_note(&call->reader, "%.2f ms", answer->ms);
    } else {
        kl_write_text(out, answer);
    }
    return true;
}

kl_keep kl_shown_of_records(const kl_call *call) {
    if (kl_option_is(call, "format", "csv") || kl_option_is(call, "format", "html"))
        return KL_KEEP_ALL;
    return kl_option_is(call, "format", "json") ? KL_KEEP_IDS : KL_KEEP_TITLES;
}

typedef struct {
    const kl_call *call;
    kl_intake *intake;
    kl_error *error;
} window;

/* A window is small beside a rank's own share. */
static bool turn_window(void *user, size_t first, kl_buffer *out) {
    enum { WINDOWS_IN_A_SHARE = 8, MOST_RECORDS = 50000 };
    const window *self = user;
    kl_intake *intake = self->intake;
    size_t total = intake->survey.record_count;
    size_t size = KL_MIN(total / (size_t)intake->team->size / WINDOWS_IN_A_SHARE + 1, MOST_RECORDS);
    kl_set_empty(&intake->whole);
    return kl_deliver_early(self->call, out, self->error) &&
           kl_fetch_records(&intake->own, (kl_wanted){first, .count = KL_MIN(size, total - first)},
                            &intake->whole, self->error);
}

static bool write_for_team(const kl_call *call, kl_buffer *out, kl_answer answer, kl_intake *intake,
                           kl_error *error) {
    window records = {call, intake, error};
    kl_wanted wanted = {0};
    answer.set = &intake->whole;
    if (intake->keep == KL_KEEP_TITLES) {
        wanted.numbers = answer.shown = kl_list_shown(answer.result, &wanted.count, &intake->arena);
    } else if (kl_option_is(call, "format", "html")) {
        wanted.count = intake->survey.record_count;
    } else {
        answer.turn = turn_window;
        answer.user = &records;
    }
    return !intake->arena.failed &&
           (!wanted.count || kl_fetch_records(&intake->own, wanted, &intake->whole, error)) &&
           kl_write_answer(call, out, &answer, error) && !out->failed &&
           kl_fetch_records(&intake->own, (kl_wanted){0}, NULL, error);
}

bool kl_write_intake(const kl_call *call, kl_buffer *out, kl_answer answer, kl_intake *intake,
                     kl_error *error) {
    answer.set = &intake->own.set;
    if (!call->team)
        return kl_write_answer(call, out, &answer, error);
    call->team->watched = error;
    if (call->team->rank)
        return kl_supply_records(&intake->own, error);
    return write_for_team(call, out, answer, intake, error) || kl_fail_memory(error);
}

bool kl_check_batch_format(const kl_call *call, kl_error *error) {
    return !kl_option_value(call, "batch") || !kl_option_value(call, "format") ||
           kl_option_is(call, "format", "json") ||
           kl_fail(error, KLYNGE_BAD_PARAMETER, "--batch answers in JSON only");
}

bool kl_check_file_option(const kl_call *call, const char *option, kl_error *error) {
    const char *path = kl_option_value(call, option);
    if (path && kl_option_value(call, "batch"))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--%s does not go with --batch", option);
    if (path && kl_option_value(call, "output") && !strcmp(path, kl_option_value(call, "output")))
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "--%s and --output name one file", option);
    return kl_check_target(call, option, error);
}
