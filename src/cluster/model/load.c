#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "cluster/context.h"
#include "cluster/model/model.h"

enum { HEADER_SIZE = KL_MODEL_MAGIC_SIZE + sizeof(uint32_t) };

/* Every read is checked against the end. After a bad one, all further reads give zeros. */
typedef struct {
    const char *at, *end;
    bool bad;
    kl_arena *arena;
} reader;

static bool ok(const reader *in) {
    return !in->bad && !in->arena->failed;
}

static void take(reader *in, void *into, size_t size) {
    in->bad |= size > (size_t)(in->end - in->at);
    if (ok(in) && size) {
        memcpy(into, in->at, size);
        in->at += size;
    }
}

static uint32_t take_number(reader *in) {
    uint32_t number = 0;
    take(in, &number, sizeof number);
    return number;
}

/* A count of things that each take `size` bytes or more, so that no count can outgrow the file. */
static uint32_t take_count(reader *in, size_t size) {
    uint32_t count = take_number(in);
    in->bad |= count > (size_t)(in->end - in->at) / size;
    return in->bad ? 0 : count;
}

static float take_real(reader *in) {
    static const float GREATEST = 1e15F;
    float value = 0;
    take(in, &value, sizeof value);
    in->bad |= !(value >= 0 && value <= GREATEST);
    return value;
}

static const char *take_text(reader *in) {
    uint32_t length = take_count(in, 1);
    const char *text = kl_arena_string(in->arena, in->at, length);
    in->at += length;
    return text ? text : "";
}

static kl_matrix take_matrix(reader *in, uint32_t rows, uint32_t columns) {
    uint32_t cells = take_count(in, sizeof(kl_cell));
    kl_matrix matrix = kl_matrix_new(in->arena, rows, columns, cells);
    while (ok(in) && matrix.rows < rows) {
        kl_vector row = {kl_matrix_next_row(&matrix), take_number(in)};
        in->bad |= row.size > cells - kl_cell_count(&matrix);
        for (uint32_t i = 0; ok(in) && i < row.size; i++) {
            row.cells[i].index = take_number(in);
            row.cells[i].value = take_real(in);
            in->bad |= row.cells[i].index >= columns ||
                       (i && row.cells[i].index <= row.cells[i - 1].index);
        }
        kl_matrix_end_row(&matrix, row.size);
    }
    return matrix;
}

static void take_text_options(reader *in, kl_settings *settings) {
    int language = kl_language_named(take_text(in));
    in->bad |= language < 0;
    settings->text.main_language = language < 0 ? NULL : &kl_languages[language];
    kl_error error = {0};
    for (const char *name; *(name = take_text(in)) && ok(in);)
        in->bad |= !kl_settings_set(settings, name, take_text(in), &error);
    in->arena->failed |= error.status == KLYNGE_NO_MEMORY;
}

static void take_node(reader *in, kl_model_node *nodes, uint32_t index) {
    kl_model_node *node = &nodes[index];
    node->parent = take_number(in);
    node->shown.score = take_real(in);
    node->least = take_real(in);
    node->core = take_real(in);
    node->shown.label_count = take_number(in);
    in->bad |= (node->parent != KL_NONE && node->parent >= index) || !node->shown.label_count ||
               node->shown.label_count > KL_MOST_LABELS;
    for (uint32_t i = 0; ok(in) && i < node->shown.label_count; i++)
        node->shown.labels[i].text = take_text(in);
    node->shown.word_count = take_number(in);
    in->bad |= node->shown.word_count > KL_MOST_WORDS;
    for (uint32_t i = 0; ok(in) && i < node->shown.word_count; i++)
        node->shown.words[i] = take_text(in);
    for (uint32_t above = index, depth = 0; ok(in) && above != KL_NONE; above = nodes[above].parent)
        in->bad |= ++depth > KL_MODEL_DEPTH;
}

static void take_lexemes(reader *in, klynge_model *model) {
    model->unknown_weight = take_real(in);
    uint32_t count = take_count(in, 2 * sizeof(uint32_t));
    model->weights = KL_NEW(in->arena, float, count);
    for (uint32_t i = 0; ok(in) && i < count; i++) {
        kl_mark mark = kl_arena_mark(in->arena);
        uint32_t id = kl_strings_add(&model->lexemes, kl_text_of(take_text(in)));
        kl_arena_release(in->arena, mark);
        in->arena->failed |= id == KL_NONE;
        in->bad |= id != i;
        model->weights[i] = take_real(in);
    }
    model->by_lexeme = take_matrix(in, count, model->node_count);
}

