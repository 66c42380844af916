! Each kind of hidden allocation, with n = 7 and m = 5. The comment on a line gives the reasons for those at -O2.
module kinds
  use iso_c_binding
  implicit none
  type bag
    real(8), allocatable :: v(:)
  end type
  interface
    subroutine counting(on) bind(C)
      integer, value :: on
    end subroutine
    integer function opaque(value) bind(C)
      integer, value :: value
    end function
  end interface
contains
  function ramp(n) result(r)
    integer :: n, i
    real(8) :: r(n)
    call legacy(r)
  end function

  subroutine shaped(x)
    real(8) :: x(:)
    call legacy(x(1))
  end subroutine

  subroutine work(a, b, c, p, q, w, s, name, t, u, idx, n, m)
    integer :: n, m, j, k, idx(n)
    real(8) :: a(n, m), b(:), c(:, :), x(m), square(m, m)
    real(8), pointer :: p(:), q(:)
    real(8), allocatable :: w(:)
    character(:), allocatable :: s
    character(*) :: name
    type(bag) :: t, u
    real(8), parameter :: weights(3) = [1, 2, 1]
    x = 1
    square = 2
    do j = 1, 2
      call legacy(a(j, :))  ! copy-in-out
      call legacy(a(:, j))
      call legacy(b)  ! copy-in-out
      call legacy(2*b)  ! argument
      call legacy(b(idx))  ! argument
      call legacy(weights)  ! constant
      call legacy([x(1), b(2), 3*x(2)])  ! constructor
      p = q + 1  ! pointer
      p = q  ! pointer
      b(2:n) = b(1:n-1)  ! overlap
      b(idx) = b  ! overlap
      w = b(1:n-j)  ! reallocation
      w = [w, 1d0]  ! constructor reallocation
      w = 2*b  ! assigned reallocation
      c = matmul(c, square)  ! intrinsic
      b = ramp(n) + 1  ! function
      x = cshift(x, 1)  ! overlap
      call legacy(pack(b, b > -1d9))  ! intrinsic operand
      call legacy(spread(x, 2, n))  ! intrinsic
      call legacy(sum(c, 1))  ! argument
      where (b > 0) b = -b  ! mask overlap
      forall (k = 1:m) square(k, j) = square(j, k)  ! overlap
      s = name(1:j) // 'x'  ! reallocation
      call note(trim(name))  ! intrinsic
      t = u  ! components
      call legacy(x)
      call legacy(square)
    end do
  end subroutine
end module

program main
  use kinds
  implicit none
  integer :: n, m, k
  integer, allocatable :: idx(:)
  real(8), allocatable :: a(:, :), c(:, :), w(:)
  real(8), pointer :: wide(:), p(:), q(:)
  character(:), allocatable :: s
  type(bag) :: t, u
  procedure(work), pointer :: apart
  n = opaque(7)
  m = opaque(5)
  allocate(a(n, m), c(n, m), wide(4*n), u%v(n), source=1d0)
  idx = [(n + 1 - k, k = 1, n)]
  p => wide(1:2*n:2)
  q => wide(3:2*n+2:2)
  apart => work
  call counting(1)
  call apart(a, wide(2*n+2:4*n:2), c, p, q, w, s, 'abc   ', t, u, idx, n, m)
  call counting(0)
end program
