# The command once more, with an allocator that fails on demand.
add_executable(klynge-failing failing.c ${PROJECT_SOURCE_DIR}/app/cli/main.c)
target_link_libraries(klynge-failing PRIVATE klynge-cli klynge-server)
target_link_options(klynge-failing PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup)

add_test(NAME memory/test_allocations COMMAND ${PYTHON} -B -m unittest test_allocations
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(memory/test_allocations PROPERTIES ENVIRONMENT
  "KLYNGE=$<TARGET_FILE:klynge-failing>;PYTHONPATH=../cli:../fuzz")
if(KLYNGE_SANITIZE) # a process is then slower, and each piece of an arena is an allocation
  set_property(TEST memory/test_allocations APPEND PROPERTY ENVIRONMENT STEP=7)
endif()
