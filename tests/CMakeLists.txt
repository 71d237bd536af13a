pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Unit tests: one program for each test_*.c, with the helpers in support/.
file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS support/*.c)
file(GLOB UNIT_TESTS CONFIGURE_DEPENDS test_*.c)
add_library(test-support INTERFACE)
target_sources(test-support INTERFACE ${SUPPORT_SOURCES})
target_include_directories(test-support INTERFACE . ${PROJECT_SOURCE_DIR}/app)
target_compile_definitions(test-support INTERFACE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(test-support INTERFACE klynge-internals PkgConfig::CMOCKA)

foreach(path IN LISTS UNIT_TESTS)
  get_filename_component(name ${path} NAME_WE)
  add_executable(${name} ${path})
  target_link_libraries(${name} PRIVATE test-support)
  add_test(NAME ${name} COMMAND ${name})
  if(name STREQUAL "test_faults") # it fails each step on the disk in turn
    target_link_options(${name} PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename,--wrap=unlinkat)
  endif()
  if(name MATCHES "^test_(memory|faults)$") # they fail each allocation in turn
    target_link_options(${name} PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
  endif()
endforeach()

# Tests of the command, run as a user runs it.
set(PROGRAMS KLYNGE=$<TARGET_FILE:klynge-command>)
if(TARGET klynge-mpi)
  list(APPEND PROGRAMS KLYNGE_MPI=$<TARGET_FILE:klynge-mpi>)
endif()
file(GLOB COMMAND_TESTS CONFIGURE_DEPENDS cli/test_*.py)
foreach(path IN LISTS COMMAND_TESTS)
  get_filename_component(name ${path} NAME_WE)
  add_test(NAME cli/${name} COMMAND ${PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT "${PROGRAMS}")
endforeach()

# Tests of the Python package, as it lies in the build folder.
if(KLYNGE_PYTHON)
  set(FOR_PYTHON ${PROGRAMS} PYTHONPATH=${PROJECT_BINARY_DIR}/python:${CMAKE_CURRENT_SOURCE_DIR}/cli)
  if(KLYNGE_SANITIZE) # the interpreter is built without, and frees little at its end
    foreach(library asan stdc++)
      execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=lib${library}.so
                      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
      string(APPEND preloaded "${path} ")
    endforeach()
    list(APPEND FOR_PYTHON LD_PRELOAD=${preloaded} ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)
  endif()
  file(GLOB PYTHON_TESTS CONFIGURE_DEPENDS python/test_*.py)
  foreach(path IN LISTS PYTHON_TESTS)
    get_filename_component(name ${path} NAME_WE)
    add_test(NAME python/${name} COMMAND ${PYTHON} -B -m unittest ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(python/${name} PROPERTIES ENVIRONMENT "${FOR_PYTHON}")
  endforeach()
endif()

# The examples see the public header only.
file(GLOB EXAMPLES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.c)
foreach(path IN LISTS EXAMPLES)
  get_filename_component(name ${path} NAME_WE)
  add_executable(example_${name} ${path})
  target_link_libraries(example_${name} PRIVATE klynge)
  add_test(NAME examples/${name} COMMAND example_${name})
endforeach()
set_tests_properties(examples/topics PROPERTIES PASS_REGULAR_EXPRESSION "[Ss]olar [Pp]anel")

add_subdirectory(memory)

# Only clang can link the fuzzers. Compiling them here shows a break early, and serves the linter.
file(GLOB FUZZ_SOURCES CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz-sources OBJECT ${FUZZ_SOURCES})
target_compile_definitions(fuzz-sources PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(fuzz-sources PRIVATE klynge-cli klynge-server)
