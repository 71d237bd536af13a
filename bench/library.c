/* A feature through klynge.h alone, for interfaces.py.
 *
 *     bench-library REQUEST cluster | assign MODEL | index DIR | search DIR
 *
 * For each byte of standard input it reads the JSON request and does the work, and prints the
 * milliseconds of both. */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "input/fields.h"
#include "input/reader.h"

typedef struct {
    klynge_context *context;
    kl_set request;
    const char *path;
    klynge_model *model;
    klynge_index *index;
    int run;
} bench;

static void check(const bench *self, klynge_status status) {
    if (status == KLYNGE_OK)
        return;
    fprintf(stderr, "%s\n", klynge_message(self->context));
    exit(EXIT_FAILURE);
}

static void add_documents(const bench *self) {
    const kl_set *set = &self->request;
    klynge_clear(self->context);
    for (size_t record = 0; record < set->records.count; record++) {
        klynge_field fields[8];
        size_t count = 0;
        for (kl_cells cells = kl_set_cells(set, record);
             cells.at != cells.end && count < KL_COUNT(fields); cells.at++) {
            klynge_text name = kl_strings_get(&set->fields, cells.at->field);
            fields[count++] =
                (klynge_field){name, kl_cell_text(cells.at), !strcmp(name.bytes, "url")};
        }
        check(self, klynge_add(self->context, fields, count));
    }
}

static void run_and_free(const bench *self) {
    klynge_result *result = NULL;
    check(self, self->model ? klynge_assign(self->context, self->model, &result)
                            : klynge_run(self->context, &result));
    klynge_result_free(result);
}

static void cluster(bench *self) {
    add_documents(self);
    run_and_free(self);
}

static void assign(bench *self) {
    if (!self->model)
        check(self, klynge_load_model(self->context, self->path, &self->model));
    cluster(self);
}

/* The last field is the text, and one before it the title. */
static void write_index(bench *self) {
    char name[4096];
    snprintf(name, sizeof name, "%s-%d", self->path, self->run);
    uint32_t last = (uint32_t)kl_strings_count(&self->request.fields) - 1;
    klynge_writer *writer = NULL;
    check(self, klynge_open_writer(self->context, name, &writer));
    for (size_t record = 0; record < self->request.records.count; record++) {
        snprintf(name, sizeof name, "%zu", record);
        klynge_document document = {.id = kl_text_of(name),
                                    .title = kl_record_value(&self->request, record, last - 1),
                                    .text = kl_record_value(&self->request, record, last)};
        check(self, klynge_put(writer, &document, NULL));
    }
    check(self, klynge_commit(writer, false));
    klynge_writer_free(writer);
}

static void search(bench *self) {
    if (!self->index)
        check(self, klynge_open_index(self->context, self->path, &self->index));
    const kl_setting_list *settings = &self->request.settings;
    klynge_search_options options = KLYNGE_SEARCH_DEFAULTS;
    options.top = (uint32_t)strtoul(kl_setting_value(settings, "top"), NULL, 10);
    klynge_hits *hits = NULL;
    check(self, klynge_search(self->context, self->index,
                              kl_text_of(kl_setting_value(settings, "query")), &options, &hits));
    check(self, klynge_use_hits(self->context, hits, KLYNGE_SNIPPETS));
    run_and_free(self);
    klynge_hits_free(hits);
}

static void read_request(bench *self, char *path) {
    kl_error error = {0};
    kl_set_free(&self->request);
    if (kl_read_set(&(kl_reader){0}, &path, 1, &self->request, &error))
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static void set_parameters(const bench *self) {
    for (size_t i = 0; i < self->request.settings.count; i++) {
        const kl_setting *setting = &self->request.settings.items[i];
        if (klynge_parameter_named(setting->name))
            check(self, klynge_set(self->context, setting->name, setting->value));
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*work)(bench *self);
    } features[] = {
        {"cluster", cluster}, {"assign", assign}, {"index", write_index}, {"search", search}};
    size_t chosen = 0;
    while (argc > 2 && chosen < KL_COUNT(features) && strcmp(argv[2], features[chosen].name) != 0)
        chosen++;
    if (argc < 3 || chosen == KL_COUNT(features))
        return 2;
    bench self = {.context = klynge_new(), .path = argv[3]};
    for (; getchar() != EOF; self.run++) {
        double start = kl_now_ms();
        read_request(&self, argv[1]);
        double read = kl_now_ms();
        if (!self.run)
            set_parameters(&self);
        features[chosen].work(&self);
        printf("%f %f\n", read - start, kl_now_ms() - read);
        fflush(stdout);
    }
    return 0;
}