static bool is_strength(float value) {
    return value > 0 && value <= 1;
}

static void take_model(reader *in, klynge_model *model) {
    take_text_options(in, &model->settings);
    model->node_count = take_count(in, 7 * sizeof(uint32_t));
    model->nodes = KL_ZEROS(in->arena, kl_model_node, model->node_count);
    for (uint32_t i = 0; ok(in) && i < model->node_count; i++)
        take_node(in, model->nodes, i);
    take_lexemes(in, model);
    uint32_t texts = take_count(in, sizeof(uint64_t));
    model->hashes = KL_NEW(in->arena, uint64_t, texts);
    take(in, model->hashes, texts * sizeof(uint64_t));
    model->homes = take_matrix(in, texts, model->node_count);
    for (uint32_t i = 0; ok(in) && i < kl_cell_count(&model->homes); i++)
        in->bad |= !is_strength(model->homes.cells[i].value);
    in->bad |= in->at != in->end;
}

static bool begins_as_model(klynge_text file) {
    return file.length >= KL_MODEL_MAGIC_SIZE &&
           !memcmp(file.bytes, KL_MODEL_MAGIC, KL_MODEL_MAGIC_SIZE);
}

/* Stops early on a file of another kind, however large. */
static bool read_file(const char *path, kl_buffer *file, kl_error *error) {
    FILE *stream = fopen(path, "rbe");
    char piece[1 << 16];
    for (size_t size = sizeof piece;
         stream && size == sizeof piece &&
         (!file->count || begins_as_model((klynge_text){file->items, file->count})) &&
         !file->failed;) {
        size = fread(piece, 1, sizeof piece, stream);
        kl_put(file, piece, size);
    }
    if (!stream || ferror(stream))
        kl_fail(error, KLYNGE_IO_ERROR, "%s: cannot read: %s", path, strerror(errno));
    if (stream)
        fclose(stream);
    return error->status == KLYNGE_OK && (!file->failed || kl_fail_memory(error));
}

static bool parse(const char *path, klynge_text file, klynge_model *model, kl_error *error) {
    if (!begins_as_model(file))
        return kl_fail(error, KLYNGE_DAMAGED, "%s: not a klynge model", path);
    uint64_t checksum = 0;
    if (file.length < HEADER_SIZE + sizeof checksum)
        return kl_fail(error, KLYNGE_DAMAGED, "%s: the model is damaged: it is cut short", path);
    size_t size = file.length - sizeof checksum;
    memcpy(&checksum, file.bytes + size, sizeof checksum);
    if (checksum != XXH3_64bits(file.bytes, size))
        return kl_fail(error, KLYNGE_DAMAGED,
                       "%s: the model is damaged or cut short: its checksum is wrong", path);
    reader in = {file.bytes + KL_MODEL_MAGIC_SIZE, file.bytes + size, false, &model->arena};
    uint32_t version = take_number(&in);
    if (!version || version > KL_MODEL_VERSION)
        return kl_fail(
            error, KLYNGE_BAD_INPUT,
            "%s: the model has format %u and needs a newer klynge; this one reads format %d", path,
            version, KL_MODEL_VERSION);
    take_model(&in, model);
    model->settings.text.stemming.first_rules = version == 1;
    if (model->arena.failed)
        return kl_fail_memory(error);
    return !in.bad || kl_fail(error, KLYNGE_DAMAGED, "%s: the model is damaged near byte %td", path,
                              in.at - file.bytes);
}

klynge_model *kl_decode_model(klynge_text bytes, const char *name, kl_error *error) {
    klynge_model *model = calloc(1, sizeof *model);
    if (!model) {
        kl_fail_memory(error);
        return NULL;
    }
    kl_settings_reset(&model->settings);
    if (parse(name, bytes, model, error))
        return model;
    klynge_model_free(model);
    return NULL;
}

klynge_status klynge_load_model(klynge_context *context, const char *path, klynge_model **model) {
    kl_error *error = &context->error;
    kl_error_clear(error);
    kl_buffer file = {0};
    *model = read_file(path, &file, error)
                 ? kl_decode_model((klynge_text){file.items, file.count}, path, error)
                 : NULL;
    kl_buffer_free(&file);
    return error->status;
}

void klynge_model_free(klynge_model *model) {
    if (!model)
        return;
    kl_settings_reset(&model->settings);
    kl_strings_free(&model->lexemes);
    kl_arena_free(&model->arena);
    free(model);
}
