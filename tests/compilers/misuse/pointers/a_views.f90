module views
  type node
    real, pointer :: x(:) => null()
  end type
  real, pointer :: current(:) => null()
contains
  subroutine free(p)
    real, pointer :: p(:)
    deallocate(p)
  end subroutine
  subroutine view(p, a)
    real, pointer :: p(:)
    real, target :: a(:)
    p => a
  end subroutine
  subroutine remember()
    real, target :: pool(4)
    pool = 1
    current => pool
  end subroutine
  function scratch(n) result(p)
    real, pointer :: p(:)
    real, allocatable, target :: pool(:)
    allocate(pool(n))
    p => pool  ! warn O0: dangling-pointer
  end function
  function one() result(p)
    real, pointer :: p
    real, target :: t
    t = 1
    p => t  ! warn O0: dangling-pointer
  end function
  function kept() result(p)
    real, pointer :: p(:)
    real, target, save :: pool(4)
    p => pool
  end function
end module
