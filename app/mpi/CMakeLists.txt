add_executable(klynge-mpi main.c transport.c)
target_link_libraries(klynge-mpi PRIVATE klynge-cli MPI::MPI_C)
