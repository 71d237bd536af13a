/* The inside of a writer. */
#ifndef KL_WRITER_H
#define KL_WRITER_H

#include "index/write/folder.h"
#include "index/write/inverter.h"
#include "index/write/record.h"

/* What has come under one id since the last commit. */
typedef struct {
    uint32_t deletions;
    bool present;
} kl_id_state;

struct klynge_writer {
    klynge_context *context;
    kl_error error; /* a failure here ends the writer */
    kl_index_folder folder;
    kl_commit commit;       /* as it will be */
    size_t committed_count; /* the first so many of its segments are in the last commit */
    bool changed;

    /* The next segment, whose draft is open once it has a document: */
    kl_draft draft;
    kl_inverter inverter;
    size_t most_memory; /* of the inverter, before the segment is finished */
    kl_new_record record;

    /* Since the last commit, by their hashes: */
    kl_strings ids, records;
    KL_VECTOR(kl_id_state) id_states;
};

#endif
