/* klynge parameters */
#include "output/parameters.h"
#include "console.h"

static bool run(const kl_call *call, kl_error *error) {
    if (call->argument_count > 1)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "parameters takes one algorithm at most");
    const char *algorithm = call->argument_count ? call->arguments[0] : NULL;
    if (algorithm && klynge_set(call->context, "algorithm", algorithm) != KLYNGE_OK)
        return kl_fail(error, KLYNGE_BAD_PARAMETER, "%s", klynge_message(call->context));
    kl_buffer out = {0};
    if (kl_option_is(call, "format", "json"))
        kl_write_parameters_json(&out, algorithm);
    else
        kl_write_parameters_text(&out, algorithm);
    bool delivered = kl_deliver(kl_option_value(call, "output"), &out, error);
    kl_buffer_free(&out);
    return delivered;
}

const kl_command kl_parameters_command = {
    .name = "parameters",
    .usage = "[ALGORITHM]",
    .summary = "Lists every parameter with its type, default, range and meaning.",
    .options =
        (const kl_option[]){{"format", "text|json", "how the answer is written (default text)"},
                            {0}},
    .run = run,
};
