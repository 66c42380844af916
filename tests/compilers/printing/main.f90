program main
  use cases
  interface
    subroutine in_c(n, m) bind(c)
      integer, value :: n, m
    end subroutine
  end interface
  integer :: n, m
  read(*, *) n, m
  call allocations(n, m)
  call handover(n)
  call sections(n, m)
  call pointers(n)
  call in_c(n, m)
end program
