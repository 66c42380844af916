! The optimiser inlines these into each other. Each fault must keep its line and its code, and be told once.
module inlined
  type shape
    character(:), allocatable :: name
    real, allocatable :: size
  contains
    procedure :: clear
  end type
  real, allocatable :: work(:), grid(:,:)
contains
  subroutine clear(self)
    class(shape) :: self
    deallocate(self%name, self%size)
  end subroutine
  subroutine own_fault(s)
    real, allocatable :: a(:)
    s = a(2)  ! warn O0: descriptor-unallocated
  end subroutine
  subroutine own_overrun(n)
    allocate(work(n))
    work(n+1) = 0  ! warn: subscript-range
  end subroutine
  subroutine last_column(out)
    real :: out(5)
    allocate(grid(4,2))
    out = grid(:,2)  ! warn O0: shape-mismatch
  end subroutine
  subroutine no_short_circuit(x, limit)
    real, optional :: limit
    if (present(limit) .and. x > limit) x = 0
  end subroutine
  subroutine loses_its_bounds(a)
    real :: a(:)
    a(0) = 0  ! warn O0: subscript-range
  end subroutine
  subroutine greet(s, text)
    type(shape) :: s
    character(20) :: text
    call s%clear()
    text = 'to ' // s%name  ! warn O0: descriptor-unallocated
    print *, s%size  ! warn O0: descriptor-unallocated
  end subroutine
  subroutine caller_1(s)
    call own_fault(s)
  end subroutine
  subroutine caller_2(n, out)
    real :: out(5)
    call own_overrun(n)
    call last_column(out)
  end subroutine
  subroutine caller_3(x)
    call no_short_circuit(x)  ! warn O0: absent-argument
  end subroutine
  subroutine release()
    deallocate(work)
  end subroutine
  subroutine first(s)
    s = work(1)
  end subroutine
  subroutine caller_4(s)
    call release()
    call keep_going()
    call release()
    call first(s)  ! warn O0: descriptor-unallocated
  end subroutine
  subroutine each_step(n)
    real, allocatable :: t(:)
    allocate(t(n))
    do i = 1, 4
      t(1) = i  ! warn O0: descriptor-unallocated
      call keep(t)
      deallocate(t)
    end do
  end subroutine
end module
