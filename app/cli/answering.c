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
