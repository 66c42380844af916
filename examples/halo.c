// build O0: clang-22 -O0 -g
// Sends three buffers, one of them with the wrong datatype: see check_mpi.py.

// As much of MPICH's mpi.h as this needs.
typedef int MPI_Datatype, MPI_Comm;
#define MPI_INT ((MPI_Datatype)0x4c000405)
#define MPI_DOUBLE ((MPI_Datatype)0x4c00080b)
int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);

struct halo {
  int width;
  double *pressure;
  float flux[64];
};

void exchange(struct halo *h, int neighbour, MPI_Comm comm) {
  MPI_Send(&h->width, 1, MPI_INT, neighbour, 0, comm);
  MPI_Send(h->pressure, h->width, MPI_DOUBLE, neighbour, 1, comm);
  MPI_Send(h->flux, 64, MPI_DOUBLE, neighbour, 2, comm);
}
