module store
  implicit none
  type grid
    integer :: n = 0
    real(8), allocatable :: rho(:)
  end type
  type model
    real :: dt
    type(grid) :: fine
    type(grid), allocatable :: coarse
  end type
  real(8), allocatable :: table(:)
contains
  subroutine setup(g, n)
    type(grid), intent(inout) :: g
    integer, intent(in) :: n
    allocate(g%rho(0:n))
  end subroutine
  subroutine release(g)
    class(grid), intent(inout) :: g
    if (allocated(g%rho)) deallocate(g%rho)
  end subroutine
  subroutine release_fine(m)
    type(model) :: m
    call release(m%fine)
  end subroutine
  subroutine drop_table()
    deallocate(table)
  end subroutine
  subroutine take(from, to)
    real(8), allocatable :: from(:), to(:)
    call move_alloc(from, to)
  end subroutine
  subroutine reset(a)
    real(8), allocatable, intent(out) :: a(:)
  end subroutine
  real(8) function head(a)
    real(8) :: a(:)
    head = a(1)
  end function
  real(8) function density(g)
    type(grid) :: g
    density = g%rho(1)
  end function
end module
