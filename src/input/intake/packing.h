/* Places and settings in a parcel. What is unpacked points into the parcel. */
#ifndef KL_PACKING_H
#define KL_PACKING_H

#include "base/wire.h"
#include "input/settings.h"

static inline void kl_pack_place(kl_buffer *out, kl_place place) {
    kl_put(out, &place.line, sizeof place.line);
    kl_pack_text(out, (klynge_text){place.source, place.source ? strlen(place.source) + 1 : 0});
}

static inline kl_place kl_unpack_place(kl_parcel *in) {
    kl_place place = {0};
    memcpy(&place.line, kl_unpack(in, sizeof place.line), sizeof place.line);
    klynge_text source = kl_unpack_text(in);
    place.source = source.length ? source.bytes : NULL;
    return place;
}

static inline void kl_pack_settings(kl_buffer *out, const kl_setting_list *settings) {
    kl_pack_number(out, (uint32_t)settings->count);
    for (size_t i = 0; i < settings->count; i++) {
        kl_pack_text(out, kl_text_of(settings->items[i].name));
        kl_pack_text(out, kl_text_of(settings->items[i].value));
        kl_pack_place(out, settings->items[i].place);
    }
}

static inline bool kl_unpack_settings(kl_parcel *in, kl_setting_list *settings, kl_error *error) {
    for (uint32_t left = kl_unpack_number(in); left; left--) {
        klynge_text name = kl_unpack_text(in);
        klynge_text value = kl_unpack_text(in);
        if (!kl_add_setting(settings, name, value, kl_unpack_place(in), error))
            return false;
    }
    return true;
}

#endif
