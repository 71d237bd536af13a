/* klynge extract */
#include "console.h"
#include "input/feed.h"
#include "output/extracts.h"

typedef struct {
    const kl_call *call;
    kl_buffer room, out;
} job;

static bool write_pages(void *user, const kl_fed_document *documents, size_t count,
                        kl_error *error) {
    job *self = user;
    bool json = kl_option_is(self->call, "format", "json");
    for (size_t i = 0; i < count; i++) {
        klynge_page page = kl_page_of(&documents[i], &self->room);
        if (self->room.failed)
            return kl_fail_memory(error);
        (json ? kl_write_extract_json : kl_write_extract_text)(&self->out, &page);
    }
    return kl_deliver_early(self->call, &self->out, error);
}

static bool run_extract(const kl_call *call, kl_error *error) {
    job self = {.call = call};
    bool done =
        kl_feed_extracts(&call->reader, call->arguments, call->argument_count,
                         kl_last_setting(&call->parameters, "fields"), write_pages, &self, error) &&
        kl_deliver(kl_option_value(call, "output"), &self.out, error);
    kl_buffer_free(&self.room);
    kl_buffer_free(&self.out);
    return done;
}

static const kl_option options[] = {
    {"format", "text|json", "json is one line a page, with url, title and text (default text)"},
    {0},
};

const kl_command kl_extract_command = {
    .name = "extract",
    .usage = "SOURCE...",
    .summary = "Shows the text that is read from web pages.",
    .options = options,
    .reads_documents = true,
    .parameters = "threads",
    .run = run_extract,
};
