# Lays the package out in python/klynge of the build folder, where it can be imported or packed.
execute_process(COMMAND ${PYTHON} -c "import sysconfig; print(sysconfig.get_path('include'), end='')"
                OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
if(NOT EXISTS ${headers}/Python.h)
  message(FATAL_ERROR "${headers}/Python.h is missing; on Debian, install python3-dev")
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(klynge-python MODULE ${sources})
set_target_properties(klynge-python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY klynge)
target_include_directories(klynge-python SYSTEM PRIVATE ${headers})
target_link_libraries(klynge-python PRIVATE klynge-internals)
target_link_options(klynge-python PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} klynge/*.py*
     klynge/py.typed)
foreach(name IN LISTS files)
  configure_file(${name} ${name} COPYONLY)
endforeach()
