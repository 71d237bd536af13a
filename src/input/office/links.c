#include "input/office/links.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    kl_archive *archive;
    klynge_text folder; /* of the part that points, with its slash */
    kl_links *links;
} linker;

static size_t folder_length(klynge_text path) {
    const char *slash = memrchr(path.bytes, '/', path.length);
    return slash ? (size_t)(slash + 1 - path.bytes) : 0;
}

static const char *resolve(kl_arena *arena, klynge_text folder, klynge_text target) {
    if (kl_starts_with(target, "/")) {
        folder.length = 0;
        target = kl_text_after(target, 1);
    }
    for (; folder.length && kl_starts_with(target, "../"); target = kl_text_after(target, 3))
        folder.length = folder_length((klynge_text){folder.bytes, folder.length - 1});
    target = kl_text_after(target, kl_starts_with(target, "./") ? 2 : 0);
    char *path = KL_ZEROS(arena, char, folder.length + target.length + 1);
    if (path)
        memcpy(mempcpy(path, folder.bytes, folder.length), target.bytes, target.length);
    return path;
}

static bool add_link(void *user, kl_xml *xml, const char *name) {
    linker *self = user;
    kl_arena *arena = &self->archive->arena;
    if (!kl_is_named(name, "Relationship"))
        return true;
    uint32_t id = kl_strings_add(&self->links->ids, kl_xml_attribute(xml, "Id"));
    if (id < self->links->by_id.count)
        return true;
    klynge_text type = kl_xml_attribute(xml, "Type");
    type = kl_text_after(type, folder_length(type));
    kl_link link = {kl_arena_string(arena, type.bytes, type.length),
                    resolve(arena, self->folder, kl_xml_attribute(xml, "Target"))};
    if (id == KL_NONE || arena->failed || !KL_PUSH(&self->links->by_id, link))
        return kl_fail_memory(xml->error);
    return kl_archive_expand(self->archive, self->folder.length);
}

bool kl_read_links(kl_archive *archive, const char *part, kl_links *links) {
    linker self = {archive, {part, folder_length(kl_text_of(part))}, links};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s_rels/%s.rels", (int)self.folder.length, part,
             part + self.folder.length);
    return !kl_archive_has(archive, path) ||
           kl_archive_parse(archive, path, (kl_xml_handler){add_link, NULL, &self});
}

void kl_links_free(kl_links *links) {
    kl_strings_free(&links->ids);
    free(links->by_id.items);
}

const char *kl_linked_part(const kl_links *links, const char *kind) {
    for (size_t i = 0; i < links->by_id.count; i++)
        if (!strcmp(links->by_id.items[i].kind, kind))
            return links->by_id.items[i].part;
    return NULL;
}
