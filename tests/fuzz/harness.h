/* What the fuzz targets share. A target passes when the sanitizers and its REQUIREs are silent. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "input/reader.h"

/* Each target defines this. */
void fuzz(klynge_text input);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : fail_requirement(#condition, __FILE__, __LINE__))
_Noreturn void fail_requirement(const char *condition, const char *file, int line);

/* Bad input is refused with a cause, and is never taken for a lack of memory. */
bool succeeded(klynge_status status, const char *message);
bool call_succeeded(const klynge_context *context, klynge_status status);

/* Without documents, at the defaults, and on one thread. */
klynge_context *blank_context(void);

/* Documents on three topics. */
void add_sample_documents(klynge_context *context);

/* Takes a line such as "a.csv?header=no&separator=;" off `input`. Returns what stands before the
 * question mark, which lasts until the next call. */
const char *take_address(klynge_text *input, kl_setting_list *arguments);

/* In a folder that goes when the fuzzer ends. Valid until the next call. */
const char *scratch_path(const char *name);
const char *write_scratch(const char *name, klynge_text content);

/* Reads `content` as the address says, chooses its fields, and writes it in each format. */
void read_and_write(const char *name, const kl_setting_list *arguments, klynge_text content);

/* Searches, checks what the header promises of the hits, and makes them the context's documents. */
bool search_and_check(klynge_context *context, klynge_index *index, klynge_text query,
                      klynge_search_options options);

void check_result(const klynge_result *result);
void require_utf8(klynge_text text);

#endif
