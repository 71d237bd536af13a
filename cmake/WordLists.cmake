# Compiles the lists of src/text/words into a hash table, so that no process has to load them.
file(GLOB WORD_FILES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/text/words/*)
pkg_check_modules(WORD_TABLE REQUIRED QUIET IMPORTED_TARGET icu-uc libxxhash)

add_executable(klynge-word-table EXCLUDE_FROM_ALL cmake/word_table.c src/text/fold.c
                                                  src/text/language.c)
target_include_directories(klynge-word-table PRIVATE include src)
target_link_libraries(klynge-word-table PRIVATE PkgConfig::WORD_TABLE)

set(WORD_LISTS_SOURCE ${PROJECT_BINARY_DIR}/word_lists.c)
add_custom_command(OUTPUT ${WORD_LISTS_SOURCE}
                   COMMAND klynge-word-table ${WORD_LISTS_SOURCE} ${WORD_FILES}
                   DEPENDS klynge-word-table ${WORD_FILES}
                   COMMENT "Compiling the word lists"
                   VERBATIM)
