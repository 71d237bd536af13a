/* The public calls for web pages. */
#include <stdlib.h>

#include "cluster/context.h"
#include "input/feed.h"
#include "input/page/page.h"

/* One allocation: the page, its title, then its text. */
static klynge_page *pack(const kl_page *page, klynge_page_text choice,
                         const kl_dictionary *dictionary) {
    kl_buffer all = {0};
    kl_put(&all, &(klynge_page){0}, sizeof(klynge_page));
    kl_put(&all, page->title.bytes, page->title.length);
    kl_put(&all, "", 1);
    size_t text_start = all.count;
    kl_put_page_text(&all, page, choice, dictionary);
    if (all.failed) {
        kl_buffer_free(&all);
        return NULL;
    }
    klynge_page *packed = (klynge_page *)all.items;
    *packed = (klynge_page){kl_text_of(""),
                            {all.items + sizeof *packed, page->title.length},
                            {all.items + text_start, all.count - text_start}};
    return packed;
}

klynge_status klynge_extract(klynge_context *context, const char *html, size_t length,
                             const char *content_type, klynge_page_text choice,
                             klynge_page **page) {
    kl_error *error = &context->error;
    kl_error_clear(error);
    *page = NULL;
    if (choice == KLYNGE_PAGE_PARAGRAPHS && !context->dictionary &&
        !(context->dictionary = kl_dictionary_load(error)))
        return error->status;
    kl_raw_page raw = {.bytes = {length ? html : "", length},
                       .content_type = kl_text_of(content_type ? content_type : ""),
                       .place.source = "page"};
    kl_page read = {0};
    if (kl_read_page(&raw, KL_HTML, &read, error) &&
        !(*page = pack(&read, choice, context->dictionary)))
        kl_fail_memory(error);
    kl_page_free(&read);
    return error->status;
}

void klynge_page_free(klynge_page *page) {
    free(page);
}

typedef struct {
    klynge_page_handler handle;
    void *user;
    kl_buffer room;
} receiver;

static bool pass_on(void *user, const kl_fed_document *documents, size_t count, kl_error *error) {
    receiver *self = user;
    for (size_t i = 0; i < count; i++) {
        klynge_page page = kl_page_of(&documents[i], &self->room);
        if (self->room.failed)
            return kl_fail_memory(error);
        if (!self->handle(self->user, &page))
            return kl_fail(error, KLYNGE_CANCELLED, "cancelled");
    }
    return true;
}

klynge_status klynge_extract_all(klynge_context *context, const char *path, klynge_page_text choice,
                                 klynge_page_handler handle, void *user) {
    kl_reader reader = {.text = choice, .threads = context->settings.threads};
    receiver self = {.handle = handle, .user = user};
    kl_error error = {0}; /* the handler may use the context */
    kl_feed_extracts(&reader, (char *const[]){(char *)path}, 1, NULL, pass_on, &self, &error);
    kl_buffer_free(&self.room);
    context->error = error;
    return error.status;
}
