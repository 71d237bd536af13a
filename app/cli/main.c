#include "commands.h"
#include "program.h"

int main(int argc, char **argv) {
    kl_program program = {"klynge", "sorts search results and documents into named topics.",
                          .commands = kl_commands};
    return kl_run_program(&program, argc, argv);
}
