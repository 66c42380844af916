subroutine by_callee(s)
  use views
  real, pointer :: p(:), q(:)
  allocate(p(4))
  q => p
  call free(p)
  s = q(1)  ! warn O0: dangling-pointer
end
subroutine section(s)
  real, allocatable, target :: a(:)
  real, pointer :: q(:)
  allocate(a(8), source=1.0)
  q => a(2:6:2)
  deallocate(a)
  s = sum(q)  ! warn O0: dangling-pointer
end
subroutine component(n, s)
  use views
  type(node) :: n
  real, pointer :: p(:)
  allocate(p(3))
  n%x => p
  deallocate(p)
  n%x(1) = s  ! warn O0: dangling-pointer
end
subroutine twice(p)
  real, pointer :: p(:), q(:)
  q => p
  deallocate(p)
  deallocate(q)  ! warn O0: dangling-pointer
end
subroutine made_by_callee(s)
  use views
  real, allocatable, target :: a(:)
  real, pointer :: q(:)
  allocate(a(8))
  call view(q, a)
  deallocate(a)
  s = q(1)  ! warn O0: dangling-pointer
end
subroutine outlived(s)
  use views
  call remember()
  s = current(1)  ! warn: dangling-pointer
end
subroutine nullified(p)
  real, pointer :: p(:)
  nullify(p)
  p(1) = 0  ! warn O0: descriptor-unallocated
end
subroutine follows_a_move(s)
  real, allocatable, target :: a(:), b(:)
  real, pointer :: q(:)
  allocate(a(2), source=0.0)
  q => a
  call move_alloc(a, b)
  s = q(1)
  deallocate(b)
  s = q(2)  ! warn O0: dangling-pointer
end
