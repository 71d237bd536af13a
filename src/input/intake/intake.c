/* Which fields are text is certain only after the last record. Batches are added by what is known
 * so far, and in the rare case that the verdict changes, the sources are read again. */
#include "input/intake/intake.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/clock.h"
#include "input/intake/pool.h"
#include "input/intake/shares.h"
#include "input/shown.h"

typedef struct {
    kl_intake *intake;
    char *const *paths;
    size_t count;
    const kl_share *shares;
    bool is_dealt;
    kl_set batch;
    KL_VECTOR(kl_role) used; /* the role by which each field of the batch has been added */
    bool is_outdated;        /* a field was added by a role that it has lost */
} passage;

/* Enough of a text to show that it goes on past the width of a title. */
static klynge_text start_of_title(klynge_text text) {
    if (kl_may_hold_markup(text))
        return text;
    size_t length = 0;
    /* A character that starts with 0xC2 or 0xE2 may be a control, which is not shown. */
    for (size_t shown = 0; length < text.length; length++) {
        unsigned char byte = (unsigned char)text.bytes[length];
        shown += (byte > ' ' && byte < 0x7F) || (byte > 0xC2 && byte != 0xE2);
        if (shown > KL_TITLE_WIDTH + 1)
            break;
    }
    return (klynge_text){text.bytes, length};
}

typedef enum { DROPPED, NAME, TITLE, TEXT } use;

static use use_of(const kl_intake *self, const kl_set *set, uint32_t field) {
    klynge_text name = kl_strings_get(&set->fields, field);
    kl_role role = self->fields.roles[field];
    kl_role by_name = kl_role_of_name(name);
    if (self->keep == KL_KEEP_IDS)
        return by_name == KL_ROLE_ID || by_name == KL_ROLE_URL || role == KL_ROLE_URL ? NAME
                                                                                      : DROPPED;
    if (role != KL_ROLE_TEXT)
        return DROPPED;
    return kl_is_title_name(name) ? TITLE : TEXT;
}

static bool keep_record(kl_set *kept, const kl_set *set, size_t record, const use *uses,
                        kl_error *error) {
    const kl_record *own = &set->records.items[record];
    bool added = kl_set_add_record_anew(kept, own->place, own->page, error);
    bool has_text = false;
    for (kl_cells cells = kl_set_cells(set, record); added && cells.at != cells.end; cells.at++) {
        use kind = uses[cells.at->field];
        klynge_text value = kl_cell_text(cells.at);
        if (kind == DROPPED || !value.length || (kind == TEXT && has_text))
            continue;
        has_text |= kind != NAME;
        added = kl_set_add_cell(kept, cells.at->field, kind == NAME ? value : start_of_title(value),
                                error);
    }
    return added;
}

static bool add_records(kl_intake *self, const kl_set *set, kl_error *error) {
    double start = kl_now_ms();
    bool added = kl_add_records(self->context, set, &self->fields, error);
    self->ms += kl_now_ms() - start;
    if (!added || self->keep == KL_KEEP_ALL)
        return added;
    use *uses = malloc((kl_strings_count(&set->fields) + 1) * sizeof *uses);
    if (!uses)
        return kl_fail_memory(error);
    for (uint32_t field = 0; field < kl_strings_count(&set->fields); field++)
        uses[field] = use_of(self, set, field);
    for (size_t record = 0; added && record < set->records.count; record++)
        added = keep_record(&self->own.set, set, record, uses, error);
    free(uses);
    return added;
}

static bool judge(kl_intake *self, const kl_set *set, kl_error *error) {
    const kl_setting *named = self->named ? self->named : kl_last_setting(&set->settings, "fields");
    kl_fields_free(&self->fields);
    return kl_judge_fields(set, &self->survey, named, NULL, &self->fields, error);
}

/* `judged` is the set by whose fields the intake's roles go. */
static void check_roles(passage *self, const kl_set *judged) {
    for (uint32_t field = 0; field < self->used.count; field++) {
        uint32_t same =
            kl_strings_find(&judged->fields, kl_strings_get(&self->batch.fields, field));
        self->is_outdated |= self->used.items[field] != self->intake->fields.roles[same];
    }
}

static bool add_for_now(void *user, const kl_set *batch, kl_error *error) {
    passage *self = user;
    kl_intake *intake = self->intake;
    kl_error too_early = {0};
    if (!kl_survey_records(&intake->survey, batch, error))
        return false;
    self->is_outdated = self->is_outdated || !judge(intake, batch, &too_early);
    if (too_early.status == KLYNGE_NO_MEMORY)
        return kl_fail_memory(error);
    if (!self->is_outdated)
        check_roles(self, batch);
    while (!self->is_outdated && self->used.count < kl_strings_count(&batch->fields)) {
        kl_role role = intake->fields.roles[self->used.count];
        if (!KL_PUSH(&self->used, role))
            return kl_fail_memory(error);
    }
    return self->is_outdated || add_records(intake, batch, error);
}

static bool add_for_good(void *user, const kl_set *batch, kl_error *error) {
    kl_intake *intake = ((passage *)user)->intake;
    if (kl_strings_count(&batch->fields) > kl_strings_count(&intake->whole.fields))
        return kl_fail(error, KLYNGE_IO_ERROR, "the input changed while it was read");
    return add_records(intake, batch, error);
}

