subroutine calls(comm)
  use mpi_f08
  type(mpi_comm) :: comm
  real(8) :: x(4)
  call mpi_bcast(x, 4, mpi_real8, 0, comm)
  call mpi_bcast(x, 4, mpi_real, 0, comm)  ! warn O0: mpi-buffer
  call mpi_bcast(x, 5, mpi_real8, 0, comm)  ! warn O0: mpi-buffer
  call mpi_send(x, 4, mpi_real8, 0, 0, comm)
  call mpi_send(x, 4, mpi_real, 0, 0, comm)  ! warn: mpi-buffer
end
