# What only an installation needs, and where everything goes. `make uninstall` lists the same files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# SOVERSION rises when a program built with an older header would break.
add_library(klynge-shared SHARED $<TARGET_OBJECTS:klynge>)
set_target_properties(klynge-shared PROPERTIES OUTPUT_NAME klynge EXPORT_NAME klynge
                      VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(klynge-shared PRIVATE ${DEPENDENCIES})
target_link_options(klynge-shared PRIVATE
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map)
add_dependencies(klynge-shared klynge)

file(GLOB MANUAL_SOURCES CONFIGURE_DEPENDS app/manual/*.c)
add_executable(klynge-manual ${MANUAL_SOURCES})
target_link_libraries(klynge-manual PRIVATE klynge-cli klynge-server)
set(MANUAL_FILES klynge.1 klynge.bash _klynge klynge.fish)
foreach(name IN LISTS MANUAL_FILES)
  add_custom_command(OUTPUT ${name} COMMAND klynge-manual ${name} DEPENDS klynge-manual)
endforeach()
add_custom_target(klynge-installed ALL DEPENDS klynge-programs klynge-shared ${MANUAL_FILES})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME klynge)
install(TARGETS klynge-command)
install(TARGETS klynge-shared EXPORT klynge INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/klynge.h TYPE INCLUDE)

set(built ${PROJECT_BINARY_DIR})
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${built}/klynge.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/klynge.bash DESTINATION ${data}/bash-completion/completions RENAME klynge)
install(FILES ${built}/_klynge DESTINATION ${data}/zsh/site-functions)
install(FILES ${built}/klynge.fish DESTINATION ${data}/fish/vendor_completions.d)

set(for_cmake ${CMAKE_INSTALL_LIBDIR}/cmake/klynge)
install(EXPORT klynge NAMESPACE klynge:: FILE klynge-config.cmake DESTINATION ${for_cmake})
write_basic_package_version_file(klynge-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${built}/klynge-config-version.cmake DESTINATION ${for_cmake})

# The prefix is filled in last, since `cmake --install --prefix` may still change it.
cmake_path(APPEND libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
set(prefix "@prefix@")
configure_file(packaging/klynge.pc.in klynge.pc.in @ONLY)
install(CODE "get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
              configure_file(\"${built}/klynge.pc.in\" \"${built}/klynge.pc\" @ONLY)")
install(FILES ${built}/klynge.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET klynge-mpi)
  install(TARGETS klynge-mpi RUNTIME COMPONENT klynge-mpi)
  file(WRITE ${built}/klynge-mpi.1 ".so man1/klynge.1\n")
  install(FILES ${built}/klynge-mpi.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT klynge-mpi)
endif()
