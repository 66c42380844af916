#include <mpi.h>
void share(double *row, void *any, int n) {
  long total;
  int pair[2];
  MPI_Bcast(row, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Bcast(any, n, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(pair, 1, MPI_2INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(&total, 1, MPI_INT, 0, MPI_COMM_WORLD); // warn: mpi-buffer
  MPI_Bcast(pair, 3, MPI_INT, 0, MPI_COMM_WORLD); // warn: mpi-buffer
}
