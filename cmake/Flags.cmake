# How klynge's own files are compiled. None of it reaches a project that links the library.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
add_compile_definitions(_GNU_SOURCE)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release) # for this folder only, where it lies in another project
endif()

# Without fused multiply-add, every processor rounds alike and gives the same clusters.
add_compile_options(-g -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(KLYNGE_STRICT)
  add_compile_options(-Werror)
endif()
if(KLYNGE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -Wno-pass-failed)
endif()
if(KLYNGE_SANITIZE OR KLYNGE_FUZZ)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
