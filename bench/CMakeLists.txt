# What the part `interfaces` compares the others with.
add_executable(bench-library EXCLUDE_FROM_ALL library.c)
target_link_libraries(bench-library PRIVATE klynge-internals)