static bool deal(void *user, const kl_set *batch, kl_error *error) {
    kl_intake *intake = ((passage *)user)->intake;
    size_t first = intake->survey.record_count;
    return kl_survey_records(&intake->survey, batch, error) &&
           kl_deal_records(&intake->own, batch, first, error);
}

/* The last records stay in the batch. */
static bool read_sources(passage *self, const kl_reader *reader, kl_outlet *outlet,
                         kl_error *error) {
    kl_source source = {.reader = reader,
                        .shares = self->shares,
                        .outlet = outlet,
                        .set = &self->batch,
                        .error = error};
    return kl_read_sources(&source, self->paths, self->count);
}

static bool read_for_all(passage *self, kl_error *error) {
    kl_intake *intake = self->intake;
    if (intake->team->rank)
        return kl_take_dealt_records(&intake->own, error);
    return read_sources(self, intake->reader, &(kl_outlet){.handle = deal, .user = self}, error) &&
           deal(self, &self->batch, error) && kl_deal_records(&intake->own, NULL, 0, error);
}

static bool read_own(passage *self, kl_error *error) {
    bool passes_through = self->intake->keep != KL_KEEP_ALL;
    for (size_t i = 0; i < self->count; i++)
        passes_through = passes_through && kl_can_be_reread(self->paths[i]);
    kl_outlet outlet = {.handle = add_for_now, .user = self};
    return read_sources(self, self->intake->reader, passes_through ? &outlet : NULL, error) &&
           kl_survey_records(&self->intake->survey, &self->batch, error);
}

static bool read_again(passage *self, kl_error *error) {
    kl_intake *intake = self->intake;
    kl_reader quiet = *intake->reader;
    quiet.note = NULL;
    klynge_clear(intake->context);
    kl_set_empty(&intake->own.set);
    kl_set_empty(&self->batch);
    kl_outlet outlet = {.handle = add_for_good, .user = self};
    return read_sources(self, &quiet, &outlet, error);
}

/* From here on, every set numbers the fields as `whole` does. */
static bool settle_fields(passage *self, size_t *first_number, kl_error *error) {
    kl_intake *intake = self->intake;
    kl_set *whole = &intake->whole;
    if (intake->team) {
        if (!kl_pool_findings(intake->team, &self->batch, &intake->survey, whole, first_number,
                              &intake->arena, error))
            return false;
    } else {
        whole->place = self->batch.place;
        whole->settings = self->batch.settings;
        self->batch.settings = (kl_setting_list){0};
        if (!kl_set_copy_fields(whole, &self->batch, error))
            return false;
    }
    if (!judge(intake, whole, error))
        return false;
    check_roles(self, whole);
    return kl_set_copy_fields(&intake->own.set, &self->batch, error) &&
           kl_renumber_fields(&intake->own.set, whole, &intake->arena, error) &&
           kl_renumber_fields(&self->batch, whole, &intake->arena, error);
}

static void swap_sets(kl_set *a, kl_set *b) {
    kl_set old = *a;
    *a = *b;
    *b = old;
}

static bool pass(passage *self, kl_error *error) {
    kl_intake *intake = self->intake;
    kl_holding *own = &intake->own;
    size_t number = 0;
    if (!(self->is_dealt ? read_for_all(self, error) : read_own(self, error)))
        return false;
    size_t own_count = self->is_dealt ? own->numbers.count : intake->survey.record_count;
    if (!settle_fields(self, &number, error))
        return false;
    if (self->is_dealt) {
        kl_set_empty(&self->batch);
        swap_sets(&self->batch, &own->set);
    }
    if ((self->is_outdated && !read_again(self, error)) || !add_for_good(self, &self->batch, error))
        return false;
    if (intake->keep == KL_KEEP_ALL)
        swap_sets(&self->batch, &own->set);
    if (own->set.records.count != own_count)
        return kl_fail(error, KLYNGE_IO_ERROR, "the input changed while it was read");
    while (own->team && own->numbers.count < own_count)
        if (!KL_PUSH(&own->numbers, (uint32_t)number++))
            return kl_fail_memory(error);
    return true;
}

bool kl_take_in(kl_intake *intake, char *const *paths, size_t count, kl_error *error) {
    passage self = {.intake = intake, .paths = paths, .count = count};
    intake->own.team = intake->team;
    if (intake->team) {
        intake->team->watched = error;
        self.shares = kl_plan_shares(intake->team, intake->reader, paths, count, &intake->arena);
        self.is_dealt = !self.shares;
    }
    bool taken = intake->arena.failed ? kl_fail_memory(error) : pass(&self, error);
    kl_set_free(&self.batch);
    free(self.used.items);
    malloc_trim(0); /* the batches lay between what is kept */
    return taken;
}

void kl_intake_free(kl_intake *intake) {
    kl_set_free(&intake->whole);
    kl_survey_free(&intake->survey);
    kl_fields_free(&intake->fields);
    kl_set_free(&intake->own.set);
    free(intake->own.numbers.items);
    kl_arena_free(&intake->arena);
}
