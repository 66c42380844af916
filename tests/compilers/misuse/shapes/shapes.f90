module shapes
  real, allocatable :: v(:)
contains
  subroutine symbolic(a, b, n)
    real :: a(n+1), b(n+2)
    a = b  ! warn O0: shape-mismatch
  end subroutine
  subroutine sections(a, b, n)
    real :: a(:), b(:)
    a(2:n) = b(1:n-1)
    a(2:n) = b(1:n)  ! warn O0: shape-mismatch
  end subroutine
  subroutine elemental(a, n)
    real :: a(n)
    real, allocatable :: b(:), c(:)
    allocate(b(n), c(n+1))
    a = b + c  ! warn O0: shape-mismatch
  end subroutine
  subroutine transposed(a)
    real, allocatable :: b(:,:)
    real :: a(2,3)
    allocate(b(3,2))
    a = transpose(b)
    a = b  ! warn O0: shape-mismatch
  end subroutine
  subroutine intrinsics(s, n)
    real, allocatable :: a(:,:), x(:), y(:)
    logical, allocatable :: m(:)
    allocate(a(n,n+1), x(n), y(n+1), m(n))
    print *, matmul(a, y), matmul(x, a)
    s = dot_product(x, y)  ! warn O0: shape-mismatch
    s = sum(y, mask=m)  ! warn O0: shape-mismatch
    s = sum(pack(y, m))  ! warn O0: shape-mismatch
    print *, matmul(a, x)  ! warn O0: shape-mismatch
  end subroutine
  subroutine through_pointer(p)
    real, pointer :: p(:)
    allocate(p(3))
    p = [1., 2.]  ! warn O0: shape-mismatch
  end subroutine
  subroutine masked(a, n)
    real :: a(n)
    logical :: m(n+1)
    m = .true.
    where (m) a = 0  ! warn O0: shape-mismatch
  end subroutine
  subroutine make()
    allocate(v(3))
  end subroutine
  subroutine from_callee(out)
    real :: out(4)
    call make()
    out = v  ! warn O0: shape-mismatch
  end subroutine
end module
