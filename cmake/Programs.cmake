# klynge and klynge-mpi. They link the static library, whose inner functions they use.
pkg_check_modules(MICROHTTPD REQUIRED libmicrohttpd) # not linked: see app/server/mhd.h

# The commands without a main(), for both programs.
file(GLOB CLI_SOURCES CONFIGURE_DEPENDS app/cli/*.c)
list(FILTER CLI_SOURCES EXCLUDE REGEX "/main\\.c$")
add_library(klynge-cli OBJECT ${CLI_SOURCES})
target_include_directories(klynge-cli PUBLIC app)
target_link_libraries(klynge-cli PUBLIC klynge-internals)

file(GLOB_RECURSE SERVER_SOURCES CONFIGURE_DEPENDS app/server/*.c)
add_library(klynge-server OBJECT ${SERVER_SOURCES})
target_include_directories(klynge-server PUBLIC app ${MICROHTTPD_INCLUDE_DIRS})
target_link_libraries(klynge-server PUBLIC klynge-internals)

add_executable(klynge-command app/cli/main.c)
set_target_properties(klynge-command PROPERTIES OUTPUT_NAME klynge)
target_link_libraries(klynge-command PRIVATE klynge-cli klynge-server)
add_custom_target(klynge-programs DEPENDS klynge-command)

if(KLYNGE_MPI)
  find_package(MPI COMPONENTS C)
  if(MPI_C_FOUND)
    add_subdirectory(app/mpi)
    set_target_properties(klynge-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(klynge-programs klynge-mpi)
  endif()
endif()
