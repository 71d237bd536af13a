# The static library klynge, and klynge-internals for our own code that also sees src/.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(KLYNGE_LINKED REQUIRED IMPORTED_TARGET
                  icu-uc icu-i18n json-c libxxhash libisal libxml-2.0 libbrotlidec libzstd)
pkg_check_modules(KLYNGE_ZIP REQUIRED libzip) # not linked: see src/input/office/archive.c
find_library(KLYNGE_STEMMER stemmer REQUIRED)
find_library(KLYNGE_CSV csv REQUIRED)
set(DEPENDENCIES OpenMP::OpenMP_C PkgConfig::KLYNGE_LINKED ${KLYNGE_STEMMER} ${KLYNGE_CSV}
    ${CMAKE_DL_LIBS} m)

include(cmake/Entities.cmake)
include(cmake/WordLists.cmake)
include(cmake/Page.cmake)
file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS src/*.c)
add_library(klynge STATIC ${LIBRARY_SOURCES} ${ENTITIES_SOURCE} ${WORD_LISTS_SOURCE} ${PAGE_SOURCE})
add_library(klynge::klynge ALIAS klynge)
target_include_directories(klynge PUBLIC include PRIVATE src ${KLYNGE_ZIP_INCLUDE_DIRS})
target_compile_definitions(klynge PRIVATE KL_WORDNET_DIR="${KLYNGE_WORDNET_DIR}")
target_link_libraries(klynge PRIVATE ${DEPENDENCIES})
# Compiled once for the programs, the shared library and Python, and inlined as in a program.
set_target_properties(klynge PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(klynge PRIVATE -fno-semantic-interposition)

add_library(klynge-internals INTERFACE)
target_include_directories(klynge-internals INTERFACE src)
target_link_libraries(klynge-internals INTERFACE klynge ${DEPENDENCIES})
