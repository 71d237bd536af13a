/* A cell's number as its format shows it, where that changes what it means.
 *
 * Dates and times come out as in ISO 8601, since a workbook does not say in which order its reader
 * sees day and month. Nothing is rounded to the decimals that are shown.
 */
#ifndef KL_NUMBERS_H
#define KL_NUMBERS_H

#include "base/buffer.h"
#include "base/common.h"

typedef struct {
    bool has_date, has_time;
    bool is_duration; /* whose hours go past 24 */
    bool is_percentage;
    uint8_t least_digits; /* as in a postcode */
} kl_number_format;

/* Of a code such as "dd/mm/yyyy". */
kl_number_format kl_parse_number_format(klynge_text code);

/* Of the formats that a workbook names by a number only. */
kl_number_format kl_built_in_number_format(size_t id);

/* `stored` ends in NUL. Days count from 1900, or in some workbooks from 1904. */
void kl_put_cell_number(kl_buffer *out, klynge_text stored, kl_number_format format,
                        bool from_1904);

#endif
