#include "text/entities.h"

#include <stdlib.h>

static int by_name(const void *name, const void *entity) {
    return strcmp(name, ((const kl_entity *)entity)->name);
}

const char *kl_entity_text(klynge_text name) {
    char key[sizeof kl_entities->name] = {0};
    if (name.length >= sizeof key)
        return NULL;
    memcpy(key, name.bytes, name.length);
    const kl_entity *entity = bsearch(key, kl_entities, kl_entity_count, sizeof *entity, by_name);
    return entity ? entity->text : NULL;
}
