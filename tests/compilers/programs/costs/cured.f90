! The statements of hidden.f90, each after the change that irlens suggests for the reason in its comment.
module cures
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
  subroutine ramp(r)
    real(8) :: r(:)
    call legacy(r(1))
  end subroutine

  subroutine work(a, b, dense, p, q, w, spare, t, u, n, m)
    integer :: n, m, k
    real(8) :: a(n, m), b(:), spare(n)
    real(8), contiguous :: dense(:)
    real(8), allocatable :: p(:), q(:), w(:)
    type(bag) :: t, u
    real(8) :: weights(3) = [1, 2, 1]
    call ramp(a(2, :))  ! copy-in-out
    call legacy(dense)  ! copy-in
    spare = 2*b  ! argument
    call legacy(spare)
    call legacy(weights)  ! constant
    do k = 1, n  ! constructor
      spare(k) = 3*k
    end do
    p(:) = q + 1  ! pointer
    do k = n, 2, -1  ! overlap
      b(k) = b(k-1)
    end do
    w(:) = b  ! reallocation
    w(:) = 2*b  ! assigned
    call ramp(spare)  ! function
    b = b + spare  ! unoptimised
    do k = 1, n  ! mask
      if (b(k) > 0) b(k) = -b(k)
    end do
    call move_alloc(u%v, t%v)  ! components
  end subroutine
end module

program main
  use cures
  implicit none
  integer :: n, m
  real(8), allocatable :: a(:, :), wide(:), p(:), q(:), w(:), spare(:), dense(:)
  type(bag) :: t, u
  procedure(work), pointer :: apart
  n = opaque(7)
  m = opaque(5)
  allocate(a(n, m), wide(2*n), p(n), q(n), w(n), spare(n), dense(n), u%v(n), source=1d0)
  apart => work
  call counting(1)
  call apart(a, wide(::2), dense, p, q, w, spare, t, u, n, m)
  call counting(0)
end program
