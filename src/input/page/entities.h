/* HTML's named characters, of which libxml2 2.9 knows only the older. The build writes the table.
 */
#ifndef KL_ENTITIES_H
#define KL_ENTITIES_H

#include <stddef.h>

typedef struct {
    char name[33]; /* with its semicolon; a few are listed without it too */
    char text[7];
} kl_entity;

/* In byte order of their names. */
extern const kl_entity kl_entities[];
extern const size_t kl_entity_count;

#endif
