cmake_minimum_required(VERSION 3.20)
project(klynge VERSION 0.1.0 LANGUAGES C)

option(KLYNGE_TESTS "Build the tests" OFF)
option(KLYNGE_STRICT "Treat warnings as errors" OFF)
option(KLYNGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(KLYNGE_WORDNET_DIR /usr/share/wordnet CACHE PATH "Where WordNet's files are at run time")

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# Without fused multiply-add, every processor rounds alike and gives the same clusters.
add_compile_options(-g -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(KLYNGE_STRICT)
  add_compile_options(-Werror)
endif()
if(KLYNGE_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PACKAGES REQUIRED IMPORTED_TARGET icu-uc icu-i18n json-c libxxhash libisal)
pkg_check_modules(MICROHTTPD REQUIRED libmicrohttpd) # not linked: see app/server/mhd.h
pkg_check_modules(WEB REQUIRED IMPORTED_TARGET libxml-2.0 libbrotlidec libzstd)
find_library(STEMMER stemmer REQUIRED)
find_library(CSV csv REQUIRED)

include(cmake/Entities.cmake)
include(cmake/WordLists.cmake)
include(cmake/Page.cmake)
file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS src/*.c)
add_library(klynge STATIC ${LIBRARY_SOURCES} ${ENTITIES_SOURCE} ${WORD_LISTS_SOURCE} ${PAGE_SOURCE})
target_include_directories(klynge PUBLIC include PRIVATE src)
target_compile_definitions(klynge PRIVATE KL_WORDNET_DIR="${KLYNGE_WORDNET_DIR}")
target_link_libraries(klynge PUBLIC OpenMP::OpenMP_C PkgConfig::PACKAGES PkgConfig::WEB
                      ${STEMMER} ${CSV} m)

file(GLOB_RECURSE COMMAND_SOURCES CONFIGURE_DEPENDS app/cli/*.c app/server/*.c)
add_executable(klynge-command ${COMMAND_SOURCES})
set_target_properties(klynge-command PROPERTIES OUTPUT_NAME klynge)
target_include_directories(klynge-command PRIVATE src app ${MICROHTTPD_INCLUDE_DIRS})
target_link_libraries(klynge-command PRIVATE klynge ${CMAKE_DL_LIBS})

if(KLYNGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
