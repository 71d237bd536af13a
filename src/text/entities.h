/* HTML's named characters. The build writes the table. */
#ifndef KL_ENTITIES_H
#define KL_ENTITIES_H

#include "base/common.h"

typedef struct {
    char name[33]; /* with its semicolon; a few are listed without it too */
    char text[7];
} kl_entity;

/* In byte order of their names. */
extern const kl_entity kl_entities[];
extern const size_t kl_entity_count;

/* What "amp;" stands for; NULL for an unknown name. */
const char *kl_entity_text(klynge_text name);

#endif
