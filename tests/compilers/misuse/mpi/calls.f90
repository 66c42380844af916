subroutine buffers(u, n, comm)
  include 'mpif.h'
  real(8) :: u(n,n), x(4), s
  real, allocatable :: a(:)
  complex(8) :: z(2)
  integer :: comm, e, status(mpi_status_size), k, request, counts(2)
  call mpi_allreduce(mpi_in_place, x, 4, mpi_double_precision, mpi_sum, comm, e)
  call mpi_bcast(z, 4, mpi_double_precision, 0, comm, e)
  call mpi_bcast(z, 2, mpi_double_complex, 0, comm, e)
  call mpi_bcast(k, 1, mpi_real, 0, comm, e)  ! warn: mpi-buffer
  call mpi_bcast(x(3), 3, mpi_real8, 0, comm, e)  ! warn: mpi-buffer
  call mpi_bcast(s, 2, mpi_double_precision, 0, comm, e)  ! warn: mpi-buffer
  call mpi_allgatherv(x, 2, mpi_real8, u, counts, counts, mpi_real4, comm, e)  ! warn: mpi-buffer
  call mpi_recv(x, 4, mpi_real8, 0, 0, comm, status, e)
  call mpi_recv(x, 4, mpi_real8, 0, 0, comm, mpi_status_ignore, e)
  call mpi_recv(x, 4, mpi_real8, 0, 0, comm, k, e)  ! warn: call-interface
  call mpi_send(x, 4_8, mpi_real8, 0, 0, comm, e)  ! warn: call-interface
  call mpi_send(x, 4, mpi_real8, 0, comm, e)  ! warn: call-interface
  call mpi_comm_rank(comm, 0, e)  ! warn: constant-argument
  call mpi_send(u(1,:), n, mpi_real8, 0, 0, comm, e)
  call mpi_isend(u(:,1), n, mpi_real8, 0, 0, comm, request, e)
  call mpi_isend(u(1,:), n, mpi_real8, 0, 0, comm, request, e)  ! warn O0: dangling-pointer
  call mpi_isend(2*u, n, mpi_real8, 0, 0, comm, request, e)  ! warn O0: dangling-pointer
  s = mpi_wtime()
  allocate(a(n))
  call mpi_bcast(a, n + 1, mpi_real, 0, comm, e)  ! warn O0: mpi-buffer
end
subroutine perhaps_contiguous(a, rank, comm)
  include 'mpif.h'
  real :: a(:), nothing
  integer :: rank, comm, e, request
  call mpi_irecv(a, size(a), mpi_real, 0, 0, comm, request, e)
  if (rank /= 0) call mpi_reduce(a, nothing, 4, mpi_real, mpi_sum, 0, comm, e)
end
