# A stranger's project, which takes klynge from the git URL `FROM`, or else as it is installed.
cmake_minimum_required(VERSION 3.21)
project(stranger C CXX)

if(FROM)
  include(FetchContent)
  FetchContent_Declare(klynge GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(klynge)
else()
  find_package(klynge 0.1 REQUIRED)
endif()

add_executable(topics ../../examples/topics.c)
target_link_libraries(topics PRIVATE klynge::klynge)

# The header is C++ too, and nothing of klynge's build comes along with it.
file(WRITE ${PROJECT_BINARY_DIR}/alone.cpp [[
#include <klynge.h>
#if defined(_OPENMP) || defined(__NO_MATH_ERRNO__) || __has_include("base/arena.h")
#error klynge's flags have leaked
#endif
int main() { klynge_free(klynge_new()); }
]])
add_executable(alone ${PROJECT_BINARY_DIR}/alone.cpp)
target_link_libraries(alone PRIVATE klynge::klynge)
if(TARGET klynge-command OR DEFINED KLYNGE_TESTS OR NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  message(FATAL_ERROR "klynge's programs, options or build type have leaked")
endif()
