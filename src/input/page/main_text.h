/* Which blocks of a page are its main text. */
#ifndef KL_MAIN_TEXT_H
#define KL_MAIN_TEXT_H

#include "input/page/outline.h"

/* Sets `is_main` of the blocks. False when out of memory. */
bool kl_find_main_text(kl_outline *outline);

#endif
