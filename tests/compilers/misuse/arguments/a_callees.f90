module callees
contains
  subroutine scale(x, by)
    real, optional :: by
    x = x*by
  end subroutine
  subroutine outer(x, by)
    real, optional :: by
    call scale(x, by)
  end subroutine
  subroutine weigh(x, w)
    real, optional :: w(:)
    x = sum(w)
  end subroutine
  subroutine by_mode(mode, x, by)
    real, optional :: by
    if (mode == 2) x = by
  end subroutine
  subroutine inverted(x, by)
    real, optional :: by
    if (.not. present(by)) x = by  ! warn O0: absent-argument
  end subroutine
  subroutine report(status)
    integer, optional :: status
    status = 0
  end subroutine
end module
subroutine count_down(n)
  n = n - 1
end
subroutine relay(n)
  call count_down(n)
end
subroutine sometimes(n, mode)
  if (mode > 1) n = 0
end
subroutine shout(s)
  character(*) :: s
  s(1:1) = '!'
end
subroutine title(n, s, t)
  character(4) :: s
  character(12) :: t
  n = len_trim(s) + len_trim(t)
end
