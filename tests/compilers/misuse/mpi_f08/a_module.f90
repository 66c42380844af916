! Debian's module files are gfortran's, so this declares the standard's two forms, with Open MPI's handles.
module mpi_f08
  type, bind(c) :: mpi_datatype
    integer :: mpi_val
  end type
  type, bind(c) :: mpi_comm
    integer :: mpi_val
  end type
  type(mpi_datatype), parameter :: mpi_real = mpi_datatype(13), mpi_real8 = mpi_datatype(15)
  interface mpi_bcast
    subroutine mpi_bcast_f08ts(buffer, count, datatype, root, comm, ierror)
      import
      type(*) :: buffer(..)
      integer, intent(in) :: count, root
      type(mpi_datatype), intent(in) :: datatype
      type(mpi_comm), intent(in) :: comm
      integer, optional, intent(out) :: ierror
    end subroutine
  end interface
  interface mpi_send
    subroutine mpi_send_f08(buf, count, datatype, dest, tag, comm, ierror)
      import
      !dir$ ignore_tkr buf
      real, intent(in) :: buf(*)
      integer, intent(in) :: count, dest, tag
      type(mpi_datatype), intent(in) :: datatype
      type(mpi_comm), intent(in) :: comm
      integer, optional, intent(out) :: ierror
    end subroutine
  end interface
end module
