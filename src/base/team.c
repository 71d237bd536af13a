#include "base/team.h"

static bool all_well(kl_team *team, bool well) {
    if (!team->broken) {
        uint32_t faults = team->at_fault = !well;
        team->combine(team, KL_SUM_32, &faults, 1);
        team->broken = faults > 0;
    }
    return !team->broken;
}

static bool may_step(kl_team *team, kl_arena *arena) {
    bool well = !arena->failed && (!team->watched || team->watched->status == KLYNGE_OK);
    arena->failed = !all_well(team, well);
    return !arena->failed;
}

void kl_combine(kl_team *team, kl_arena *arena, kl_combination how, void *values, size_t count) {
    if (team && may_step(team, arena) && count)
        team->combine(team, how, values, count);
}

uint64_t kl_team_sum(kl_team *team, kl_arena *arena, uint64_t value) {
    kl_combine(team, arena, KL_SUM_64, &value, 1);
    return value;
}

int64_t kl_team_least(kl_team *team, kl_arena *arena, int64_t value) {
    kl_combine(team, arena, KL_LEAST, &value, 1);
    return value;
}

kl_parcel *kl_swap_parcels(kl_team *team, kl_arena *arena, const kl_parcel *out) {
    size_t ranks = (size_t)team->size;
    kl_parcel *in = KL_ZEROS(arena, kl_parcel, ranks + 1);
    kl_parcel *sizes = KL_NEW(arena, kl_parcel, 2 * ranks);
    if (!may_step(team, arena) || !out || !in || !sizes)
        return NULL;
    for (size_t rank = 0; rank < ranks; rank++) {
        sizes[rank] = (kl_parcel){(void *)&out[rank].size, sizeof(size_t)};
        sizes[ranks + rank] = (kl_parcel){&in[rank].size, sizeof(size_t)};
    }
    team->swap(team, sizes, sizes + ranks);
    for (size_t rank = 0; rank < ranks; rank++)
        in[ranks].size += in[rank].size;
    char *next = in[ranks].bytes = KL_NEW(arena, char, in[ranks].size);
    if (!may_step(team, arena))
        return NULL;
    for (size_t rank = 0; rank < ranks; next += in[rank++].size)
        in[rank].bytes = next;
    team->swap(team, out, in);
    return in;
}

static kl_parcel *send_to(kl_team *team, kl_arena *arena, kl_parcel sent, int ranks) {
    kl_parcel *out = KL_ZEROS(arena, kl_parcel, (size_t)team->size);
    for (int rank = 0; out && rank < ranks; rank++)
        out[rank] = sent;
    return kl_swap_parcels(team, arena, out);
}

kl_parcel *kl_send_to_all(kl_team *team, kl_arena *arena, kl_parcel sent) {
    return send_to(team, arena, sent, team->size);
}

kl_parcel *kl_send_to_first(kl_team *team, kl_arena *arena, kl_parcel sent) {
    return send_to(team, arena, sent, 1);
}

void *kl_gather(kl_team *team, kl_arena *arena, void *items, size_t *count, size_t size) {
    if (!team)
        return items;
    const kl_parcel *in = kl_send_to_all(team, arena, (kl_parcel){items, *count * size});
    *count = in ? in[team->size].size / size : 0;
    return in ? in[team->size].bytes : NULL;
}

bool kl_team_finish(kl_team *team, kl_error *error) {
    if (!team || all_well(team, error->status == KLYNGE_OK))
        return error->status == KLYNGE_OK;
    int64_t first = team->at_fault ? team->rank : team->size;
    team->combine(team, KL_LEAST, &first, 1);
    kl_fail_memory(error);
    if (first != team->rank)
        memset(error, 0, sizeof *error);
    team->combine(team, KL_OR, error, sizeof *error);
    team->broken = team->at_fault = false;
    return false;
}
