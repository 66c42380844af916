module fields
  type cell
    real :: corner(4), area
    real, allocatable :: w(:)
  end type
  integer :: nx
  real, allocatable :: u(:)
  real :: fixed(10)
contains
  subroutine make(c, n)
    type(cell) :: c
    allocate(c%w(n))
  end subroutine
  subroutine third(a)
    real :: a(:)
    a(3) = 0
  end subroutine
  subroutine clear(a, n)
    real :: a(:)
    do i = 1, n
      a(i) = 0
    end do
  end subroutine
  subroutine module_sized()
    allocate(u(nx))
    u(1) = 0
    do i = 1, nx + 1
      u(i) = 1  ! warn O0: subscript-range
    end do
  end subroutine
  subroutine module_fixed()
    do i = 0, 10
      fixed(i) = i  ! warn O0: subscript-range
    end do
  end subroutine
end module
