/* The function words that some languages write as part of another word. */
#ifndef KL_ATTACHED_H
#define KL_ATTACHED_H

#include "text/language.h"

/* The bytes up to and with a first apostrophe that more letters follow; else 0. */
size_t kl_apostrophe_end(klynge_text word);

/* The bytes of an "l'" or "dell'" of these languages at the start of a folded word; else 0. */
size_t kl_elided_length(klynge_text word, kl_language_set languages);

/* The bytes of an Arabic article, with the "and" or preposition before it; else 0. */
size_t kl_arabic_article_length(klynge_text word);

/* The part of a folded word that is the word itself: "eau" of "l'eau", "ankara" of "ankara'da". */
klynge_text kl_without_attached(klynge_text word, klynge_text written, int language);

#endif
