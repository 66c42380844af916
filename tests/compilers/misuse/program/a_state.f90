module state
  type setting
    real, allocatable :: weights(:)
  end type
  real, allocatable :: early(:), never(:), unused(:), optional_part(:)
  type(setting) :: config
  logical :: wanted = .false.
contains
  subroutine init()
    allocate(early(4))
  end subroutine
  subroutine step(s)
    s = early(1)
  end subroutine
  subroutine forgotten(s, n)
    do i = 1, n
      s = s + never(i)  ! warn O0: descriptor-unallocated
    end do
  end subroutine
  subroutine weighted(s)
    s = config%weights(1)  ! warn: descriptor-unallocated
  end subroutine
  subroutine feature(s)
    if (wanted) s = optional_part(1)
  end subroutine
  subroutine on_request(s, is_wanted)
    logical :: is_wanted
    if (is_wanted) s = optional_part(2)
  end subroutine
  subroutine not_called(s)
    s = unused(1)
  end subroutine
end module
