#include "input/intake/transfer.h"

#include "base/sort.h"
#include "input/intake/packing.h"

static void pack_record(kl_buffer *out, const kl_set *set, size_t record, size_t number) {
    const kl_record *own = &set->records.items[record];
    kl_cells cells = kl_set_cells(set, record);
    kl_pack_number(out, (uint32_t)number);
    kl_pack_place(out, own->place);
    kl_pack_number(out, own->page != NULL);
    kl_pack_number(out, (uint32_t)(cells.end - cells.at));
    for (; cells.at != cells.end; cells.at++) {
        kl_pack_number(out, cells.at->field);
        kl_pack_text(out, kl_cell_text(cells.at));
    }
}

/* KL_NONE if the parcel is empty. */
static uint32_t next_number(kl_parcel in) {
    return in.size ? kl_unpack_number(&in) : KL_NONE;
}

static bool unpack_record(kl_parcel *in, kl_set *set, kl_error *error) {
    kl_unpack_number(in);
    kl_place place = kl_unpack_place(in);
    bool added = kl_set_add_record_anew(set, place, kl_unpack_number(in), error);
    for (uint32_t left = kl_unpack_number(in); added && left; left--) {
        uint32_t field = kl_unpack_number(in);
        added = kl_set_add_cell(set, field, kl_unpack_text(in), error);
    }
    return added;
}

static bool end_step(kl_arena *arena, kl_buffer *packed, kl_error *error) {
    if (arena->failed)
        kl_fail_memory(error);
    kl_arena_free(arena);
    kl_buffer_free(packed);
    return error->status == KLYNGE_OK;
}

/* ---- Dealing. A parcel starts with a number, so that only the last is empty. ---- */

static size_t text_size(const kl_set *set, size_t record) {
    size_t size = 1;
    for (kl_cells cells = kl_set_cells(set, record); cells.at != cells.end; cells.at++)
        size += cells.at->length;
    return size;
}

static void pack_runs(const kl_team *team, const kl_set *batch, size_t first, kl_buffer *packed,
                      kl_parcel *out) {
    size_t total = 0;
    for (size_t record = 0; record < batch->records.count; record++)
        total += text_size(batch, record);
    size_t record = 0;
    size_t dealt = 0;
    for (int rank = 0; rank < team->size; rank++) {
        size_t start = packed->count;
        kl_pack_number(packed, 0);
        for (; dealt < kl_share_start(team, rank + 1, total); dealt += text_size(batch, record++))
            pack_record(packed, batch, record, first + record);
        out[rank].size = packed->count - start;
    }
    char *next = packed->items;
    for (int rank = 0; !packed->failed && rank < team->size; next += out[rank++].size)
        out[rank].bytes = next;
}

static bool deal(kl_holding *own, const kl_set *batch, size_t first, bool *ended, kl_error *error) {
    kl_arena arena = {0};
    kl_buffer packed = {0};
    kl_parcel *out = KL_ZEROS(&arena, kl_parcel, (size_t)own->team->size);
    if (batch && out)
        pack_runs(own->team, batch, first, &packed, out);
    arena.failed |= packed.failed;
    kl_parcel *in = kl_swap_parcels(own->team, &arena, out);
    *ended = !in || !in->size;
    if (!*ended)
        kl_unpack_number(in);
    while (!*ended && in->size && !arena.failed)
        arena.failed =
            !KL_PUSH(&own->numbers, next_number(*in)) || !unpack_record(in, &own->set, error);
    return end_step(&arena, &packed, error);
}

bool kl_deal_records(kl_holding *own, const kl_set *batch, size_t first, kl_error *error) {
    bool ended = false;
    return deal(own, batch, first, &ended, error);
}

bool kl_take_dealt_records(kl_holding *own, kl_error *error) {
    for (bool ended = false; !ended;)
        if (!deal(own, NULL, 0, &ended, error))
            return false;
    return true;
}

/* ---- Fetching ---- */

static uint32_t wanted_number(kl_wanted wanted, size_t i) {
    return wanted.numbers ? wanted.numbers[i] : (uint32_t)(wanted.first + i);
}

/* Tells every rank what the first one wants. */
static kl_wanted announce(kl_team *team, kl_wanted wanted, kl_arena *arena) {
    uint64_t range[] = {wanted.first, wanted.count};
    size_t listed = wanted.numbers ? wanted.count : 0;
    kl_combine(team, arena, KL_SUM_64, range, KL_COUNT(range));
    const uint32_t *numbers =
        kl_gather(team, arena, (void *)wanted.numbers, &listed, sizeof *numbers);
    return (kl_wanted){range[0], arena->failed ? 0 : range[1], listed ? numbers : NULL};
}

static void pack_wanted(const kl_holding *own, kl_wanted wanted, kl_buffer *packed) {
    const uint32_t *numbers = own->numbers.items;
    uint32_t count = (uint32_t)own->numbers.count;
    uint32_t record = kl_first_at_least(numbers, count, wanted_number(wanted, 0));
    for (size_t i = 0; i < wanted.count && record < count; i++) {
        while (record < count && numbers[record] < wanted_number(wanted, i))
            record++;
        if (record < count && numbers[record] == wanted_number(wanted, i))
            pack_record(packed, &own->set, record, numbers[record]);
    }
}

static bool fetch(const kl_holding *own, kl_wanted *wanted, kl_set *set, kl_error *error) {
    kl_arena arena = {0};
    kl_buffer packed = {0};
    kl_parcel *in = NULL;
    *wanted = announce(own->team, *wanted, &arena);
    if (wanted->count) {
        pack_wanted(own, *wanted, &packed);
        in = kl_send_to_first(own->team, &arena, kl_parcel_of(&packed, &arena));
    }
    int rank = 0;
    for (size_t i = 0; set && in && i < wanted->count && !error->status; i++) {
        while (next_number(in[rank]) != wanted_number(*wanted, i))
            rank = (rank + 1) % own->team->size;
        unpack_record(&in[rank], set, error);
    }
    return end_step(&arena, &packed, error);
}

bool kl_fetch_records(const kl_holding *own, kl_wanted wanted, kl_set *set, kl_error *error) {
    return fetch(own, &wanted, set, error);
}

bool kl_supply_records(const kl_holding *own, kl_error *error) {
    for (;;) {
        kl_wanted wanted = {0};
        if (!fetch(own, &wanted, NULL, error) || !wanted.count)
            return error->status == KLYNGE_OK;
    }
}
