/* Reading on all threads. One thread at a time takes a piece of the input, and then reads it, still
 * in its cache, while another takes the next. Records and notes keep the order of the input. */
#ifndef KL_PIECES_H
#define KL_PIECES_H

#include "input/source.h"

/* Each thread has one, and `take` finds it as it was left. */
typedef struct {
    kl_buffer bytes;
    kl_place place;
    size_t item; /* for a piece that is not made of bytes */
    size_t size; /* how much input it stands for */
    double done; /* the share of the input up to here */
} kl_piece;

/* `part` stands in for the source on one thread: it has its own set, error, notes and count of
 * skips, and no stream. */
typedef struct {
    /* False at the end of the input, or after a failure. */
    bool (*take)(void *user, kl_source *part, kl_piece *piece);
    bool (*read)(void *user, kl_source *part, const kl_piece *piece);
    void *user;
    bool is_small; /* not worth a second thread */
} kl_piecework;

/* Of several failures, the one that a single thread would have met is kept. */
bool kl_read_pieces(kl_source *source, kl_piecework work);

#endif
