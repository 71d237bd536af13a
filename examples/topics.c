/* Sorts a few lines of text into topics and prints them. */
#include <stdio.h>
#include <string.h>

#include "klynge.h"

static const char *const texts[] = {
    "solar panel prices fall",      "cleaning a solar panel", "solar panel roof mounts",
    "sourdough bread starter tips", "baking sourdough bread", "sourdough bread crust too hard",
    "bicycle chain keeps slipping", "oiling a bicycle chain", "bicycle chain wear gauge",
};

int main(void) {
    klynge_context *context = klynge_new();
    if (!context)
        return 1;
    klynge_status status = klynge_set(context, "language", "english");
    for (size_t i = 0; status == KLYNGE_OK && i < sizeof texts / sizeof *texts; i++)
        status = klynge_add_text(context, texts[i], strlen(texts[i]));

    klynge_result *result = NULL;
    if (status != KLYNGE_OK || klynge_run(context, &result) != KLYNGE_OK) {
        fprintf(stderr, "%s\n", klynge_message(context));
        klynge_free(context);
        return 1;
    }
    for (size_t c = 0; c < result->cluster_count; c++) {
        const klynge_cluster *cluster = &result->clusters[c];
        printf("%s\n", cluster->labels[0]);
        for (size_t i = 0; i < cluster->size; i++)
            printf("    %s\n", texts[cluster->documents[i]]);
    }
    klynge_result_free(result);
    klynge_free(context);
    return 0;
}
