/* Which sheets of a workbook hold its documents, and which are covers, notes or sums. */
#ifndef KL_SHEET_CHOICE_H
#define KL_SHEET_CHOICE_H

#include "input/office/workbook.h"

/* Finds the layout of each sheet, and marks those that are to be read. The others are reported,
 * unless they are empty. */
bool kl_choose_sheets(kl_workbook *book);

#endif
