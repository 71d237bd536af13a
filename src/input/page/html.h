/* HTML to an outline, by libxml2's SAX parser. */
#ifndef KL_HTML_H
#define KL_HTML_H

#include "input/page/outline.h"
#include "input/scan.h"

/* `html` is valid UTF-8 without NUL. Free the outline, which was zeroed, after a failure too. */
bool kl_parse_html(klynge_text html, kl_outline *outline, kl_place place, kl_error *error);

#endif
