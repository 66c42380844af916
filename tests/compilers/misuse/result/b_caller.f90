subroutine caller(out)
  interface
    function triple(x, y)
      real :: triple(3), x, y
    end function
  end interface
  real :: out(3)
  out = triple(1.0, 2.0)  ! warn: call-interface
end
