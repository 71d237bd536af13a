# One libFuzzer program for each fuzz_*.c. docs/limits.md says how they are run.
set(KLYNGE_FUZZ_SECONDS 0 CACHE STRING "How long each fuzzer runs; 0 is a brief run from the seeds")
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)

# Arenas then guard each piece. GCC defines this by itself, and clang does not.
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/base/arena.c DIRECTORY ${PROJECT_SOURCE_DIR}
             PROPERTY COMPILE_DEFINITIONS __SANITIZE_ADDRESS__)

add_library(fuzz-harness STATIC harness.c)
target_compile_definitions(fuzz-harness PUBLIC TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(fuzz-harness PUBLIC klynge-cli klynge-server)

add_custom_target(fuzzers)
file(GLOB TARGETS CONFIGURE_DEPENDS fuzz_*.c)
foreach(path IN LISTS TARGETS)
  get_filename_component(name ${path} NAME_WE)
  add_executable(${name} ${path})
  target_link_libraries(${name} PRIVATE fuzz-harness)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
target_link_libraries(fuzz_records PRIVATE ${KLYNGE_ZIP_LINK_LIBRARIES})
target_link_options(fuzz_index PRIVATE LINKER:--wrap=mmap,--wrap=munmap,--wrap=madvise,--wrap=fsync)

add_custom_target(fuzz USES_TERMINAL DEPENDS fuzzers
  COMMAND ${CMAKE_COMMAND} -E env KLYNGE=$<TARGET_FILE:klynge-command>
          PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py
          ${PROJECT_BINARY_DIR} --seconds ${KLYNGE_FUZZ_SECONDS})
