/* The script of a word, and the languages that are written in it. */
#ifndef KL_SCRIPT_H
#define KL_SCRIPT_H

#include "text/language.h"

/* That of the last letter, where grammar stands: "Linux를" is Korean. `word` is folded. */
kl_script kl_script_of(klynge_text word);

/* Those that can be found from the text, the usual one first. None for Latin, which tells nothing.
 */
kl_language_set kl_written_in(kl_script script);

/* The language whose rules read a word of a text in `language`: that one, unless the word is in a
 * foreign script. So English reads the Latin words of Russian, and Greek the Greek of any text. */
int kl_language_of_word(klynge_text word, int language);

#endif
