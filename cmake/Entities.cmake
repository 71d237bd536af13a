# Compiles HTML's named characters, as Python's standard library lists them, into kl_entities.
execute_process(COMMAND ${PYTHON} -c [[
from html.entities import html5
for name, text in sorted(html5.items()):
    print('    {"%s", "%s"},' % (name, "".join("\\%03o" % byte for byte in text.encode())))
]] OUTPUT_VARIABLE ENTITY_ROWS COMMAND_ERROR_IS_FATAL ANY)

set(ENTITIES_SOURCE ${PROJECT_BINARY_DIR}/entities.c)
file(CONFIGURE OUTPUT ${ENTITIES_SOURCE} @ONLY CONTENT [[
#include "text/entities.h"

const kl_entity kl_entities[] = {
@ENTITY_ROWS@};
const size_t kl_entity_count = sizeof kl_entities / sizeof *kl_entities;
]])
