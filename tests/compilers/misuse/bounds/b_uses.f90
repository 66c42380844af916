subroutine dummy(a, n)
  real :: a(n)
  a(n+1) = 0  ! warn O0: subscript-range
end
subroutine allocated_one(a, n)
  real, allocatable :: a(:)
  allocate(a(n))
  a(n+1) = 0  ! warn: subscript-range
end
subroutine stencil(a, b, n, m)
  real :: a(n,m), b(0:n,m)
  do j = 1, m
    do i = 1, n
      a(i,j) = b(i-1,j) + b(i,j)
      a(i,j) = b(i+1,j)  ! warn O0: subscript-range
      a(i,j) = b(i,j-1)  ! warn O0: subscript-range
    end do
  end do
end
subroutine swapped(a)
  real :: a(3,5)
  do j = 1, 5
    do i = 1, 3
      a(j,i) = 0  ! warn O0: subscript-range
    end do
  end do
end
subroutine assumed(a)
  real :: a(:)
  do i = 1, size(a)
    a(i) = a(i+1)  ! warn O0: subscript-range
  end do
end
subroutine own_bounds(a)
  real, allocatable :: a(:)
  a(ubound(a, 1) + 1) = 0  ! warn O0: subscript-range
end
subroutine backwards(a, n)
  real :: a(n)
  do i = n, 0, -1
    a(i) = 0  ! warn O0: subscript-range
  end do
end
subroutine component(c)
  use fields
  type(cell) :: c
  do i = 1, 5
    c%corner(i) = 0  ! warn O0: subscript-range
  end do
end
subroutine pointer_one(p)
  real, pointer :: p(:)
  allocate(p(2:5))
  p(1) = 0  ! warn O0: subscript-range
end
subroutine from_callee(c, n)
  use fields
  type(cell) :: c
  call make(c, n)
  do i = 1, n + 1
    c%w(i) = 0  ! warn O0: subscript-range
  end do
end
subroutine constant_from_callee(c)
  use fields
  type(cell) :: c
  call make(c, 4)
  c%w(4) = 0
  c%w(5) = 0  ! warn O0: subscript-range
end
subroutine too_short()
  use fields
  real :: two(2), three(3)
  call third(three)
  call third(two)  ! warn O0: subscript-range
  call clear(three, 3)
  call clear(three, 4)  ! warn O0: subscript-range
end
subroutine section(n)
  real, allocatable :: a(:)
  allocate(a(n))
  a(1:n+1) = 0  ! warn O0: subscript-range
  call keep(a)
end
subroutine in_common()
  common /state/ x(4), y(4)
  do i = 1, 8
    x(i) = 0  ! warn O0: subscript-range
  end do
end
