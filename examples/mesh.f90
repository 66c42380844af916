module meshes
  implicit none
  type :: mesh
    integer :: step
    real(8), allocatable :: rho(:,:)
  end type
contains
  subroutine init(m, nx, ny)
    type(mesh), intent(inout) :: m
    integer, intent(in) :: nx, ny
    allocate(m%rho(0:nx+1, ny))
    m%step = 0
  end subroutine

  subroutine shift(m, i, j)
    type(mesh), intent(inout) :: m
    integer, intent(in) :: i, j
    m%rho(i, j+1) = m%rho(i, j)
  end subroutine
end module
