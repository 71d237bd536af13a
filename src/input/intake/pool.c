#include "input/intake/pool.h"

#include "input/intake/packing.h"

static void pack_findings(kl_buffer *out, const kl_set *set, const kl_survey *survey) {
    kl_put(out, survey, sizeof *survey);
    kl_pack_place(out, (kl_place){survey->first_source, !survey->spans_files});
    kl_pack_place(out, set->place);
    kl_pack_settings(out, &set->settings);
    for (uint32_t field = 0; field < survey->profiles.count; field++) {
        kl_pack_text(out, kl_strings_get(&set->fields, field));
        kl_put(out, &survey->profiles.items[field], sizeof(kl_profile));
    }
}

static bool add_findings(kl_parcel in, kl_set *whole, kl_survey *sum, kl_error *error) {
    kl_survey part;
    memcpy(&part, kl_unpack(&in, sizeof part), sizeof part);
    kl_place first = kl_unpack_place(&in);
    kl_place request = kl_unpack_place(&in);
    if (!sum->record_count && !whole->place.source)
        whole->place = request;
    sum->record_count += part.record_count;
    sum->cell_count += part.cell_count;
    sum->has_nameless |= part.has_nameless;
    if ((first.source && !kl_survey_place(sum, first, error)) ||
        !kl_unpack_settings(&in, &whole->settings, error))
        return false;
    while (in.size) {
        uint32_t field = kl_set_add_field(whole, kl_unpack_text(&in), first, error);
        kl_profile profile;
        memcpy(&profile, kl_unpack(&in, sizeof profile), sizeof profile);
        if (field < sum->profiles.count)
            kl_add_profile(&sum->profiles.items[field], &profile);
        else if (field == KL_NONE || !KL_PUSH(&sum->profiles, profile))
            return kl_fail_memory(error);
    }
    return true;
}

bool kl_pool_findings(kl_team *team, const kl_set *own, kl_survey *survey, kl_set *whole,
                      size_t *records_before, kl_arena *arena, kl_error *error) {
    kl_buffer packed = {0};
    pack_findings(&packed, own, survey);
    const kl_parcel *in = kl_send_to_all(team, arena, kl_parcel_of(&packed, arena));
    kl_buffer_free(&packed);
    kl_survey_free(survey);
    if (!in)
        return kl_fail_memory(error);
    for (int rank = 0; rank < team->size; rank++) {
        if (rank == team->rank)
            *records_before = survey->record_count;
        if (!add_findings(in[rank], whole, survey, error))
            return false;
    }
    return true;
}

bool kl_renumber_fields(kl_set *set, const kl_set *whole, kl_arena *arena, kl_error *error) {
    uint32_t count = (uint32_t)kl_strings_count(&set->fields);
    uint32_t *numbers = KL_NEW(arena, uint32_t, count);
    if (!numbers)
        return kl_fail_memory(error);
    for (uint32_t field = 0; field < count; field++)
        numbers[field] = kl_strings_find(&whole->fields, kl_strings_get(&set->fields, field));
    for (size_t i = 0; count && i < set->cells.count; i++)
        set->cells.items[i].field = numbers[set->cells.items[i].field];
    kl_strings_free(&set->fields);
    return kl_set_copy_fields(set, whole, error);
}
