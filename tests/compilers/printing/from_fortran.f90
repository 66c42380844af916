module cases
  implicit none
  type, bind(c) :: particle
    real(8) :: mass
    real :: charge
  end type
  interface
    subroutine show(x) bind(c)
      type(*), intent(in) :: x(..)
    end subroutine
    subroutine show_allocatable(x) bind(c)
      real(8), allocatable, intent(in) :: x(..)
    end subroutine
    subroutine show_pointer(x) bind(c)
      real(8), pointer, intent(in) :: x(..)
    end subroutine
  end interface
contains
  subroutine allocations(n, m)
    integer, intent(in) :: n, m
    real(8), allocatable :: a(:,:), b(:,:), c(:), d(:), e(:,:), s
    real(8), pointer :: p(:,:)
    real(8) :: given(3:7)
    integer :: status
    allocate(a(0:n+1, m))
    call show_allocatable(a)
    allocate(b(-n:n, 2:m), stat=status)
    call show_allocatable(b)
    given = 1
    allocate(c, source=given)
    call show_allocatable(c)
    d = given
    call show_allocatable(d)
    allocate(e(5:0, 3))
    call show_allocatable(e)
    allocate(s)
    call show_allocatable(s)
    allocate(p(m, 4:n))
    call show_pointer(p)
  end subroutine

  subroutine handover(n)
    integer, intent(in) :: n
    real(8), allocatable :: fresh(:), kept(:)
    allocate(fresh(-3:n))
    call move_alloc(fresh, kept)
    call show_allocatable(kept)
  end subroutine

  subroutine sections(n, m)
    integer, intent(in) :: n, m
    real :: a(20, 30)
    integer(2) :: b(n, m)
    complex(8) :: z(6)
    type(particle) :: particles(9)
    call show(a(2:n:2, m))
    call show(a(m, :))
    call show(a(n:1:-1, 3:m+2))
    call show(b(2, :))
    call show(z(::5))
    call show(particles(2:n))
    call show(particles%charge)
  end subroutine

  subroutine pointers(n)
    integer, intent(in) :: n
    real(8), target :: a(24)
    real(8), pointer :: p(:), square(:,:)
    p => a(1:9:4)
    call show_pointer(p)
    p(n:) => a
    call show_pointer(p)
    square(1:3, 0:n) => a
    call show_pointer(square)
  end subroutine
end module
