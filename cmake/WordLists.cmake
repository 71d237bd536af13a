# Compiles src/text/words/CODE.stop and CODE.weak into the table kl_word_lists.
file(GLOB WORD_FILES CONFIGURE_DEPENDS src/text/words/*.stop src/text/words/*.weak)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${WORD_FILES})

set(WORD_ROWS "")
foreach(path IN LISTS WORD_FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} words)
  string(REGEX REPLACE "#[^\n]*" "" words "${words}")
  string(REGEX REPLACE "[ \n]+" " " words "${words}")
  string(STRIP "${words}" words)
  string(APPEND WORD_ROWS "    {\"${name}\", \"${words}\"},\n")
endforeach()

set(WORD_LISTS_SOURCE ${PROJECT_BINARY_DIR}/word_lists.c)
file(CONFIGURE OUTPUT ${WORD_LISTS_SOURCE} @ONLY CONTENT
     "#include \"text/language.h\"\n\nconst kl_word_list kl_word_lists[] = {\n@WORD_ROWS@    {0}};\n")
