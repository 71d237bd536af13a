/* A model without its checksum, which is added here so that the parser sees every change. */
#include "harness.h"

#include <xxhash.h>

void fuzz(klynge_text input) {
    uint64_t checksum = XXH3_64bits(input.bytes, input.length);
    kl_buffer file = {0};
    kl_put(&file, input.bytes, input.length);
    kl_put(&file, &checksum, sizeof checksum);
    const char *path = write_scratch("model", (klynge_text){file.items, file.count});
    kl_buffer_free(&file);

    klynge_context *context = blank_context();
    klynge_model *model = NULL;
    if (!call_succeeded(context, klynge_load_model(context, path, &model)))
        return;
    add_sample_documents(context);
    klynge_set(context, "assign-all", input.length % 2 ? "true" : "false");
    klynge_result *result = NULL;
    if (call_succeeded(context, klynge_assign(context, model, &result)))
        check_result(result);
    klynge_result_free(result);
    klynge_model_free(model);
}
