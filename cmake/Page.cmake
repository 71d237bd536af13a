# Joins web/ into one HTML document and compiles that in, as src/output/page.h declares.
# Included, it adds the build rule; the rule runs this file again as a script.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB PAGE_FILES CONFIGURE_DEPENDS web/*.html web/*.css web/*.js)
  set(PAGE_SOURCE ${PROJECT_BINARY_DIR}/page.c)
  add_custom_command(
    OUTPUT ${PAGE_SOURCE}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PAGE_SOURCE} -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${PAGE_FILES} examples/mercury.json ${CMAKE_CURRENT_LIST_FILE}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  return()
endif()
cmake_policy(VERSION 3.20)

# Appends a module to SCRIPT, after those that it imports. All then share one scope.
function(add_module name)
  list(APPEND ADDED ${name})
  file(READ web/${name} code)
  string(REGEX MATCHALL "from \"\\./[a-z]+\\.js" imports "${code}")
  list(TRANSFORM imports REPLACE ".*/" "")
  foreach(import IN LISTS imports)
    if(NOT import IN_LIST ADDED)
      add_module(${import})
    endif()
  endforeach()
  string(REGEX REPLACE "\nimport [^;]*;" "" code "${code}")
  string(REPLACE "\nexport " "\n" code "${code}")
  set(SCRIPT "${SCRIPT}${code}" PARENT_SCOPE)
  set(ADDED ${ADDED} PARENT_SCOPE)
endfunction()

# How a Content-Security-Policy names `text`: its SHA-256 in base 64, which CMake lacks.
function(policy_hash result text)
  set(alphabet ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  string(REGEX MATCHALL "..." triples ${hex}00)
  foreach(triple IN LISTS triples)
    foreach(part "/ 64" "% 64")
      math(EXPR index "0x${triple} ${part}")
      string(SUBSTRING ${alphabet} ${index} 1 digit)
      string(APPEND digits ${digit})
    endforeach()
  endforeach()
  string(SUBSTRING ${digits} 0 43 digits)
  set(${result} "'sha256-${digits}='" PARENT_SCOPE)
endfunction()

function(append_text name text)
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${hex})
  file(APPEND ${OUTPUT} "static const char ${name}_bytes[] = \"${bytes}\";\n"
       "const klynge_text ${name} = {${name}_bytes, sizeof ${name}_bytes - 1};\n")
endfunction()

add_module(main.js)
file(GLOB sheets web/*.css)
foreach(sheet IN LISTS sheets)
  file(READ ${sheet} rules)
  string(APPEND STYLE "${rules}")
endforeach()
policy_hash(script_hash "${SCRIPT}")
policy_hash(style_hash "${STYLE}")
set(POLICY "default-src 'none'; script-src ${script_hash}; style-src ${style_hash}; \
img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'")
file(READ web/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(READ examples/mercury.json example)

file(WRITE ${OUTPUT} "#include \"output/page.h\"\n\n"
     "const char kl_page_policy[] = \"${POLICY}; frame-ancestors 'none'\";\n")
append_text(kl_page "${page}")
append_text(kl_page_example "${example}")
