subroutine nested(m, s)
  use store
  type(model) :: m
  real(8) :: s
  call release_fine(m)
  s = m%fine%rho(1)  ! warn: descriptor-unallocated
  s = s + m%fine%rho(2)
end
subroutine module_array(s)
  use store
  real(8) :: s
  call drop_table()
  s = sum(table)  ! warn: descriptor-unallocated
end
subroutine freed_twice()
  use store
  call drop_table()
  deallocate(table)  ! warn: descriptor-unallocated
end
subroutine freed_twice_by_calls()
  use store
  call drop_table()
  call drop_table()  ! warn: descriptor-unallocated
end
subroutine set_up_twice(g)
  use store
  type(grid) :: g
  call setup(g, 3)
  call setup(g, 4)  ! warn: descriptor-allocated
end
subroutine moved(a, b, s)
  use store
  real(8), allocatable :: a(:), b(:)
  real(8) :: s
  call take(a, b)
  s = b(1)
  s = s + a(1)  ! warn: descriptor-unallocated
end
subroutine after_intent_out(a)
  use store
  real(8), allocatable :: a(:)
  call reset(a)
  a(1) = 0  ! warn: descriptor-unallocated
end
subroutine own_intent_out(a, n)
  real(8), allocatable, intent(out) :: a(:)
  do i = 1, n
    a(i) = 0  ! warn O0: descriptor-unallocated
  end do
end
subroutine handed_on(s)
  use store
  real(8), allocatable :: a(:)
  real(8) :: s
  s = head(a)  ! warn O0: descriptor-unallocated
end
subroutine local_record(s)
  use store
  type(grid) :: g
  real(8) :: s
  s = density(g)  ! warn: descriptor-unallocated
end
subroutine new_record(m)
  use store
  type(model) :: m
  allocate(m%coarse)
  m%coarse%rho(1) = 0  ! warn O0: descriptor-unallocated
end
subroutine missing_record(s)
  use store
  type(model) :: m
  real(8) :: s
  s = m%coarse%n  ! warn O0: descriptor-unallocated
end
subroutine filled()
  real, allocatable :: a(:)
  a = 0  ! warn O0: descriptor-unallocated
  call keep(a)
end
subroutine in_expression(b)
  real, allocatable :: a(:)
  real :: b(:)
  b = 2*a + 1  ! warn O0: descriptor-unallocated
end
subroutine printed()
  real, allocatable :: a(:)
  print *, a  ! warn: descriptor-unallocated
end
subroutine asked(n)
  real, allocatable :: a(:,:)
  n = ubound(a, 2)  ! warn O0: descriptor-unallocated
end
subroutine folded(s)
  real, allocatable :: a(:)
  s = a(3)  ! warn: descriptor-unallocated
end
subroutine every_trip(n)
  real, allocatable :: w(:)
  do i = 1, 3
    allocate(w(n))  ! warn O0: descriptor-allocated
    w(1) = i
  end do
end
subroutine after_assignment(b)
  real, allocatable :: a(:)
  real :: b(3)
  a = b
  allocate(a(3))  ! warn O0: descriptor-allocated
end
subroutine by_the_runtime(n)
  use store
  type(grid), allocatable :: all(:)
  allocate(all(n))
  allocate(all(n))  ! warn: descriptor-allocated
end
subroutine host(s)
  real, allocatable :: a(:)
  allocate(a(2))
  call clean()
  s = a(1)  ! warn O0: descriptor-unallocated
contains
  subroutine clean()
    deallocate(a)
  end subroutine
end
